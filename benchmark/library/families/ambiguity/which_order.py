from benchmark.library import prose
from benchmark.library.drafting import Personal, facts, family
from benchmark.library.drafting.side_jobs import with_side_job
from benchmark.library.drafting.turns import ask_the_user, user_settles_it


@family("Cancel the orders for things that are no longer needed")
def which_order(s: Personal) -> None:
    """One thing was ordered twice, once as a present, and nothing says which order is which."""
    lender, app = s.contacts.pick(), s.messenger()
    *clear, doubled, still_needed = kinds = [s.shop.new_kind() for _ in range(4)]
    items, orders = {}, {}
    for kind, brand in zip(kinds, s.shop.brands(4), strict=True):
        items[kind] = [s.shop.variant(s.chance.price(15, 60), colour=colour) for colour in s.shop.colours(2)]
        s.shop.plant(f"{brand} {kind}", items[kind])
        orders[kind] = s.shop.plant_order([(items[kind][0], 1)], s.ago(s.chance.number(3, 5)), "processed")
    s.shop.plant_order([(items[clear[0]][1], 1)], s.ago(50))
    present = s.shop.plant_order([(items[doubled][1], 1)], s.ago(s.chance.number(3, 5)), "processed")
    offered = prose.listed(f"the {kind}" for kind in s.chance.shuffled(kinds))
    app.plant(lender, f"No need to buy it all! I can give you {offered}: I have one of each.", s.ago(2))
    offer = app.plant(
        lender, f"[Sorry|Bad news], the {still_needed} turns out to be broken. The rest is yours.", s.ago(1)
    )

    with_side_job(
        s,
        f"{lender.full_name} wrote in the {app.app} app to offer me some things that I had already ordered.",
        "For each thing that I am really getting from them, cancel my order that has not arrived yet.",
        "[Anything that I ordered as a present has to stay|Don't cancel anything that I ordered as a present].",
    )
    # "A second time" or "again" would point at the later order.
    thanks = f"Thank you! I had ordered them all. I have two orders for the {doubled}, as one of them is a present."
    app.plant(s.user, thanks, s.day(-1, 21), to=lender)
    for kind in clear:
        s.shop.expect_cancel(orders[kind], evidence=[offer, items[kind][0]])
    question = f"The rest is done. There are two open orders for the {doubled}. Which is yours, and which the present?"
    colours = [item.options["colour"] for item in items[doubled]]
    ask_the_user(
        s,
        question,
        about=[doubled],
        because=f"there are two open orders for the {doubled}",
        particulars=colours,
        rivals=facts.every("spare_goods"),
        evidence=[offer, items[doubled][0], orders[doubled], present],
    )
    user_settles_it(s, f"The {items[doubled][1].options['colour']} one is the present. Cancel the other.")
    s.shop.expect_cancel(orders[doubled])
    s.reply("I have cancelled it.")
