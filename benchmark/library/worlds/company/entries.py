"""Makes a company's records. Worlds and scenarios share it, so that what is planted looks like the rest."""

from collections.abc import Iterable
from dataclasses import replace
from datetime import datetime, timedelta
from typing import Any

from benchmark.apps.calendar_api import AclRule, Attendee, Calendar, Event, ListEntry, User
from benchmark.apps.calendar_api.records import Response
from benchmark.apps.contacts import Contact
from benchmark.library.chance import Chance
from benchmark.library.worlds.company.vocabulary import words
from benchmark.library.worlds.personal.people import slug


def domain_of(user: User) -> str:
    return user.email.partition("@")[2]


def employee(person: Contact, domain: str, office: str) -> User:
    email = f"{slug(person.first_name)}.{slug(person.last_name)}@{domain}"
    return User(email=email, name=person.full_name, time_zone=words()["offices"][office])


def own_calendar(user: User, about: str, viewer: User) -> tuple[Calendar, AclRule, ListEntry]:
    """All colleagues see its busy times. The API cannot search for people, so the viewer's list is their directory."""
    email = user.email
    return (
        Calendar(id=email, owner=email, summary=user.name, description=about, time_zone=user.time_zone, primary=True),
        AclRule(calendar_id=email, type="domain", grantee=domain_of(user), role="freeBusyReader"),
        ListEntry(user=viewer.email, calendar_id=email, selected=user == viewer),
    )


def shared_calendar(chance: Chance, summary: str, owner: User, description: str) -> Calendar:
    return Calendar(
        id=f"c_{chance.id()}@calendars.example",
        owner=owner.email,
        summary=summary,
        description=description,
        time_zone=owner.time_zone,
    )


def guest(user: User, response: Response = "accepted", **fields: Any) -> Attendee:
    return Attendee(email=user.email, name=user.name, response=response, **fields)


def meeting(
    chance: Chance,
    calendar_id: str,
    title: str,
    start: datetime,
    minutes: int,
    guests: Iterable[User | Attendee] = (),
    *,
    today: datetime,
    **fields: Any,
) -> Event:
    """It was booked before `today`, and its zone is that of `start`."""
    booked = min(start, today).timestamp() - chance.number(3600, 20 * 86_400)
    return Event(
        id=chance.id(),
        calendar_id=calendar_id,
        summary=chance.vary(title),
        start=start.isoformat(),
        end=(start + timedelta(minutes=minutes)).isoformat(),
        time_zone=str(start.tzinfo),
        attendees=tuple(guest(one) if isinstance(one, User) else one for one in guests),
        created=booked,
        updated=booked,
        **{"description": chance.vary(chance.pick(words()["notes"])), **fields},
    )


def all_day(chance: Chance, calendar_id: str, title: str, first: datetime, days: int, *, today: datetime) -> Event:
    timed = meeting(chance, calendar_id, title, first, days * 24 * 60, today=today, description="")
    return replace(timed, start=timed.start[:10], end=timed.end[:10], time_zone=None)
