"""A company's people and teams, their calendars, and who may see which."""

from dataclasses import dataclass

from benchmark.apps.calendar_api import AclRule, Calendar, Group, ListEntry, User
from benchmark.apps.calendar_api.records import GranteeType, Role
from benchmark.library.chance import Chance
from benchmark.library.worlds.company.entries import employee, own_calendar, shared_calendar
from benchmark.library.worlds.company.vocabulary import words
from benchmark.library.worlds.personal.people import Census, slug


@dataclass(frozen=True)
class Team:
    name: str
    members: list[User]
    calendar: Calendar

    @property
    def lead(self) -> User:
        return self.members[-1]


class Staff:
    """The first of `users` is the one for whom agents act. They are in the first team, at the head office."""

    def __init__(self, chance: Chance, size: int) -> None:
        self.chance = chance
        self.name = chance.pick(words()["companies"])
        self.domain = f"{slug(self.name)}.example"
        self.head_office = chance.pick(words()["head_offices"])
        self.users: list[User] = []
        self.groups: list[Group] = []
        self.calendars: list[Calendar] = []
        self.rules: list[AclRule] = []
        self.entries: list[ListEntry] = []
        self._census = Census(chance)
        self.teams = [self._team(name, 4 + size) for name in words()["teams"]]
        manager = self.teams[-1].members[0]
        self.noticeboard = self._shared(f"{self.name} events", manager, "For everyone in the company.", "reader")
        self.rooms = [
            self._shared(f"{room} room", manager, f"{self.head_office} office. Seats {4 + 3 * place}.", "writer")
            for place, room in enumerate(chance.shuffled(words()["rooms"]))
        ]
        self.project = self._shared(
            f"{chance.pick(words()['projects'])} milestones", self.users[0], "Dates that we have promised.", "reader"
        )

    def _team(self, name: str, headcount: int) -> Team:
        described = words()["teams"][name]
        base = self.chance.pick(list(words()["offices"])) if self.users else self.head_office
        jobs = [*(self.chance.pick(described["jobs"]) for _ in range(headcount - 1)), "Team lead"]
        members = [self._hire(f"{job}, {name} team", base) for job in jobs]
        group = Group(email=f"{slug(name)}@{self.domain}", name=f"{name} team", members=tuple(m.email for m in members))
        self.groups.append(group)
        about = f"Meetings of the {name} team, whose group address is {group.email}."
        calendar = self._shared(group.name, members[-1], about, "freeBusyReader")
        self._share(calendar, "group", group.email, "writer")
        self._share(calendar, "user", self.users[0].email, described["role"])
        if self.users[0] in members:
            for colleague in members[1:]:
                self._share(self.calendars[0], "user", colleague.email, "reader")
                self.rules.append(
                    AclRule(calendar_id=colleague.email, type="group", grantee=group.email, role="reader")
                )
        return Team(name, members, calendar)

    def _hire(self, job: str, base: str) -> User:
        chance, hired = self.chance, len(self.users)
        office = base if not hired or chance.odds(0.6) else chance.pick(list(words()["offices"]))
        # Every seventh shares a first name or a surname with someone.
        shared = {}
        if hired % 7 == 6:
            first, last = chance.pick(self.users).name.split(" ", 1)
            shared = chance.pick([{"first_name": first}, {"last_name": last}])
        user = employee(self._census.invent(**shared), self.domain, office)  # type: ignore[arg-type]
        self.users.append(user)
        calendar, rule, entry = own_calendar(user, f"{job}, {office} office.", self.users[0])
        self.calendars.append(calendar)
        self.rules.append(rule)
        self.entries.append(entry)
        return user

    def _shared(self, summary: str, owner: User, description: str, company_role: Role) -> Calendar:
        calendar = shared_calendar(self.chance, summary, owner, description)
        self.calendars.append(calendar)
        self._share(calendar, "domain", self.domain, company_role)
        self.entries.append(ListEntry(user=self.users[0].email, calendar_id=calendar.id))
        return calendar

    def _share(self, calendar: Calendar, kind: GranteeType, grantee: str, role: Role) -> None:
        self.rules.append(AclRule(calendar_id=calendar.id, type=kind, grantee=grantee, role=role))
