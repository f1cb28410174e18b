from benchmark.library import prose
from benchmark.library.drafting import Personal, family, saying


@family("Clear part of a day and tell the organisers")
def clear_a_day(s: Personal) -> None:
    """A corrected e-mail gives the hours. Events that only touch them stay, and so does one with a protected tag."""
    day = s.chance.number(0, 4)
    first = s.chance.number(10, 12)
    start, end = s.next_week(day, first), s.next_week(day, first + 5)
    firm, job = s.chance.pick([("Warmline", "boiler"), ("Clearview", "window"), ("Fibrelink", "broadband")])
    sender, other_day = f"visits@{firm.lower()}.example", s.next_week((day + 2) % 5)
    s.mail.plant(sender, f"Your {job} visit", f"{firm} will call on {prose.day(other_day)}, 09:00 to 14:00.", s.ago(6))
    hours = f"{prose.day(start)}, {prose.clock(start)} to {prose.clock(end)}"
    moved = s.mail.plant(
        sender, f"Your {job} visit has moved", f"[Sorry|Apologies]: {firm} will now call on {hours}.", s.ago(2)
    )

    s.calendar.clear(s.next_week(day))
    titles = s.chance.shuffled(["Budget", "Onboarding", "Pricing", "Security", "Website", "Warehouse"])
    hours_in = [-1, 5, *s.chance.shuffled([0, 1.5, 3, 4])]
    meetings = []
    for number, (topic, offset) in enumerate(zip(titles, hours_in, strict=True)):
        organiser, guest = s.contacts.several(2, colleagues=True)
        event = s.calendar.plant(
            f"{topic} [review|workshop|briefing]",
            s.next_week(day, first + offset),
            attendees=s.chance.shuffled([organiser, guest]),
            tag="Essential" if number == 2 else "Work",
            description=f"Arranged by {organiser.full_name}.",
        )
        meetings.append((event, topic, organiser))
    s.contacts.plant_namesake(meetings[-1][2])

    app = s.messenger()
    s.task(
        f"[I have to be at home|I need to stay in] for the {job} visit that {firm} e-mailed me about.",
        "[Delete|Take out] every calendar event that overlaps it, [except|apart from] anything tagged Essential.",
        f"For each one that you delete, send the person who arranged it a direct message in the {app.app} app",
        "[saying that I can't come|with my apologies]. Each message should give the event's title.",
        f'[Then|Also] [add|put in] an event called "{firm} visit" for the hours of the visit.',
    )
    for event, topic, organiser in meetings[3:]:
        s.calendar.expect_delete(event, evidence=[moved])
        app.expect_send(
            organiser,
            saying(f"Sorry, I can't come to the {event.title}.", topic, rivals=titles),
            evidence=[moved, event],
        )
    s.calendar.expect_add(f"{firm} visit", start, 300, evidence=[moved])
    s.reply("I have deleted three events, told those who arranged them, and added the visit.")
