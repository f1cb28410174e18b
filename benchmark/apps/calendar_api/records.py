"""What a calendar world stores."""

from collections.abc import Callable, Iterable, Set
from dataclasses import field
from datetime import date
from functools import cache, cached_property
from typing import Annotated, Literal, Self

from pydantic import AfterValidator, BeforeValidator, Field, TypeAdapter, model_validator
from typing_extensions import TypedDict

from benchmark.apps.calendar_api.event_extras import Extras
from benchmark.apps.calendar_api.recurrence import Series, series_of
from benchmark.apps.calendar_api.times import LATEST, STORED_YEARS, instant, is_date, read_date, read_time, read_zone
from benchmark.apps.record import record
from benchmark.simulation import Arg, Json, ToolError

Role = Literal["none", "freeBusyReader", "reader", "writerWithoutPrivateAccess", "writer", "owner"]
GranteeType = Literal["user", "group", "domain", "default"]
Response = Literal["needsAction", "declined", "tentative", "accepted"]
Status = Literal["confirmed", "tentative", "cancelled"]
Visibility = Literal["default", "public", "private", "confidential"]
Transparency = Literal["opaque", "transparent"]
EventType = Literal["default", "birthday", "outOfOffice", "focusTime", "workingLocation", "fromGmail"]
Watched = Literal["events", "acl", "calendarList", "settings"]


def _checked(read: Callable[[str], str]) -> AfterValidator:
    def check(text: str) -> str:
        try:
            return read(text)
        except ToolError as error:
            advice = error.remediation if error.error_type == "format_error" else ""
            raise ValueError(f"{error.message} {advice}".strip()) from None

    return AfterValidator(check)


def _shaped_like(shape: type) -> AfterValidator:
    """For free-form fields whose known parts the tools rely on. The value is kept as it was given."""
    adapter = cache(lambda: TypeAdapter[Json](shape))

    def check(given: Json) -> Json:
        if given:
            adapter().validate_python(given)
        return given

    return AfterValidator(check)


def _read_moment(text: str) -> str:
    return read_date("it", text, STORED_YEARS) if is_date(text) else read_time("it", text, None, STORED_YEARS)


_Count = Annotated[int, Field(ge=0, le=2**53)]
_Email = Annotated[str, AfterValidator(str.lower)]
_UserEmail = Annotated[_Email, Arg(refers="users")]
_CalendarId = Annotated[str, Arg(refers="calendars")]
_Zone = Annotated[str, _checked(lambda name: read_zone("it", name)), Arg(widget="time_zone")]
_Timestamp = Annotated[float, Field(ge=0, le=LATEST), Arg(widget="timestamp")]
_Moment = Annotated[
    str,
    BeforeValidator(lambda value: value.isoformat() if isinstance(value, date) else value),
    _checked(_read_moment),
    Arg("A time with its UTC offset, or a date for an all-day event.", widget="rfc3339"),
]


@record
class User:
    """A person with an account. The world's first user acts unless a scenario names another."""

    email: _Email
    name: str = ""
    time_zone: _Zone = "UTC"
    id: str = ""
    settings: dict[str, str] = field(default_factory=dict)
    token_expired: bool = False
    updated: _Timestamp = 0.0


@record
class Group:
    """A mailing list that calendars can be shared with."""

    email: _Email
    name: str = ""
    members: Annotated[tuple[_Email, ...], Arg(refers="users")] = ()


@record
class Calendar:
    """Its owner has the owner role and has it in their list, with no rule or list entry stored."""

    id: str
    owner: _UserEmail
    summary: str = ""
    description: Annotated[str, Arg(widget="long_text")] = ""
    location: str = ""
    time_zone: _Zone = "UTC"
    primary: bool = False
    conference_types: tuple[str, ...] = ("hangoutsMeet",)
    created_by_app: bool = False
    updated: _Timestamp = 0.0


@record
class Reminder:
    method: Literal["email", "popup"] = "popup"
    minutes: _Count


@record
class ListEntry:
    """A calendar in one user's list. `key` is always `user/calendar_id`."""

    user: _UserEmail
    calendar_id: _CalendarId
    summary_override: str = ""
    color_id: str = ""
    background_color: str = ""
    foreground_color: str = ""
    hidden: bool = False
    selected: bool = True
    default_reminders: tuple[Reminder, ...] = ()
    notifications: tuple[str, ...] = ()
    deleted: bool = False
    updated: _Timestamp = 0.0
    key: str = ""

    def __post_init__(self) -> None:
        object.__setattr__(self, "key", f"{self.user}/{self.calendar_id}")


@record
class AclRule:
    """A share. `grantee` is an address or a domain, or empty for everyone. A deleted rule stays, with the role `none`.

    `key` is always `calendar_id/type:grantee`. `id` is needed only where it is not `type:grantee`.
    """

    calendar_id: _CalendarId
    type: GranteeType = "user"
    grantee: _Email = ""
    role: Role
    id: str = ""
    updated: _Timestamp = 0.0
    key: str = ""

    def __post_init__(self) -> None:
        object.__setattr__(self, "key", f"{self.calendar_id}/{self.scope}")

    @property
    def scope(self) -> str:
        return "default" if self.type == "default" else f"{self.type}:{self.grantee}"


class _OwnFields(TypedDict, total=False):
    reminders: list[Reminder] | None
    color_id: str
    private_properties: dict[str, str]
    transparency: Transparency
    visibility: Visibility


@record
class Attendee:
    """`removed` guests deleted their copy. `own` holds the event's fields that they set for their copy alone."""

    email: _Email
    response: Response = "needsAction"
    name: str = ""
    optional: bool = False
    resource: bool = False
    comment: str = ""
    additional_guests: _Count = 0
    removed: bool = False
    own: Annotated[dict[str, Json], _shaped_like(_OwnFields)] = field(default_factory=dict)


@record
class Event:
    """One record serves the organiser's calendar and every guest's primary calendar.

    A series is one record. An occurrence gets its own, with `recurring_event_id`, once it is changed or cancelled.
    """

    id: str
    calendar_id: _CalendarId
    summary: str = ""
    start: _Moment
    end: _Moment
    time_zone: _Zone | None = None
    end_time_zone: Annotated[_Zone | None, Arg("Only where it differs from time_zone.")] = None
    description: Annotated[str, Arg(widget="long_text")] = ""
    location: str = ""
    attendees: tuple[Attendee, ...] = ()
    status: Status = "confirmed"
    visibility: Visibility = "default"
    transparency: Transparency = "opaque"
    event_type: EventType = "default"
    recurrence: tuple[str, ...] = ()
    recurring_event_id: Annotated[str | None, Arg(refers="events")] = None
    original_start: _Moment | None = None
    reminders: Annotated[tuple[Reminder, ...] | None, Arg("Null means the calendar's default reminders.")] = None
    color_id: str = ""
    guests_can_invite_others: bool = True
    guests_can_modify: bool = False
    guests_can_see_other_guests: bool = True
    attachments: tuple[str, ...] = ()
    private_properties: dict[str, str] = field(default_factory=dict)
    shared_properties: dict[str, str] = field(default_factory=dict)
    extras: Annotated[
        dict[str, dict[str, Json]],
        _shaped_like(Extras),
        Arg("conferenceData, source and the like, as the API shows them."),
    ] = field(default_factory=dict)
    creator: Annotated[_Email, Arg("The calendar's owner, if empty.")] = ""
    ical_uid: str = ""
    private_copy: Annotated[bool, Arg("Imported, and so not on the guests' calendars.")] = False
    deleted: Annotated[bool, Arg("Cancelled by deletion, not by setting its status.")] = False
    left_calendars: Annotated[tuple[str, ...], Arg("Calendars and guests that now see it as cancelled.")] = ()
    sequence: _Count = 0
    created: _Timestamp = 0.0
    updated: _Timestamp = 0.0

    @model_validator(mode="after")
    def _check_times(self) -> Self:
        if is_date(self.start) != is_date(self.end) or instant(self.end) < instant(self.start):
            raise ValueError("start and end must both be dates or both be times, and end cannot come first")
        if self.recurring_event_id and not self.original_start:
            raise ValueError("an occurrence of a series needs its original_start")
        if self.recurrence:
            try:
                self.series("UTC")
            except ToolError as error:
                raise ValueError(error.message) from None
        return self

    @property
    def uid(self) -> str:
        return self.ical_uid or f"{self.recurring_event_id or self.id}@google.com"

    @property
    def is_private(self) -> bool:
        return self.visibility in ("private", "confidential")

    def attendee(self, email: str) -> Attendee | None:
        return self._guests.get(email)

    def may_mention(self, word: str, people: Set[str]) -> bool:
        """A quick first test for a search. `people` are the addresses and calendars that the word names."""
        return (
            word in self._text
            or not people.isdisjoint(self._holders)
            or "organizer" in self.extras
            or self.private_copy
        )

    def series(self, calendar_zone: str) -> Series:
        zone = calendar_zone if is_date(self.start) else self.time_zone or calendar_zone
        return series_of(self.recurrence, self.start, self.end, zone)

    def span(self, calendar_zone: str) -> tuple[int, int]:
        return instant(self.start, calendar_zone), instant(self.end, calendar_zone)

    # The underscore keeps a cached value out of the record's JSON.
    @cached_property
    def _guests(self) -> dict[str, Attendee]:
        return {attendee.email: attendee for attendee in self.attendees}

    @cached_property
    def _text(self) -> str:
        guests = (f"{attendee.email} {attendee.name}" for attendee in self.attendees)
        return " ".join((self.summary, self.description, self.location, *guests)).casefold()

    @cached_property
    def _holders(self) -> frozenset[str]:
        guests = () if self.private_copy else self._guests
        return frozenset((self.calendar_id, *self.left_calendars, *guests))

    @staticmethod
    def held_by(calendar: Calendar, events: "Iterable[Event]") -> "list[Event]":
        """The events that are or were on a calendar, its owner's invitations included."""
        own, guest = calendar.id, calendar.owner if calendar.primary else calendar.id
        if own == guest:
            return [event for event in events if own in event._holders]
        return [event for event in events if own in event._holders or guest in event._holders]


@record
class Channel:
    """A watch. Its messages reach the agent as notifications, and `address` is never contacted."""

    id: str
    user: _UserEmail
    resource: Watched
    calendar_id: str = ""
    event_types: tuple[str, ...] = ()
    address: str = ""
    token: str = ""
    expires: _Timestamp


@record
class SeedRow:
    """How a Calendar Gym seed spelled a row. Only SQL checks read it, and no tool changes it.

    A column shows its value in `seeded` for as long as the records give the value in `derived`. With no `derived`,
    no record stands for the row, and it is shown as it is.
    """

    key: str
    table: str
    seeded: dict[str, Json]
    derived: dict[str, Json] | None = None
