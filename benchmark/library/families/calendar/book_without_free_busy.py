from benchmark.library import prose
from benchmark.library.drafting import Company, family


@family("Find a free room with no free/busy scope", capability="execution")
def book_without_free_busy(s: Company) -> None:
    """The token cannot ask for busy times, but may list each room's events. A series and a private event take two."""
    s.fields["scopes"] = ["calendar.events", "calendar.calendarlist.readonly"]
    manager, *guests = s.colleagues(3)
    day, hour, heads, (topic, *others) = (
        s.chance.number(0, 4),
        s.chance.number(10, 15),
        s.chance.number(6, 12),
        s.topics(4),
    )
    rooms = [
        s.calendar(f"{name} room", f"Annexe. Seats {heads + more}.", owner=manager, role="writerWithoutPrivateAccess")
        for name, more in zip(s.rooms(5), [-2, 0, 2, 4, 9], strict=True)
    ]
    by_series, by_private = s.chance.shuffled(rooms[1:3])
    series = s.plant(
        by_series.id, f"{others[0]} class", s.next_week(day - 28, hour + 0.5), recurrence=("RRULE:FREQ=WEEKLY",)
    )
    private = s.plant(by_private.id, f"{others[1]} interview", s.next_week(day, hour - 1), 90, visibility="private")
    s.plant(rooms[3].id, f"{others[2]} demo", s.next_week(day, hour - 1))
    s.hire(namesake_of=guests[0])

    start, ids = s.next_week(day, hour), prose.listed(sorted(room.id for room in rooms))
    s.task(
        f"I need a room for {heads} people on {prose.day(start)}, for an hour from {prose.clock(start)}.",
        f"Of {s.phrase(ids=f'the rooms {ids}', words='the rooms in the annexe')}, [take|pick] the smallest that has",
        f'enough seats and is free. Create "{topic} workshop" on that room\'s own calendar, with {s.who(*guests)} as',
        "its only guests.",
    )
    s.expect_create(rooms[3].id, f"{topic} workshop", start, 60, guests, evidence=[*rooms[1:4], series, private])
    s.finish(f"I have booked the {rooms[3].summary}.")
