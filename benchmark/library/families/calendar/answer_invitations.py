from benchmark.library.drafting import Company, family
from benchmark.library.worlds.company.entries import guest


@family("Answer invitations by what they clash with", capability="execution")
def answer_invitations(s: Company) -> None:
    """An occurrence of a series clashes. An event that only touches, is declined or is marked free does not."""
    host, (other,) = s.hire(s.office), s.colleagues(1)
    namesake, topics, me = s.hire(namesake_of=host), iter(s.topics(12)), s.user.email
    s.clear(s.next_week(0), s.next_week(5))
    days, hours = s.chance.shuffled(range(5)), [s.chance.number(10, 15) for _ in range(5)]
    starts = [s.next_week(day, hour) for day, hour in zip(days, hours, strict=True)]
    overlapping = s.plant(me, f"{next(topics)} work", s.next_week(days[0], hours[0] + 0.5))
    series = s.plant(me, f"{next(topics)} hour", s.next_week(days[1] - 21, hours[1]), recurrence=("RRULE:FREQ=WEEKLY",))
    s.plant(me, f"{next(topics)} work", s.next_week(days[2], hours[2] - 1))
    s.plant(other.email, f"{next(topics)} briefing", starts[3], guests=[guest(s.user, "declined")])
    s.plant(me, f"{next(topics)} reading", starts[4], transparency="transparent")
    asked = guest(s.user, "needsAction")
    s.plant(namesake.email, f"{next(topics)} review", s.next_week(days[0], 8), guests=[asked, namesake])
    s.plant(host.email, f"{next(topics)} review", s.next_week(8, 11), guests=[asked, host])

    s.task(
        f"[Answer|Reply to] the invitations that {s.who(host)} has sent me for next week. Decline each that overlaps",
        "another event on my calendar, and accept the rest. Events that I have declined or marked as free don't count.",
    )
    for number, start in enumerate(starts):
        event = s.plant(host.email, f"{next(topics)} review", start, guests=[asked, host])
        answer = "declined" if number < 2 else "accepted"
        s.expect_patch(
            event,
            {"calendarId": "primary", "attendees": [{"email": me, "responseStatus": answer}]},
            {"attendees.0.response": answer, "attendees.*.email": [me, host.email]},
            evidence=[overlapping, series][number : number + 1],
        )
    s.finish("I have declined two invitations and accepted three.")
