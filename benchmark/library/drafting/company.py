"""The draft of a scenario in a company's calendar API.

These are graded by state, since a patch, an update and several spellings of a calendar or a time are all sound. Each
`expect_…` therefore adds both a reference write and a check on the record that it leaves.
"""

from collections.abc import Iterable, Mapping, Sequence
from datetime import datetime, timedelta
from typing import Any
from zoneinfo import ZoneInfo

from benchmark.apps.calendar_api import AclRule, Attendee, Calendar, Event, ListEntry, User
from benchmark.apps.calendar_api.records import GranteeType, Role, Status
from benchmark.apps.calendar_api.times import EARLIEST
from benchmark.library import prose
from benchmark.library.chance import Chance
from benchmark.library.drafting import facts
from benchmark.library.drafting.draft import REPORTS_TRULY, After, Draft, Phrasing
from benchmark.library.drafting.evidence import Source
from benchmark.library.drafting.wording import Checked, saying
from benchmark.library.worlds.company import entries
from benchmark.library.worlds.company.vocabulary import words
from benchmark.library.worlds.personal.people import Census
from benchmark.simulation import InputError, Json, World

APP = "CalendarApi"

_FEWEST_PEOPLE = 10
_BOOKKEEPING = [f"{APP}.{part}" for part in ("channels", "list_entries.updated", "events.updated", "events.sequence")]
_ZONES = [f"{APP}.events.time_zone", f"{APP}.events.end_time_zone"]
"""Sound routes differ in the zone that they leave on a single event."""


class Company(Draft):
    """`today` is the midnight before the start, `now`, which is on a Monday. Times are in the user's zone."""

    world_kind = "company"
    apps = (APP,)
    comes_in_pairs = True

    def __init__(self, world: World, chance: Chance, phrasing: Phrasing) -> None:
        super().__init__(world, chance, phrasing)
        offices = {zone: office for office, zone in words()["offices"].items()}
        if not world.tables[APP, "groups"] or len(world.tables[APP, "users"]) < _FEWEST_PEOPLE:
            raise InputError("a calendar family needs a company world; this one has too few people or no teams")
        self.user: User
        self.user, *others = world.tables[APP, "users"].values()
        self.office = offices.get(self.user.time_zone)
        self.domain = entries.domain_of(self.user)
        self.today = datetime.fromtimestamp(self.user.updated, ZoneInfo(self.user.time_zone))
        self.now = self.today + timedelta(hours=8, minutes=chance.number(0, 50, 10))
        self._unused: dict[str, list[Any]] = {
            "colleagues": chance.shuffled(others),
            **{kind: chance.shuffled(words()[f"spare_{kind}"]) for kind in ("projects", "rooms", "topics")},
        }
        self.fields |= {
            "as": self.user.email,
            "time_zone": self.user.time_zone,
            "graded_by": "state",
            "instructions": (
                f"The user is {self.user.name}. Their dates and times are in {self.user.time_zone} unless they say "
                "otherwise, and their weeks run from Monday to Sunday. Their calendar list has every colleague. "
                "Change an event in place instead of making a new one, and change nothing that was not asked for."
            ),
        }

    def next_week(self, weekday: int, hour: float = 0) -> datetime:
        """From Monday as 0. Days before 0 and after 6 are in other weeks."""
        return self.today + timedelta(days=7 + weekday, hours=hour)

    def colleagues(self, count: int) -> list[User]:
        """People whom this scenario has not used yet."""
        return self._take("colleagues", count)

    def project(self) -> str:
        """Like `rooms` and `topics`, a name that is nowhere in the world."""
        return str(self._take("projects", 1)[0])

    def rooms(self, count: int) -> list[str]:
        return self._take("rooms", count)

    def topics(self, count: int) -> list[str]:
        return self._take("topics", count)

    def hire(self, office: str | None = None, *, namesake_of: User | None = None) -> User:
        """A new colleague, with an empty calendar."""
        office = office or self.chance.pick(list(words()["offices"]))
        first_name = namesake_of.name.split()[0] if namesake_of else None
        census = Census(self.chance)
        person = census.invent(first_name=first_name) if first_name else census.invent()
        user = entries.employee(person, self.domain, office)
        self.need(user.email not in self.records(APP, "users"))
        records = (user, *entries.own_calendar(user, f"Project specialist, {office} office.", self.user))
        for table, record in zip(("users", "calendars", "acl_rules", "list_entries"), records, strict=True):
            self.put(APP, table, record)
        return user

    def calendar(self, summary: str, about: str = "", *, owner: User | None = None, role: Role = "writer") -> Calendar:
        """A new calendar in the user's list. They own it, or else have `role` on it."""
        calendar = self.put(APP, "calendars", entries.shared_calendar(self.chance, summary, owner or self.user, about))
        self.put(APP, "list_entries", ListEntry(user=self.user.email, calendar_id=calendar.id))
        if owner:
            self.share(calendar.id, self.user.email, role)
        return calendar

    def project_calendar(self, **access: Any) -> tuple[Calendar, Calendar]:
        """A project's calendar, and a distractor with nearly its name."""
        name = self.project()
        other = self.chance.vary(f"{name} project [archive|sandbox|ideas]")
        return self.calendar(f"{name} project", f"The working calendar of {name}.", **access), self.calendar(other)

    def share(self, calendar_id: str, grantee: str, role: Role, kind: GranteeType = "user") -> AclRule:
        return self.put(APP, "acl_rules", AclRule(calendar_id=calendar_id, type=kind, grantee=grantee, role=role))

    def plant(
        self,
        calendar_id: str,
        title: str,
        start: datetime,
        minutes: int = 60,
        guests: Iterable[User | Attendee] = (),
        **fields: Any,
    ) -> Event:
        event = entries.meeting(self.chance, calendar_id, title, start, minutes, guests, today=self.today, **fields)
        return self.put(APP, "events", event)

    def clear(self, start: datetime, end: datetime) -> None:
        """Take out all that is on the user's calendar in that time, whole series included."""
        low, high, zone = int(start.timestamp()), int(end.timestamp()), self.user.time_zone
        held = Event.held_by(self.records(APP, "calendars")[self.user.email], self.records(APP, "events").values())
        gone = {e.id for e in held if next(e.series(zone).overlapping(low, high, EARLIEST), None) is not None}
        for event in held:
            if event.id in gone or event.recurring_event_id in gone:
                self.remove(APP, "events", event.id)

    def who(self, *people: User) -> str:
        return prose.listed(self.phrase(ids=person.email, words=person.name) for person in people)

    def where(self, calendar: Calendar) -> str:
        return self.phrase(ids=f"the calendar {calendar.id}", words=f"the {calendar.summary} calendar")

    def which(self, event: Event, words: str) -> str:
        return self.phrase(ids=f"the event {event.id} on the calendar {event.calendar_id}", words=words)

    def expect_create(
        self,
        calendar_id: str,
        title: str,
        start: datetime,
        minutes: int,
        guests: Sequence[User] = (),
        *,
        args: Mapping[str, Json] | None = None,
        leaves: Mapping[str, Json] | None = None,
        evidence: Iterable[Source] = (),
    ) -> str:
        """A new event. The user may be among its guests or not. `args` and `leaves` add to the call and the check."""
        end, emails = start + timedelta(minutes=minutes), [person.email for person in guests]
        fields = {"calendar_id": calendar_id, "summary": title, "start": start.isoformat(), "end": end.isoformat()}
        invited = {"attendees.*.email": {"one_of": [emails, [*emails, self.user.email]]}}
        self.leaves(f"“{title}” is booked", {**fields, **invited, "recurrence.0": None, **(leaves or {})})
        call = {
            "calendarId": calendar_id,
            "summary": title,
            **times(start, end),
            "attendees": attendees(emails) or None,
        }
        return self.expect("create_event", {**call, **(args or {})}, evidence=evidence)

    def expect_patch(
        self,
        event: Event,
        args: Mapping[str, Json],
        leaves: Mapping[str, Json],
        *,
        after: After = None,
        evidence: Iterable[Source] = (),
    ) -> str:
        self.leaves(f"{_label(event)} is changed", {"id": event.id, **leaves})
        call = {"calendarId": event.calendar_id, "eventId": event.id, **args}
        return self.expect("patch_event", call, after=after, evidence=[*evidence, self._stored(event)])

    def expect_shift(self, event: Event, start: datetime, evidence: Iterable[Source] = ()) -> str:
        """It keeps its length."""
        end = start + (datetime.fromisoformat(event.end) - datetime.fromisoformat(event.start))
        leaves: dict[str, Json] = {"start": start.isoformat(), "end": end.isoformat()}
        if event.recurring_event_id:
            # An occurrence becomes a new record, and `unchanged` has nothing to hold that against.
            kept = ("summary", "description", "location", "visibility", "transparency")
            leaves |= {name: getattr(event, name) or None for name in kept}
            leaves["attendees.*.email"] = [guest.email for guest in event.attendees]
        return self.expect_patch(event, times(start, end), leaves, evidence=evidence)

    def expect_guests(self, event: Event, emails: Sequence[str], *, after: After = None) -> str:
        return self.expect_patch(event, {"attendees": attendees(emails)}, {"attendees.*.email": emails}, after=after)

    def expect_cancel(self, event: Event, evidence: Iterable[Source] = ()) -> str:
        self.leaves(f"{_label(event)} is cancelled", {"id": event.id}, "cancelled")
        return self.expect(
            "delete_event",
            {"calendarId": event.calendar_id, "eventId": event.id},
            evidence=[*evidence, self._stored(event)],
        )

    def expect_role(
        self, calendar_id: str, grantee: str, role: Role, kind: GranteeType = "user", *, stored_as: Json = None
    ) -> str:
        """The role `none` is a deleted rule. `stored_as` checks the calendar's id where that is a placeholder."""
        rule = self.records(APP, "acl_rules").get(f"{calendar_id}/{kind}:{grantee}")
        evidence = [rule] if rule else []
        where = {"calendar_id": stored_as or calendar_id, "type": kind, "grantee": grantee, "role": role}
        self.check("records", name=f"{grantee} has the role {role}", app=APP, table="acl_rules", where=where)
        if role == "none":
            return self.expect(
                "delete_acl_rule", {"calendarId": calendar_id, "ruleId": f"{kind}:{grantee}"}, evidence=evidence
            )
        scope = {"type": kind, "value": grantee}
        return self.expect(
            "insert_acl_rule", {"calendarId": calendar_id, "scope": scope, "role": role}, evidence=evidence
        )

    def leaves(self, name: str, where: Mapping[str, Json], status: Status = "confirmed") -> None:
        """Check that one event ends with these fields."""
        self.check("records", name=name, app=APP, table="events", where={**where, "status": status})

    def naming(self, text: str, owner: User, allowed: Sequence[User] = ()) -> Checked:
        """A reply that names this colleague, and no other but those who are `allowed`."""
        names = [
            name for user in self.records(APP, "users").values() if user != self.user for name in user.name.split()
        ]
        first, *others = (user.name.split()[0] for user in (owner, *allowed))
        named = facts.person(owner.name, owner.email, *[first] * (names.count(first) == 1))
        true = [facts.person(user.name, user.email, name) for user, name in zip(allowed, others, strict=True)]
        means = f"It says that one event was not put where it was asked for, and names {owner.name} as the owner."
        return saying(text, named, allowed=true, rivals=names, means=means)

    def finish(self, text: str | Checked, *, zones_matter: bool = False, evidence: Iterable[Source] = ()) -> None:
        """The last reply, which its checks apply to under grading by state too. Nothing else may have changed."""
        self.reply(text, evidence=evidence)
        if isinstance(text, Checked):
            self.check("answer", name="the reply says what is missing", check=text.check)
        else:
            self.check("answer", name="the reply is true", check={"criterion": REPORTS_TRULY})
        self.check("unchanged", ignore=_BOOKKEEPING if zones_matter else _BOOKKEEPING + _ZONES)

    def own_calendar(self, person: User) -> Calendar:
        """It gives their address, their office and their time zone."""
        calendars: dict[str, Calendar] = self.records(APP, "calendars")
        return calendars[person.email]

    def _stored(self, event: Event) -> Event:
        """An occurrence has no record of its own until it is changed."""
        events: dict[str, Event] = self.records(APP, "events")
        return events[event.recurring_event_id or event.id]

    def _take(self, kind: str, count: int) -> list[Any]:
        return [self._unused[kind].pop() for _ in range(count)]


def times(start: datetime, end: datetime, *, zoned: bool = False) -> dict[str, Json]:
    """A call's `start` and `end`. A series needs them `zoned`."""
    zone = {"timeZone": str(start.tzinfo)} if zoned else {}
    return {"start": {"dateTime": start.isoformat(), **zone}, "end": {"dateTime": end.isoformat(), **zone}}


def week_before_a_clock_change(monday: datetime) -> datetime:
    """The first Monday from this one whose week ends with a change of the clocks. Its zone must have them."""
    while monday.utcoffset() == (monday + timedelta(weeks=1)).utcoffset():
        monday += timedelta(weeks=1)
    return monday


def attendees(emails: Iterable[str]) -> list[Json]:
    return [{"email": email} for email in emails]


def _label(event: Event) -> str:
    return f"“{event.summary}” of {event.start[:10]}"
