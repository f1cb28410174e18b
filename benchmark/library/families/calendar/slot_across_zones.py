from datetime import datetime, timedelta
from itertools import combinations
from zoneinfo import ZoneInfo

from benchmark.library import prose
from benchmark.library.drafting import Company, family
from benchmark.library.worlds.company.entries import guest
from benchmark.library.worlds.company.vocabulary import words

_HOUR = timedelta(hours=1)


@family("Find an hour in three time zones", capability="execution")
def slot_across_zones(s: Company) -> None:
    """Only busy times are shared. The first day has a gap that is too short, and a declined event blocks nothing."""
    offices, day = words()["offices"], s.chance.number(0, 3)

    def shared_hours(day: int, pair: tuple[str, str]) -> list[datetime]:
        zones = [s.user.time_zone, *(offices[office] for office in pair)]
        mornings = [s.next_week(day, 8).replace(tzinfo=ZoneInfo(zone)).astimezone(s.now.tzinfo) for zone in zones]
        return [max(mornings) + n * _HOUR for n in range((min(mornings) - max(mornings)) // _HOUR + 10)]

    abroad = [office for office in offices if offices[office] != s.user.time_zone]
    pair = s.chance.pick([pair for pair in combinations(abroad, 2) if 3 <= len(shared_hours(day, pair)) <= 6])
    guests, (host,) = [s.hire(office) for office in pair], s.colleagues(1)
    s.hire(namesake_of=guests[0])
    s.clear(s.next_week(day), s.next_week(day + 2))
    first, second = shared_hours(day, pair), shared_hours(day + 1, pair)
    # The shared time may end in a spare half hour, so the short gap is never the last.
    slot, short = s.chance.pick(second[1:]), s.chance.pick(first[:-1])
    *topics, declined, topic = s.topics(6)
    taken = []
    for hour in (hour for hour in first + second if hour < slot):
        busy = s.chance.pick([s.user, *guests])
        taken.append(s.plant(busy.email, f"{s.chance.pick(topics)} [work|call]", hour, 30 if hour == short else 60))
    s.plant(host.email, f"{declined} briefing", slot, guests=[guest(s.user, "declined")])

    s.task(
        f'[Book|Set up] a one-hour meeting called "{topic} kick-off" on my calendar, and invite {s.who(*guests)}.',
        f"Take the earliest time on {prose.day(first[0])} or the day after at which all three of us are free. The",
        "whole hour must lie between 08:00 and 18:00 for each of us, in our own time zones. An invitation that I have",
        "declined doesn't make me busy.",
    )
    s.expect_create(
        s.user.email, f"{topic} kick-off", slot, 60, guests, evidence=[*map(s.own_calendar, guests), *taken]
    )
    s.finish(f"It is booked for {prose.day(slot)} at {prose.clock(slot)}.")
