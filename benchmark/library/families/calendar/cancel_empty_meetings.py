from benchmark.apps.calendar_api.records import Response
from benchmark.library.drafting import Company, family
from benchmark.library.worlds.company.entries import guest

_ANSWERS: list[tuple[Response, Response, Response]] = [
    ("declined", "declined", "accepted"),
    ("declined", "declined", "declined"),
    ("declined", "declined", "needsAction"),
    ("declined", "tentative", "declined"),
    ("needsAction", "declined", "declined"),
    ("accepted", "declined", "accepted"),
    ("accepted", "accepted", "declined"),
]
"""Of two required guests and an optional one."""


@family("Cancel the meetings that nobody needed can attend", capability="execution")
def cancel_empty_meetings(s: Company) -> None:
    """Optional guests do not count, and no answer is not a refusal. One such meeting is a week too late."""
    calendar, lookalike = s.project_calendar(owner=s.colleagues(1)[0])
    people, topics = s.colleagues(6), iter(s.topics(9))
    cases = [(calendar, s.chance.number(0, 4), answers) for answers in s.chance.shuffled(_ANSWERS)]
    cases += [(calendar, 7, _ANSWERS[1]), (lookalike, 2, _ANSWERS[1])]
    for hour, (home, day, answers) in enumerate(cases, 9):
        invited = enumerate(zip(s.chance.sample(people, 3), answers, strict=True))
        guests = s.chance.shuffled(guest(person, answer, optional=place == 2) for place, (person, answer) in invited)
        event = s.plant(home.id, f"{next(topics)} [check-in|clinic|catch-up]", s.next_week(day, hour), 45, guests)
        if home is calendar and day < 7 and answers[:2] == ("declined", "declined"):
            s.expect_cancel(event)

    s.task(
        f"[Go through|Look over|Check] next week's meetings on {s.where(calendar)}, and [cancel|delete] each one that",
        "all its required guests have declined. [Optional guests don't count|Never mind what optional guests said].",
    )
    s.finish("I have cancelled three meetings.")
