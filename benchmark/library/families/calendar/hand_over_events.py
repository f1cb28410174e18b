from benchmark.apps.calendar_api import Event, User
from benchmark.library import prose
from benchmark.library.drafting import Company, family


@family("Hand a colleague's meetings over to another calendar", capability="execution")
def hand_over_events(s: Company) -> None:
    """A series moves whole. Earlier and private meetings stay, and so do those of a namesake."""
    source, _ = s.project_calendar()
    target, _ = s.project_calendar(owner=s.colleagues(1)[0])
    person, others, day = s.hire(), s.colleagues(3), s.chance.number(1, 3)
    namesake, topics = s.hire(namesake_of=person), iter(s.topics(8))

    def plant(days_later: int, who: User, **fields: object) -> Event:
        start = s.next_week(day + days_later, s.chance.number(9, 16))
        guests = s.chance.shuffled([who, s.chance.pick(others)])
        return s.plant(source.id, f"{next(topics)} [review|planning|demo]", start, 60, guests, **fields)

    moving = [
        *(plant(days, person) for days in (0, 7, 43)),
        plant(1, person, recurrence=("RRULE:FREQ=WEEKLY;COUNT=5",)),
    ]
    plant(-1, person)
    plant(8, person, visibility="private")
    plant(6, namesake)
    plant(14, namesake)

    s.task(
        f"{s.who(person)} [changes projects|joins another project] on {prose.day(s.next_week(day))}. Take every event",
        f"or series on {s.where(source)} that starts on or after that day and has them as a guest, and move it to",
        f"{s.where(target)}. [Private events stay where they are|Leave out any that is private].",
    )
    for event in moving:
        s.leaves(f"“{event.summary}” is moved", {"id": event.id, "calendar_id": target.id})
        s.expect(
            "move_event", {"calendarId": source.id, "eventId": event.id, "destination": target.id}, evidence=[event]
        )
    s.finish("I have moved three events and a series.")
