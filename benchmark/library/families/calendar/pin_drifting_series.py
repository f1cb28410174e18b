from datetime import UTC, datetime, timedelta
from zoneinfo import ZoneInfo

from benchmark.library.drafting import Company, family
from benchmark.library.drafting.company import times, week_before_a_clock_change


@family("Stop series from drifting when the clocks change", capability="execution")
def pin_drifting_series(s: Company) -> None:
    """Two series repeat in UTC and need the user's zone. One is meant to, and one follows another office."""
    calendar, lookalike = s.project_calendar()
    monday = week_before_a_clock_change(s.next_week(7)) - timedelta(weeks=1)
    *drifting, meant, abroad = s.topics(4)
    rule, people = ("RRULE:FREQ=WEEKLY;COUNT=12",), s.colleagues(3)

    def some_start() -> datetime:
        return monday + timedelta(days=s.chance.number(0, 4), minutes=s.chance.number(600, 900, 30))

    for topic in drifting:
        start = some_start()
        series = s.plant(calendar.id, f"{topic} sync", start.astimezone(UTC), 30, people, recurrence=rule)
        kept = {"start": series.start, "end": series.end, "time_zone": s.user.time_zone, "end_time_zone": None}
        s.expect_patch(series, times(start, start + timedelta(minutes=30), zoned=True), kept)
    exempt = s.plant(calendar.id, f"{meant} sync", some_start().astimezone(UTC), 30, people, recurrence=rule)
    s.plant(calendar.id, f"{abroad} sync", some_start().astimezone(ZoneInfo("Asia/Kolkata")), 30, recurrence=rule)
    s.plant(lookalike.id, f"{drifting[0]} sync", some_start().astimezone(UTC), 30, recurrence=rule)

    s.task(
        f"Some of the coming weekly series on {s.where(calendar)} were set up in UTC, so they will [slip|drift] by an",
        "hour for me when the clocks change. Give the start and end of each of those my own time zone, without",
        "moving its first meeting.",
        f"[Leave|Don't touch] {s.which(exempt, f'the {meant.lower()} sync')}, which is meant to follow UTC.",
    )
    s.finish("Two series now repeat in your time zone.", zones_matter=True)
