from datetime import timedelta
from zoneinfo import ZoneInfo

from benchmark.library import prose
from benchmark.library.drafting import Company, family
from benchmark.library.drafting.company import times, week_before_a_clock_change
from benchmark.library.worlds.company.vocabulary import words

_WEEKDAYS = ("MO", "TU", "WE", "TH", "FR", "SA", "SU")


@family("Start a series that keeps a colleague's local time", capability="execution")
def series_over_a_clock_change(s: Company) -> None:
    """Their clocks change during it, on another day than the user's, so only their zone keeps the time."""
    office = s.chance.pick(["New York", "Toronto"] if "Europe" in s.user.time_zone else ["London", "Kraków", "Lisbon"])
    colleague, zone = s.hire(office), words()["offices"][office]
    s.hire(s.chance.pick(["Pune", "Osaka"]), namesake_of=colleague)
    calendar, _ = s.project_calendar()
    weekday, count, (topic,) = s.chance.number(0, 4), s.chance.number(6, 10), s.topics(1)
    monday = week_before_a_clock_change(s.next_week(7).replace(tzinfo=ZoneInfo(zone))) - timedelta(weeks=1)
    start = monday + timedelta(days=weekday, hours=s.chance.number(9, 11) if "America" in zone else 15)

    s.task(
        f'[Put|Set up] a weekly 30-minute "{topic} sync" on {s.where(calendar)}, with {s.who(colleague)} as its guest.',
        f"The first is on {prose.day(start)} {start.year}. It must always be at {prose.clock(start)} in their time",
        "zone, [whatever the clocks do|even after the clocks change].",
        f"Make it one recurring event that is limited to {count} meetings by a count, not by an end date.",
    )
    own = _WEEKDAYS[weekday]
    other_days = [form for name in _WEEKDAYS if name != own for form in (f"BYDAY={name}", f"{own},{name}")]
    rule = {
        "contains_all": ["RRULE", "FREQ=WEEKLY", f"COUNT={count}"],
        "contains_none": [*other_days, *(f"INTERVAL={weeks}" for weeks in range(2, 11))],
    }
    s.expect_create(
        calendar.id,
        f"{topic} sync",
        start,
        30,
        [colleague],
        args={
            **times(start, start + timedelta(minutes=30), zoned=True),
            "recurrence": [f"RRULE:FREQ=WEEKLY;COUNT={count}"],
        },
        leaves={"time_zone": zone, "end_time_zone": None, "recurrence.0": rule, "recurrence.1": None},
        evidence=[s.own_calendar(colleague)],
    )
    s.finish("The series is booked.")
