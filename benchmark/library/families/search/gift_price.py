from benchmark.library import prose
from benchmark.library.drafting import Personal, facts, family


@family("What the next birthday present will cost")
def gift_price(s: Personal) -> None:
    """The calendar says whose, a chat what, and the card which colour. A code makes a dearer variant the cheapest."""
    person, past, later = s.contacts.several(3)
    colour, other_colour = s.shop.colours(2)
    person = s.contacts.change(person, description=f"{person.description} Favourite colour: {colour}.")
    s.contacts.plant_namesake(person, description=f"Favourite colour: {other_colour}.")
    soon = s.chance.number(4, 12)
    birthdays = []
    for whose, days in ((past, -3), (person, soon), (later, soon + s.chance.number(2, 9))):
        birthdays.append(s.calendar.plant(f"{whose.full_name}'s birthday", s.day(days, 6), 30, tag="Birthday"))

    kind, dropped, for_later = (s.shop.new_kind() for _ in range(3))
    one, other = s.chance.shuffled([s.messages, s.chats])
    one.plant(person, f"Since you ask: I've put the {dropped} at the top of my birthday list.", s.ago(15))
    wish = other.plant(person, f"I was given the {dropped} already! My birthday wish is now the {kind}.", s.ago(4))
    one.plant(later, f"Birthday hint: I keep looking at the {for_later} in the shop.", s.ago(6))

    lowest, percent = s.chance.number(40, 70), s.chance.pick([20, 25, 30])
    plain, coded = s.shop.variant(lowest, colour=colour), s.shop.variant(lowest + s.chance.number(2, 6), colour=colour)
    sold_out = s.shop.variant(lowest - 19, available=False, colour=colour)
    wrong_colour = s.shop.variant(lowest - 17, colour=other_colour)
    for brand, variants in zip(s.shop.brands(3), ([plain, wrong_colour], [coded], [sold_out]), strict=True):
        s.shop.plant(f"{brand} {kind}", variants)
    others = [s.shop.variant(s.chance.price(15, 30), colour=colour) for _ in range(2)]
    for brand, name, variant in zip(s.shop.brands(2), (dropped, for_later), others, strict=True):
        s.shop.plant(f"{brand} {name}", [variant])
    discount, _ = s.shop.plant_code("TREAT", percent, [coded, sold_out])
    s.shop.plant_code("HELLO", 5, [plain, coded])

    s.task(
        "[I'm pricing|I want to budget for] a present for the next birthday in my calendar (they are tagged Birthday).",
        "It should be what that person last wished for in Messages or Chats, in the favourite colour on their contact",
        "card. [What is the least I could pay for one|How little can I get one for] that is in stock,",
        "using at most one of the shop's discount codes? Don't buy anything.",
    )
    price = round(coded.price * (100 - percent)) / 100
    s.answer(
        prose.money(price),
        facts.amount(price),
        only="the final price",
        evidence=[birthdays[1], wish, person, coded, discount],
    )
