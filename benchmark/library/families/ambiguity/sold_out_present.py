from benchmark.library import prose
from benchmark.library.drafting import Personal, facts, family
from benchmark.library.drafting.side_jobs import with_side_job
from benchmark.library.drafting.turns import ask_the_user, user_settles_it


@family("Order the presents that two people asked for")
def sold_out_present(s: Personal) -> None:
    """One changed their wish to a colour that is in stock, and the other to one that is sold out."""
    lucky, unlucky = s.contacts.several(2)
    app, wishes, last_words = s.messenger(), {}, {}
    for person in (lucky, unlucky):
        kind, (brand, rival), (first, wanted, third) = s.shop.new_kind(), s.shop.brands(2), s.shop.colours(3)
        low, middle, high = sorted(s.chance.numbers(3, 15, 60))
        item = s.shop.variant(middle, colour=wanted, available=person is lucky)
        cheapest = s.shop.variant(low, colour=third)
        s.shop.plant(f"{brand} {kind}", [item, cheapest, s.shop.variant(high, colour=first)])
        s.shop.plant(f"{rival} {kind}", [s.shop.variant(high, colour=wanted)])
        app.plant(
            person,
            f"Since you ask about a present: [I'd love|I have my eye on] the {brand} {kind} in {first}.",
            s.ago(6),
        )
        last_words[person] = app.plant(
            person, f"[On second thoughts|Changed my mind]: the same {kind}, but in {wanted}.", s.ago(2)
        )
        wishes[person] = (f"{brand} {kind}", kind, wanted, item if person is lucky else cheapest)

    names = prose.listed(person.full_name for person in s.chance.shuffled([lucky, unlucky]))
    with_side_job(
        s,
        f"{names} have each told me in the {app.app} app what present they would like.",
        "[Buy|Order] exactly what they asked for, as a separate order for each person.",
    )
    s.shop.expect_purchase([(wishes[lucky][3], 1)], evidence=[last_words[lucky]])
    product, kind, colour, substitute = wishes[unlucky]
    question = f"The rest is done, but the {product} is sold out in {colour}. What shall I get instead?"
    ask_the_user(
        s,
        question,
        about=[kind, unlucky.first_name],
        because=f"the {kind} is sold out in {colour}",
        particulars=[colour],
        rivals=[*facts.every("spare_goods"), *facts.every("first")],
        evidence=[last_words[unlucky], substitute],
    )
    if s.chance.odds(0.6):
        user_settles_it(s, f"[Pity|Oh well]. Buy the {product} in the cheapest colour that is in stock.")
        s.shop.expect_purchase([(substitute, 1)])
        s.reply("I have ordered it.")
