from benchmark.library import prose
from benchmark.library.drafting import Personal, facts, family


@family("Which code opens the room")
def door_code(s: Personal) -> None:
    """A message moves the session to a room that it only describes, and that room's code changes twice."""
    venue = s.chance.pick(["Tallow Works", "The Old Dairy", "Signal House"])
    activity = s.chance.pick(["Printmaking", "Tango practice", "Voice coaching"])
    booked, moved, third = rooms = s.chance.sample(["Attic", "Cellar", "Loft", "Annexe", "Gallery"], 3)
    features = s.chance.sample(["the piano", "the skylight", "the mirror wall", "the big sink"], 3)
    guide = "\n".join(
        f"{room}: the room with {feature}" for room, feature in s.chance.shuffled(zip(rooms, features, strict=True))
    )
    room_guide = s.files.plant(
        f"Documents/Personal/{venue.lower().replace(' ', '-')}-rooms.txt", f"Rooms at {venue}\n{guide}\n"
    )

    partner, other = s.contacts.several(2)
    days = s.chance.number(5, 9)
    sessions = []
    for person, day, room in (
        (partner, -7, third),
        (other, 2, third),
        (partner, days, booked),
        (partner, days + 7, booked),
    ):
        sessions.append(s.calendar.plant(activity, s.day(day, 18), 90, [person], location=f"{venue}, {room}"))
    app = s.messenger()
    when = prose.day(s.day(days))
    new_room = app.plant(
        partner, f"Our room is taken on {when}, so [we're in|I got us] the one with {features[1]}.", s.ago(2)
    )

    *old, right, late, elsewhere = s.chance.numbers(6, 3000, 9999)
    office = f"office@{venue.split()[-1].lower()}.example"
    table = "; ".join(f"{room} {code}" for room, code in s.chance.shuffled(zip(rooms, old, strict=True)))
    s.mail.plant(office, f"Door codes at {venue}", f"The codes are now: {table}.", s.ago(20))
    changes = [(moved, right, days - s.chance.number(1, 3)), (moved, late, days + 2), (booked, elsewhere, days - 1)]
    notices = []
    for sent, (room, code, day) in zip((6, 3, 1), changes, strict=True):
        text = f"From {prose.day(s.day(day))}, the code for the {room} at {venue} will be {code}."
        notices.append(s.mail.plant(office, "[A new door code|Code change]", text, s.ago(sent)))

    s.task(
        f"[What door code will I need|Which code will open the door] for my next {activity.lower()} session with",
        f"{partner.full_name}? The venue e-mails its codes, and I keep a guide to its rooms among my documents.",
        f"[Check|Look in] the {app.app} app too, in case {partner.first_name} has changed the room.",
    )
    s.answer(str(right), facts.code(right), only="the code", evidence=[sessions[2], new_room, room_guide, notices[0]])
