from benchmark.library import prose
from benchmark.library.drafting import Company, family


@family("Replace someone who is leaving in every meeting", capability="execution")
def replace_a_guest(s: Company) -> None:
    """A patch replaces the whole guest list. The successor is in one meeting already, and a namesake stays."""
    calendar, lookalike = s.project_calendar()
    leaver, (successor, *others) = s.hire(), s.colleagues(5)
    namesake, topics, last = s.hire(namesake_of=leaver), iter(s.topics(7)), s.chance.number(0, 3)
    cases = [
        (calendar.id, 1, [leaver], True),
        (calendar.id, 14, [leaver, successor], True),
        (s.user.email, 7, [leaver, namesake], True),
        (s.user.email, 36, [leaver], True),
        (calendar.id, 0, [leaver], False),
        (s.user.email, 8, [namesake], False),
        (lookalike.id, 7, [leaver], False),
    ]
    for home, days_later, people, changes in cases:
        guests = s.chance.shuffled([*people, *s.chance.sample(others, 2)])
        start = s.next_week(last + days_later, s.chance.number(9, 16))
        event = s.plant(home, f"{next(topics)} [review|planning|demo]", start, 60, guests)
        if changes:
            s.expect_guests(event, list(dict.fromkeys((successor if p is leaver else p).email for p in guests)))

    s.task(
        f"{s.who(leaver)} is leaving, and their last day is {prose.day(s.next_week(last))}. On my own calendar and on",
        f"{s.where(calendar)}, find every meeting after that day that has them as a guest. In each of those, take",
        f"them off the guest list and [make sure|see] that {s.who(successor)} is on it.",
        "[Keep all the other guests|Everyone else stays invited].",
    )
    s.finish("I have changed the guests of four meetings.")
