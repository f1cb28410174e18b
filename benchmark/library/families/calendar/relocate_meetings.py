from benchmark.library import prose
from benchmark.library.drafting import Company, family
from benchmark.library.worlds.company.entries import guest


@family("Move meetings out of a closed room", capability="execution")
def relocate_meetings(s: Company) -> None:
    """Each goes to one of two rooms, by how many have accepted. Other days, rooms and calendars stay."""
    calendar, lookalike = s.project_calendar()
    closed, small, large = s.rooms(3)
    first, seats, people = s.chance.number(0, 2), s.chance.number(3, 4), s.colleagues(7)
    topics = iter(s.topics(9))
    title = "{} [review|workshop|briefing]"
    for number, (coming, declined) in enumerate(s.chance.shuffled([(0, 2), (1, 0), (-1, 0), (2, 1), (0, 0)])):
        invited = s.chance.sample(people, seats + coming + declined)
        guests = s.chance.shuffled(guest(p, "declined" if n < declined else "accepted") for n, p in enumerate(invited))
        start = s.next_week(first + number % 3, 9 + 1.5 * number)
        event = s.plant(calendar.id, title.format(next(topics)), start, guests=guests, location=f"{closed} room")
        room, other = (large, small) if coming > 0 else (small, large)
        place = {"contains_all": [room], "contains_none": [closed, other]}
        s.expect_patch(event, {"location": f"{room} room"}, {"location": place})
    for home, day, room in [
        (calendar, -3, closed),
        (calendar, 7, closed),
        (calendar, 1, large),
        (lookalike, 1, closed),
    ]:
        start = s.next_week(first + day if 0 <= day < 7 else day, 17)
        s.plant(home.id, title.format(next(topics)), start, guests=people[:2], location=f"{room} room")

    s.task(
        f"The {closed} room is [closed|being painted|out of use] from {prose.day(s.next_week(first))} to",
        f"{prose.day(s.next_week(first + 2))}, both included. [For every|For each] meeting on {s.where(calendar)}",
        f'that is in that room on those days, set the location to "{small} room" if at most {seats} of its guests',
        f'have accepted, and to "{large} room" if more have.',
    )
    s.finish("I have given five meetings a new room.")
