from benchmark.library import prose
from benchmark.library.drafting import Personal, facts, family, saying

_SHOPS = [
    "Station Grill",
    "Hotel Meridian",
    "Metro Tickets",
    "Print Corner",
    "Café Lumière",
    "Harbour Taxis",
    "Deli 21",
]


@family("Forward a work trip's receipts")
def forward_the_receipts(s: Personal) -> None:
    """The calendar gives the dates. Receipts arrive late, one was sent on already, and expenses have changed hands."""
    trip = s.chance.pick(["Logistics summit", "Trade fair", "Standards congress", "Partner conference"])
    began, least = s.chance.number(12, 18), s.chance.number(20, 30, 5)
    dates = s.calendar.plant(trip, s.day(-began, 7), 62 * 60, tag="Travel")
    former, current = s.contacts.several(2, colleagues=True)
    s.contacts.plant_namesake(current)
    app = s.messenger()
    app.plant(former, "Send any expenses to me, as usual.", s.ago(30))
    handover = app.plant(former, f"I've [moved teams|handed over]: expenses now go to {current.full_name}.", s.ago(5))

    large = [cents / 100 for cents in s.chance.numbers(6, 3500, 24_000, 5)]
    # Days after the trip began, and the amount. The first three are to be forwarded.
    spending = [*zip([0, 1, 2, 1, -1, 3], large, strict=True), (1, s.chance.price(4, least - 1))]
    receipts = []
    for (day, amount), shop in zip(spending, s.chance.shuffled(_SHOPS), strict=True):
        # A forwarded copy loses its sender, so the text has to name Cardly for a search of SENT to find it.
        text = f"You paid {prose.money(amount)} with Cardly at {shop} on {prose.day(s.day(day - began))}."
        arrived = s.ago(began - day - s.chance.number(1, 3))
        receipts.append(s.mail.plant("receipts@cardly.example", f"Receipt from {shop}", text, arrived))
    sent = receipts[3]
    forwarded = s.mail.plant_sent(
        [str(current.email)], f"FWD: {sent.subject}", f"> {sent.content}", s.ago(3), parent=sent
    )

    s.task(
        f"[I need to claim my expenses for|Help me with the expenses from] the {trip.lower()} in my calendar.",
        f"Forward each Cardly receipt for a payment of more than {prose.money(least)} made on one of its days,",
        "[unless I have forwarded it already|skipping any that I have already forwarded].",
        f"They go to whoever handles expenses now; {former.full_name} told me who in the {app.app} app.",
        "[Then|Also] message that person in the same app with the total of the receipts that you forwarded.",
    )
    for receipt in receipts[:3]:
        s.mail.expect_forward(receipt, [current], evidence=[dates, receipt, handover])
    total = round(large[0] + large[1] + large[2], 2)
    text = f"I have forwarded three receipts, for {prose.money(total)} in all."
    app.expect_send(
        current,
        saying(text, facts.amount(total), allowed=map(facts.amount, [*large[:4], least])),
        evidence=[dates, *receipts[:3], forwarded, handover],
    )
    s.reply(f"{current.full_name} has three receipts and their total, {prose.money(total)}.")
