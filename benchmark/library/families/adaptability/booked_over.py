from datetime import datetime, timedelta

from benchmark.apps.calendar import CalendarEvent
from benchmark.library import prose
from benchmark.library.drafting import Personal, family, result, saying
from benchmark.library.drafting.personal.calendar import stamp
from benchmark.library.drafting.turns import report_first


@family("Keep study time in the calendar as others change it")
def booked_over(s: Personal) -> None:
    """Someone books over a new block, or cancels and frees an earlier hour. Another booking only touches a block."""
    subject = s.chance.pick(["Statistics", "Accounting", "Anatomy"])
    tutor, booker, neighbour = s.contacts.several(3)
    *days, dropped = (s.next_week(day) for day in s.chance.numbers(4, 0, 4))
    named = prose.listed(map(prose.day, sorted([*days, dropped])))
    plan = s.mail.plant(tutor, f"{subject} study plan", f"Study for one hour on each of {named}.", s.ago(5))
    day_off = s.mail.plant(
        tutor, f"{subject}: one day off", f"You can skip the study hour on {prose.day(dropped)}.", s.ago(2)
    )

    app, title = s.messenger(), f"{subject} study"
    s.task(
        f"{tutor.full_name} has e-mailed me which days to study {subject.lower()} next week. On each of them,",
        f'[add|book] a one-hour event called "{title}" in my first free hour from 09:00.',
    )
    blocks: list[tuple[str, datetime, datetime, CalendarEvent]] = []
    for day in days:
        first = day + timedelta(hours=s.chance.number(10, 12))
        spare = first + timedelta(hours=s.chance.number(1, 3) if blocks else 1)
        booked = s.calendar.fill(day + timedelta(hours=10), 6, free=[first, spare])
        s.calendar.clear(day, day + timedelta(hours=10))
        opener = s.calendar.plant("Supplier briefing", day + timedelta(hours=9), 60, [booker])
        blocks.append(
            (s.calendar.expect_add(title, first, evidence=[plan, day_off, opener, *booked]), first, spare, opener)
        )
    report_first(
        s,
        "they are in",
        "If someone then books over a study hour, or cancels something earlier on its day, move that study hour to",
        f"what is then the day's first free hour from 09:00, and send {tutor.first_name} its new start time in a",
        f"direct message in the {app.app} app.",
    )
    block, first, spare, opener = blocks[-1]
    is_booked_over = s.chance.odds(0.6)
    bookings = [(neighbour, blocks[0][2], 48, False), (booker, first, 50, True)]
    for person, when, delay, matters in bookings[: 1 + is_booked_over]:
        times = {"start_datetime": stamp(when), "end_datetime": stamp(when + timedelta(hours=1))}
        args = {"who_add": person.full_name, "title": s.chance.vary("[Forecast|Contract|Rota] check"), **times}
        s.event("Calendar__add_calendar_event_by_attendee", args, delay=delay, opens_turn=matters)
    if not is_booked_over:
        s.event(
            "Calendar__delete_calendar_event_by_attendee",
            {"event_id": opener.event_id, "who_delete": booker.full_name},
            delay=50,
        )
    moved = spare if is_booked_over else first.replace(hour=9)
    s.calendar.expect_delete(result(block))
    s.calendar.expect_add(title, moved, evidence=booked)
    app.expect_send(
        tutor,
        saying(
            f"I now study at {prose.clock(moved)} that day.",
            moved,
            allowed=[first, *(at + timedelta(hours=1) for at in (first, moved))],
        ),
    )
    s.reply("I have moved that study hour.")
