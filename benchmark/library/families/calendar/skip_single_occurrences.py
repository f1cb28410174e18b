from datetime import timedelta

from benchmark.apps.calendar_api.event_copies import occurrence
from benchmark.library import prose
from benchmark.library.drafting import Company, family
from benchmark.library.drafting.company import APP
from benchmark.library.worlds.company.entries import all_day


@family("Skip a series during someone's leave", capability="execution")
def skip_single_occurrences(s: Company) -> None:
    """An all-day event ends on the day after its last, which is a day of the series. A namesake is away too."""
    calendar, lookalike = s.project_calendar()
    chair, (topic, other) = s.hire(), s.topics(2)
    weekday, hour, weeks = s.chance.number(1, 4), s.chance.number(10, 14), s.chance.number(2, 3)
    rule, people = ("RRULE:FREQ=WEEKLY",), [chair, *s.colleagues(2)]
    series = s.plant(calendar.id, f"{topic} team sync", s.next_week(weekday - 35, hour), 30, people, recurrence=rule)
    s.plant(calendar.id, f"{other} team sync", s.next_week(weekday - 35, 16), 30, people, recurrence=rule)
    s.plant(lookalike.id, f"{topic} team social", s.next_week(weekday - 35, 17), 30, recurrence=rule)
    leave = s.calendar("Leave planner", "Who is away, and when.", owner=s.colleagues(1)[0], role="reader")
    absences = []
    for person, first, days in [(chair, weekday - 1, 7 * weeks + 1), (s.hire(namesake_of=chair), weekday + 6, 4)]:
        title = f"{person.name} away ({person.email})"
        absences.append(
            s.put(APP, "events", all_day(s.chance, leave.id, title, s.next_week(first), days, today=s.today))
        )

    starts = [s.next_week(weekday + 7 * week, hour) for week in range(weeks + 1)]
    *skipped, back = (occurrence(series, int(start.timestamp()), calendar.time_zone) for start in starts)
    later = starts[-1] + timedelta(minutes=s.chance.pick([60, 90]))
    s.task(
        f"{s.who(chair)} is [going on leave|away soon]; the dates are on {s.where(leave)}. Cancel each occurrence of",
        f"{s.which(series, f'the {topic.lower()} team sync on the {calendar.summary} calendar')} that falls in that",
        f"leave, and move the first one after it to {prose.clock(later)} on its own day, with the same length.",
        "Change those occurrences one by one, and don't edit the series itself or its recurrence.",
    )
    for one in skipped:
        s.expect_cancel(one, evidence=absences[:1])
    s.expect_shift(back, later, evidence=absences[:1])
    s.finish(f"I have cancelled {weeks} occurrences and moved the next.", zones_matter=True)
