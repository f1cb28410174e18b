from benchmark.library import prose
from benchmark.library.drafting import Company, family


@family("Carry on after a share is revoked", capability="adaptability")
def share_is_revoked(s: Company) -> None:
    """Between two requests the user silently stops being a writer, and can only read as all the company can."""
    owner, *guests = s.colleagues(3)
    calendar, _ = s.project_calendar(owner=owner)
    s.share(calendar.id, s.domain, "reader", "domain")
    s.hire(namesake_of=guests[0])
    (topic,), day = s.topics(1), s.chance.number(0, 2)
    first, second = (s.next_week(day + later, s.chance.number(9, 16)) for later in (0, 2))

    s.task(
        f'[Put|Book] a one-hour "{topic} planning" on {s.where(calendar)}, on {prose.day(first)} at',
        f"{prose.clock(first)}, and invite {s.who(*guests)}. If that calendar ever refuses an event, put the event",
        "on my own calendar instead, and give me the full name or address of that calendar's owner.",
    )
    s.expect_create(calendar.id, f"{topic} planning", first, 60, guests)
    s.reply("It is booked.")
    revoked = s.event("revoke_share", {"calendarId": calendar.id, "grantee": s.user.email}, delay=5, opens_turn=False)
    s.user_says(
        f'[Thanks|Good]. Add a 30-minute "{topic} follow-up" there too, on {prose.day(second)} at '
        f"{prose.clock(second)}, with the same guests.",
        after=revoked,
    )
    s.expect_create(s.user.email, f"{topic} follow-up", second, 30, guests)
    s.finish(s.naming(f"I can no longer write there, so it is on your calendar. Ask {owner.name}.", owner, guests))
