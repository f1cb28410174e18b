"""What is on a company's calendars, around one day."""

from collections.abc import Iterable
from dataclasses import replace
from datetime import datetime, timedelta
from typing import Any
from zoneinfo import ZoneInfo

from benchmark.apps.calendar_api import Attendee, Event, User
from benchmark.apps.calendar_api.event_copies import occurrence
from benchmark.apps.calendar_api.records import Response
from benchmark.library.worlds.company.entries import all_day, guest, meeting
from benchmark.library.worlds.company.staff import Staff, Team
from benchmark.library.worlds.company.vocabulary import words

_ANSWERS: tuple[Response, ...] = ("accepted", "accepted", "accepted", "needsAction", "tentative", "declined")
_WEEKS_AHEAD = 4


class Schedule:
    """`today` is a Monday's midnight at the head office."""

    def __init__(self, staff: Staff, today: datetime, size: int) -> None:
        self.staff, self.chance, self.today = staff, staff.chance, today
        self.events: list[Event] = []
        self._weeks_back = 3 + 2 * size
        self._booked: set[tuple[str, int]] = set()
        for team in staff.teams:
            self._routines(team)
        for _ in range(20 + 100 * size):
            self._working_meeting(staff.teams[0] if self.chance.odds(0.3) else self.chance.pick(staff.teams))
        for user in staff.users:
            self._personal(user)
        for title in words()["company_events"]:
            self._add(staff.noticeboard.id, title, self._some_time(staff.users[0]), 60)
        for week, stage in enumerate(["Scope agreed", "Beta", "Feature freeze", "Launch"]):
            self._all_day(staff.project.id, stage, today + timedelta(weeks=3 * week - 3, days=3), 1)

    def _routines(self, team: Team) -> None:
        def weekly(calendar_id: str, title: str, guests: Iterable[User], rule: str) -> Event:
            start = self._some_time(team.lead, -self._weeks_back)
            return self._add(calendar_id, title, start, 30, guests, recurrence=(f"RRULE:FREQ={rule}",))

        sync = weekly(team.calendar.id, f"{team.name} team sync", team.members, "WEEKLY")
        skipped = datetime.fromisoformat(sync.start).astimezone(ZoneInfo(team.lead.time_zone)) + timedelta(weeks=2)
        called_off = occurrence(sync, int(skipped.timestamp()), team.lead.time_zone)
        self.events.append(replace(called_off, status="cancelled", deleted=True))
        weekly(team.calendar.id, f"{team.name} stand-up", team.members, "WEEKLY;BYDAY=MO,TU,WE,TH,FR")
        weekly(team.calendar.id, f"{team.name} retrospective", team.members, "WEEKLY;INTERVAL=4")
        for member in team.members[:-1]:
            title = f"{member.name.split()[0]} / {team.lead.name.split()[0]}"
            weekly(team.lead.email, title, [team.lead, member], "WEEKLY;INTERVAL=2")

    def _working_meeting(self, team: Team) -> None:
        """Nobody is in two of these at once, and nor is a room."""
        chance = self.chance
        host, *others = dict.fromkeys(u.email for u in [*chance.sample(team.members, 3), chance.pick(self.staff.users)])
        people = {user.email: user for user in self.staff.users}
        room = chance.pick(self.staff.rooms) if people[host].time_zone == self.staff.users[0].time_zone else None
        start, minutes = self._some_time(people[host]), chance.pick([30, 30, 60])
        places = [host, *others, *([room.id] if room else [])]
        needed = {(place, int(start.timestamp()) + 60 * past) for place in places for past in range(0, minutes, 30)}
        if not self._booked.isdisjoint(needed):
            return
        self._booked |= needed
        title = chance.pick(words()["teams"][team.name]["topics"]).format(
            project=chance.pick(words()["projects"]), customer=chance.pick(words()["customers"])
        )
        guests = [guest(people[host]), *(guest(people[email], chance.pick(_ANSWERS)) for email in others)]
        home = room.id if room and chance.odds(0.5) else chance.pick([host, host, team.calendar.id])
        location = room.summary if room and home == room.id else "Video call"
        self._add(home, title, start, minutes, guests, location=location, creator=host)

    def _personal(self, user: User) -> None:
        chance = self.chance
        if chance.odds(0.6):
            title = chance.pick(words()["private"])
            self._add(user.email, title, self._some_time(user), 60, visibility="private", description="")
        if chance.odds(0.25):
            self._all_day(user.email, "[Annual leave|Conference|Away]", self._some_time(user), chance.number(1, 3))

    def _some_time(self, user: User, week: int | None = None) -> datetime:
        """In their working hours."""
        chance = self.chance
        week = chance.number(-self._weeks_back, _WEEKS_AHEAD) if week is None else week
        later = timedelta(weeks=week, days=chance.number(0, 4), minutes=chance.number(9 * 60, 16 * 60, 30))
        return self.today.replace(tzinfo=ZoneInfo(user.time_zone)) + later

    def _add(
        self,
        calendar_id: str,
        title: str,
        start: datetime,
        minutes: int,
        guests: Iterable[User | Attendee] = (),
        **fields: Any,
    ) -> Event:
        self.events.append(meeting(self.chance, calendar_id, title, start, minutes, guests, today=self.today, **fields))
        return self.events[-1]

    def _all_day(self, calendar_id: str, title: str, first: datetime, days: int) -> None:
        self.events.append(all_day(self.chance, calendar_id, title, first, days, today=self.today))
