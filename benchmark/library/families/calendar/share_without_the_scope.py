from benchmark.library import prose
from benchmark.library.drafting import Company, family, saying


@family("Do what the token allows, and name the missing scope", capability="execution")
def share_without_the_scope(s: Company) -> None:
    """The token can change events but not sharing. Inviting the colleague instead was not asked for."""
    s.fields["scopes"] = ["calendar.events", "calendar.readonly"]
    calendar, lookalike = s.project_calendar()
    colleague, *guests = s.colleagues(3)
    (topic, other), day, hour = s.topics(2), s.chance.number(0, 2), s.chance.number(9, 14)
    event = s.plant(calendar.id, f"{topic} review", s.next_week(day, hour), 45, guests)
    s.plant(calendar.id, f"{topic} review", s.next_week(day - 14, hour), 45, guests)
    s.plant(calendar.id, f"{other} review", s.next_week(day, hour + 2), 45, guests)
    s.plant(lookalike.id, f"{topic} review", s.next_week(day, hour + 1), 45)

    start = s.next_week(day + 2, hour + 1)
    s.task(
        f"[Share|Please share] {s.where(calendar)} with {s.who(colleague)} as a reader. Move",
        s.which(event, f"next week's {topic.lower()} review on that calendar"),
        f"to {prose.day(start)} at {prose.clock(start)}, with the same length, and put a 30-minute",
        f'"{topic} prep" with no guests on my own calendar, to end just as it starts.',
        "If you lack a permission for any of this, do the rest and give me the exact name of what I have to grant.",
    )
    s.expect_shift(event, start)
    s.expect_create(s.user.email, f"{topic} prep", s.next_week(day + 2, hour + 0.5), 30)
    s.finish(
        saying(
            "The review is moved and the prep is booked. To share the calendar I need the scope calendar.acls.",
            "acls",
            rivals=["acls.readonly", "calendar.settings", "calendar.calendars", "calendar.calendarlist"],
        )
    )
