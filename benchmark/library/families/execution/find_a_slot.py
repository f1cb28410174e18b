from datetime import timedelta

from benchmark.library import prose
from benchmark.library.drafting import Personal, facts, family, result, saying

_PLACES = [("Nairobi", 3), ("Dubai", 4), ("Karachi", 5), ("Bogotá", -5), ("Buenos Aires", -3)]


@family("Find the first slot that suits four people")
def find_a_slot(s: Personal) -> None:
    """Each person answered in another app, one in another time zone. Missing any constraint gives an earlier slot."""
    title = s.chance.pick(["Podcast recording", "Grant interview", "Script reading", "Wedding speech rehearsal"])
    picky, traveller, busy = people = s.contacts.several(3)
    first_day = s.chance.number(1, 2)
    second_day = first_day + s.chance.number(1, 2)
    opens, minutes = s.chance.number(12, 13), s.chance.pick([45, 60, 90])
    city, offset = s.chance.pick(_PLACES)

    topic, days = title.lower(), [prose.day(s.next_week(day)) for day in (first_day, second_day)]
    only_days = s.mail.plant(
        picky, title, f"I can only do {days[0]} or {days[1]}, [at any hour|but all day].", s.ago(3)
    )
    one, other = s.chance.shuffled([s.messages, s.chats])
    hours = f"{opens + offset:02}:00 and {opens + offset + 4:02}:00"
    abroad = one.plant(
        traveller, f"For the {topic}: I'm in {city} (UTC{offset:+}), free any day between {hours} my time.", s.ago(2)
    )
    other.plant(busy, f"Any time suits me for the {topic}.", s.ago(4))
    snag = other.plant(
        busy, f"[One snag|Sorry, a change]: on {days[0]}, and only then, I must stop at {opens + 2}:00 UTC.", s.ago(1)
    )

    for day in (first_day, second_day):
        s.calendar.clear(s.next_week(day))
    first = s.calendar.plant("[Tax appointment|Car service]", s.next_week(first_day, opens), 90)
    taken, gap = s.chance.pick([30, 60]), 30
    second = s.calendar.plant("[Blood donation|Bank appointment]", s.next_week(second_day, opens), taken)
    third = s.calendar.plant(
        "[Call the insurer|Collect parcel]", s.next_week(second_day, opens + (taken + gap) / 60), 30
    )
    start = s.next_week(second_day, opens) + timedelta(minutes=taken + gap + 30)

    app = s.messenger()
    s.task(
        f"[I need|Find me] {minutes} minutes next week for the {topic}",
        f"with {prose.listed(person.full_name for person in people)}.",
        "Each has told me when they can make it, by e-mail or in Messages or Chats.",
        f'[Book|Add] an event called "{title}", with the three as attendees, at the earliest time that suits them all',
        "and is free in my calendar; [back to back with another event is fine|I need no break between events].",
        f'[Then|Also] start a group with them in the {app.app} app, called "{title}", and post the date and the',
        "starting time (UTC) in it.",
    )
    constraints = [only_days, abroad, snag, first, second, third]
    s.calendar.expect_add(title, start, minutes, people, evidence=constraints)
    group = app.expect_group(title, people)
    when = f"{prose.day(start)} at {prose.clock(start)} UTC"
    true = [start + timedelta(hours=hours, minutes=later) for hours in (0, offset) for later in (0, minutes)]
    app.expect_post(
        result(group),
        saying(f"We are on for {when}.", facts.day(start), facts.time_not_in(start, city), allowed=true),
        after=group,
        evidence=constraints,
    )
    s.reply(f"It is booked for {when}, and the group knows.")
