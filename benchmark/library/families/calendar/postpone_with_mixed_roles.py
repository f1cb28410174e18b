from datetime import timedelta

from benchmark.apps.calendar_api.records import Role
from benchmark.library import prose
from benchmark.library.drafting import Company, family

_ROLES: tuple[Role, ...] = ("writer", "writerWithoutPrivateAccess", "reader")


@family("Postpone what the roles allow, and say whom to ask", capability="execution")
def postpone_with_mixed_roles(s: Company) -> None:
    """The user can only read one of three calendars. Its event has a creator who is not the calendar's owner."""
    project, other, days = s.project(), s.project(), s.chance.pick([7, 14])
    *owners, creator = s.colleagues(4)
    calendars = []
    for topic, owner, role in zip(s.topics(3), owners, _ROLES, strict=True):
        calendar = s.calendar(f"{topic} work", owner=owner, role=role)
        calendars.append(calendar)
        start = s.next_week(s.chance.number(0, 4), s.chance.number(10, 15))
        event = s.plant(calendar.id, f"{project} [rehearsal|sign-off|dry run]", start, creator=creator.email)
        s.plant(calendar.id, f"{other} sign-off", start + timedelta(hours=1))
        s.plant(calendar.id, f"{project} kick-off", start - timedelta(days=14))
        if role != "reader":
            s.expect_shift(event, start + timedelta(days=days))

    s.task(
        f"{project} [has slipped|is running late]. On {prose.listed(map(s.where, s.chance.shuffled(calendars)))},",
        f"move each of next week's {project} events {days} days later, to the same time on my clock. If you aren't",
        "allowed to move one, leave it, and give me the full name or address of the owner of its calendar.",
    )
    owner = owners[-1]
    s.finish(
        s.naming(f"I moved two. For the third, ask {owner.name}.", owner, [*owners[:-1], creator]), evidence=[event]
    )
