from benchmark.library import prose
from benchmark.library.drafting import Personal, facts, family


@family("Work out what is still owed for a trip")
def trip_balance(s: Personal) -> None:
    """Costs are spread over a group chat, one is corrected later, and a part payment was made by e-mail."""
    place, other_place = s.chance.sample(["Ghent", "Tallinn", "Seville", "Trieste", "Bergen", "Bruges"], 2)
    payer, *others, dropout = s.contacts.several(s.chance.number(4, 5))
    heads = len(others) + 2
    trip = s.calendar.plant(f"Trip to {place}", s.day(-16, 8), 36 * 60, [payer, *others], tag="Travel")
    s.calendar.plant(f"Trip to {other_place}", s.day(-44, 8), 36 * 60, [payer, dropout], tag="Travel")

    app = s.messenger()
    group = app.plant_group(f"{place} trip", [payer, *others, dropout])
    house, train, dinner, mistaken, museum = (heads * share for share in s.chance.numbers(5, 21, 140))
    lines = [
        (payer, f"[Booked|I've paid for] the guest house: {prose.money(house)} for all of us.", 24),
        (dropout, "[So sorry, I have to drop out|Bad news, I can't come after all]. Have a lovely time!", 22),
        (payer, f"Train tickets [are done|bought], {prose.money(mistaken)} in all on my card.", 20),
        (others[0], f"I got the museum passes, {prose.money(museum)}. My treat, nobody owes me anything.", 16),
        (payer, f"[Last night's dinner|The big dinner] came to {prose.money(dinner)}. I paid.", 15),
        (payer, f"[Correction|I checked my statement]: the train tickets were {prose.money(train)} in all.", 12),
    ]
    for sender, text, days in lines:
        app.plant(sender, text, s.ago(days), to=group)
    paid, paid_before = s.chance.numbers(2, 15, 55, 5)
    payment = s.mail.plant(
        payer, f"{place} money", f"Your {prose.money(paid)} towards {place} has arrived. Thank you!", s.ago(8)
    )
    s.mail.plant(
        payer, f"{other_place} money", f"Got your {prose.money(paid_before)}, so that trip is settled.", s.ago(35)
    )

    share = (house + train + dinner) // heads
    s.task(
        f"[How much do I still owe|What is left for me to pay] {payer.full_name} for the {place} trip?",
        f"Whatever {payer.first_name} paid, as posted in the trip's group in {app.app}, is split equally among those",
        "who went: me and the attendees of the calendar event. [I have paid some of it already|I sent part of it],",
        "which was confirmed by e-mail.",
    )
    s.answer(prose.money(share - paid), facts.amount(share - paid), only="the amount", evidence=[group, trip, payment])
