from datetime import timedelta

from benchmark.library import prose
from benchmark.library.drafting import Personal, family, saying


@family("Book the cab to the airport")
def airport_run(s: Personal) -> None:
    """The flight was retimed, the meeting place moved, and one passenger changed their mind, which decides the cab."""
    city, later_city = s.chance.sample(["Valletta", "Palermo", "Tromsø", "Madeira", "Split", "Rhodes"], 2)
    airport, other_airport = s.chance.sample(["Skerry", "Moorfield", "Highgrove"], 2)
    flight, other_flight = (f"KT{number}" for number in s.chance.numbers(2, 100, 899))
    booked = s.day(s.chance.number(2, 5), s.chance.number(12, 17))
    departs = booked + timedelta(minutes=s.chance.pick([-85, -40, 35, 70, 110]))
    airline = "bookings@kiteair.example"
    bookings = []
    for to, number, start, at in (
        (city, flight, airport, booked),
        (later_city, other_flight, other_airport, s.day(30, 9)),
    ):
        text = f"Flight {number} to {to} leaves {start} Airport on {prose.day(at)} at {prose.clock(at)}."
        bookings.append(s.mail.plant(airline, f"Your booking to {to}", text, s.ago(s.chance.number(15, 25))))
    change = s.mail.plant(
        airline,
        f"Schedule change: {flight}",
        f"{flight} now leaves at {prose.clock(departs)}, on the same day.",
        s.ago(2),
    )

    first_host, host, waverer, driver, steady = people = s.contacts.several(5, local=True)
    s.need(first_host.address != host.address)
    app, joins = s.messenger(), s.chance.odds(0.5)
    group = app.plant_group(f"{city} crew", people)
    yes, no = (
        "[Count me in for the cab|I'll take a seat in the cab]",
        "[No cab for me, I'll take the train|I'll skip the cab and get the bus]",
    )
    lines = [
        (first_host, "I'm in for the cab. It can pick us all up at my place."),
        (waverer, f"{no if joins else yes}."),
        (host, f"{yes}."),
        (driver, "I'm driving straight from work, so no seat for me."),
        (steady, f"{yes}."),
        (host, f"{first_host.first_name}'s street is being dug up, so let's all be picked up at my home instead."),
        (first_host, "Good idea, I'll walk over."),
        (waverer, f"Change of plan. {yes if joins else no}."),
    ]
    for days, (sender, text) in zip(range(9, 1, -1), lines, strict=True):
        app.plant(sender, text, s.ago(days), to=group)

    lead = s.chance.pick([150, 180, 210])
    pickup = departs - timedelta(minutes=lead)
    s.task(
        f"[Book|Order] the cab to the airport for our flight to {city}, for {lead / 60:g} hours before it leaves.",
        f'The airline writes to me by e-mail, and the "{group.title}" group in the {app.app} app has settled who is',
        "riding and where we are picked up; give the cab that street address and the airport's name.",
        "Take a Default cab if we are four or fewer, counting me, and a Van otherwise.",
        "[Then post|Also put] the pick-up time in the group, and add a 45-minute event called",
        '"Cab to the airport" to my calendar, starting at that time.',
    )
    s.cabs.expect_order(
        str(host.address), airport, pickup, "Van" if joins else "Default", evidence=[bookings[0], change, group, host]
    )
    app.expect_post(
        group,
        saying(
            f"The cab comes at {prose.clock(pickup)}.",
            pickup,
            allowed=[departs, booked, pickup + timedelta(minutes=45)],
        ),
        evidence=[change],
    )
    riders = [first_host, host, steady, *[waverer] * joins]
    s.calendar.expect_add("Cab to the airport", pickup, 45, or_with=[riders], evidence=[bookings[0], change])
    s.reply(f"The cab is booked for {prose.clock(pickup)} on {prose.day(pickup)}, from {host.first_name}'s home.")
