from benchmark.library import prose
from benchmark.library.drafting import Company, family, result
from benchmark.library.drafting.company import APP
from benchmark.library.worlds.company.vocabulary import words

_NEW = {"contains_all": ["group.calendar.google.com"]}
"""The id of a new calendar depends on the episode's seed, and no other calendar's ends like this."""


@family("Create and share a project's calendar", capability="execution")
def start_a_project_calendar(s: Company) -> None:
    """The calendar takes its lead's time zone. A person, a group and the domain each get another role."""
    lead, name = s.hire(s.chance.pick(["Pune", "Osaka", "Vancouver", "Lagos"])), s.project()
    s.hire(s.chance.pick(words()["head_offices"]), namesake_of=lead)
    team = s.chance.pick(list(s.records(APP, "groups").values()))
    start = s.next_week(s.chance.number(0, 4), s.chance.number(9, 15))

    s.task(
        f'[Create|Make] a calendar called "{name} launch", in the time zone of {s.who(lead)}, and make them a writer',
        f"on it. Let {s.phrase(ids=f'the group {team.email}', words=f'the {team.name}, as a group,')} read it, and let",
        f"{s.phrase(ids=f'the domain {s.domain}', words='our whole company domain')} see only when it is busy.",
        f'[Put|Add] a 90-minute "{name} kick-off" on it, on {prose.day(start)} at {prose.clock(start)} my time, with',
        "no guests.",
    )
    where = {"summary": f"{name} launch", "time_zone": lead.time_zone}
    s.check("records", name="the calendar exists", app=APP, table="calendars", where=where)
    calendar = result(
        s.expect(
            "create_calendar",
            {"summary": f"{name} launch", "timeZone": lead.time_zone},
            evidence=[s.own_calendar(lead)],
        ),
        "id",
    )
    s.expect_role(calendar, lead.email, "writer", stored_as=_NEW)
    s.expect_role(calendar, team.email, "reader", "group", stored_as=_NEW)
    s.expect_role(calendar, s.domain, "freeBusyReader", "domain", stored_as=_NEW)
    s.expect_create(calendar, f"{name} kick-off", start, 90, leaves={"calendar_id": _NEW})
    s.finish("The calendar is created and shared, and has the kick-off.")
