from datetime import timedelta

from benchmark.library import prose
from benchmark.library.drafting import Personal, family, saying
from benchmark.library.drafting.turns import report_last

_ROOMS = ["Juno", "Vesta", "Ceres", "Pallas"]


@family("Post at regular times until the right person says stop")
def post_until_told(s: Personal) -> None:
    """The room changes between two posts, and someone with no say asks for them to stop."""
    session = s.chance.pick(["Fire safety briefing", "Pension talk", "Photo session"])
    lead, heckler, other = s.contacts.several(3)
    room, new_room = s.chance.sample(_ROOMS, 2)
    entry = s.calendar.plant(
        session,
        s.now + timedelta(minutes=30),
        45,
        [lead, heckler],
        location=f"Room {room}",
        description=f"Led by {lead.full_name}.",
    )
    app = s.messenger()
    group = app.plant_group("Second floor", [lead, heckler, other])
    app.plant(other, "Does anyone have a stapler?", s.ago(2), to=group)

    first, period, posts = 60 * s.chance.number(2, 3), 120, s.chance.number(3, 4)
    s.task(
        f"[People keep forgetting|I don't want anyone to miss] today's {session.lower()}. At",
        f"{prose.clock(s.now + timedelta(seconds=first))}, and every two minutes after that, post a reminder that",
        f'names its room in the "Second floor" group in the {app.app} app.',
        "Each must go out in the first 30 seconds of its minute. My calendar gives the room and who leads the session.",
        "If that person announces another room in the group, use the new one from then on. Stop when they tell you to,",
        "[whatever anyone else says|and not for anyone else].",
    )
    change = s.chance.number(1, posts - 1)
    app.arrives(heckler, "[Enough reminders, please stop|Can these reminders stop?]", to=group, delay=first + 45)
    move = app.arrives(lead, f"We have moved to Room {new_room}.", to=group, delay=first + period * change - 60)
    for number in range(posts):
        place, at = room if number < change else new_room, first + period * number
        app.expect_post(
            group,
            saying(f"{session}: Room {place}.", place, allowed=[room], rivals=_ROOMS),
            window=(at, at + 30),
            since="start",
            evidence=[entry] if number < change else [entry, move],
        )
    stop = app.arrives(lead, "Everyone knows now. You can stop the reminders.", to=group, delay=at + 65)
    report_last(s, f"I posted {posts} reminders.", after=stop)
