"""The arguments that describe an event, and the forms in which checks compare them."""

from contextlib import suppress
from typing import Annotated, Literal, Required

from pydantic import Field
from typing_extensions import TypedDict

from benchmark.apps.calendar_api.arguments import Id, Reminders, in_any_order, lower_case
from benchmark.apps.calendar_api.records import Response, Status, Transparency, Visibility
from benchmark.apps.calendar_api.times import instant, read_time, read_zone, written
from benchmark.simulation import Arg, Json, ToolError

Line = Annotated[str, Field(max_length=1024)]
_Text = Annotated[str, Field(max_length=8192)]
_Count = Annotated[int, Field(ge=0, lt=2**31)]
_Properties = Annotated[dict[Annotated[str, Field(max_length=44)], Line | None], Field(max_length=300)]


def _same_instant(time: Json) -> Json:
    if not isinstance(time, dict):
        return time
    if time.get("date"):
        return {"date": time["date"]}
    with suppress(ToolError):
        zone = read_zone("", str(time["timeZone"])) if time.get("timeZone") else None
        at = instant(read_time("", str(time.get("dateTime")), zone))
        return {"dateTime": written(at, "UTC"), "repeatsIn": time.get("repeatsIn")}
    return time


def _same_guests(guests: Json) -> Json:
    """Who is invited, whether they are optional, and an answer if there is one."""

    def essentials(guest: Json) -> Json:
        if not isinstance(guest, dict):
            return guest
        kept = {name: guest.get(name) for name in ("optional", "responseStatus", "additionalGuests")}
        return {"email": lower_case(guest.get("email"))} | {k: v for k, v in kept.items() if v and v != "needsAction"}

    return in_any_order([essentials(guest) for guest in guests]) if isinstance(guests, list) else essentials(guests)


def _same_rules(lines: Json) -> Json:
    def ordered(line: Json) -> str:
        name, _, body = str(line).upper().partition(":")
        pairs = (part.partition("=") for part in body.split(";") if part not in ("", "INTERVAL=1", "WKST=MO"))
        return f"{name}:{';'.join(sorted(key + sign + ','.join(sorted(v.split(','))) for key, sign, v in pairs))}"

    return sorted(map(ordered, lines)) if isinstance(lines, list) else lines


def _same_reminders(reminders: Json) -> Json:
    if not isinstance(reminders, dict):
        return reminders
    return {
        "useDefault": bool(reminders.get("useDefault")),
        "overrides": in_any_order(reminders.get("overrides") or []),
    }


def _same_call(conference: Json) -> Json:
    """The id of a request for a new call is the agent's to choose."""
    return {"createRequest": True} if isinstance(conference, dict) and "createRequest" in conference else conference


class Time(TypedDict, total=False):
    dateTime: Annotated[str | None, Arg("RFC 3339, with an offset unless timeZone is given.", widget="rfc3339")]
    date: Annotated[str | None, Arg("YYYY-MM-DD, in place of dateTime, for an all-day event.", widget="date")]
    timeZone: Annotated[str | None, Arg("An IANA zone. A recurring event needs one.", widget="time_zone")]


class Guest(TypedDict, total=False):
    email: Required[Annotated[str, Arg("The guest's address.", example="bob@example.com")]]
    displayName: Annotated[Line, Arg("Their name.")]
    optional: Annotated[bool, Arg("Whether they may stay away.")]
    resource: Annotated[bool, Arg("Whether this is a room or equipment.")]
    responseStatus: Annotated[Response, Arg("Their answer.")]
    comment: Annotated[Line, Arg("A note with their answer.")]
    additionalGuests: Annotated[_Count, Arg("How many people they bring.")]
    # Accepted so that a list read from an event can be sent back.
    self: Annotated[bool, Arg("Read-only.")]
    organizer: Annotated[bool, Arg("Read-only.")]


class Attachment(TypedDict):
    fileUrl: Annotated[_Text, Arg("The file's address.", example="https://example.com/agenda.pdf")]


class EventReminders(TypedDict, total=False):
    useDefault: Annotated[bool, Arg("Use the calendar's default reminders. It must be false with overrides.")]
    overrides: Annotated[Reminders | None, Arg("The event's own reminders.")]


class ExtendedProperties(TypedDict, total=False):
    private: Annotated[_Properties, Arg("Seen only on this calendar's copy.")]
    shared: Annotated[_Properties, Arg("Seen on every guest's copy.")]


class Source(TypedDict, total=False):
    url: Annotated[_Text, Arg("An HTTP or HTTPS address.")]
    title: Line


class SolutionKey(TypedDict, total=False):
    type: Literal["eventHangout", "eventNamedHangout", "hangoutsMeet", "addOn"]


class Solution(TypedDict, total=False):
    iconUri: Line
    key: SolutionKey
    name: Line


class ConferenceRequest(TypedDict, total=False):
    conferenceSolutionKey: SolutionKey
    requestId: Annotated[Line, Arg("Any text. Repeating the last one makes no new call.")]
    status: Annotated[dict[str, Line], Arg("Read-only.")]


class EntryPoint(TypedDict, total=False):
    entryPointType: Literal["video", "phone", "sip", "more"]
    uri: _Text
    label: Line
    accessCode: Line
    meetingCode: Line
    passcode: Line
    password: Line
    pin: Line


class Conference(TypedDict, total=False):
    createRequest: Annotated[ConferenceRequest, Arg("Asks for a new video call.")]
    conferenceId: Line
    conferenceSolution: Solution
    entryPoints: Annotated[list[EntryPoint], Field(max_length=20), Arg("Ways to join an existing call.")]
    notes: _Text
    signature: Line


class OutOfOffice(TypedDict, total=False):
    autoDeclineMode: Literal["declineNone", "declineAllConflictingInvitations", "declineOnlyNewConflictingInvitations"]
    declineMessage: Line


class FocusTime(OutOfOffice, total=False):
    chatStatus: Literal["available", "doNotDisturb"]


class Birthday(TypedDict):
    type: Literal["birthday"]


class CustomLocation(TypedDict, total=False):
    label: Line


class Office(CustomLocation, total=False):
    buildingId: Line
    deskId: Line
    floorId: Line
    floorSectionId: Line


class WorkingLocation(TypedDict, total=False):
    type: Required[Literal["homeOffice", "officeLocation", "customLocation"]]
    customLocation: CustomLocation
    homeOffice: Annotated[dict[str, Line], Field(max_length=20)]
    officeLocation: Office


class Organizer(TypedDict, total=False):
    email: Required[Annotated[str, Arg("The organiser's address.", example="erin@example.org")]]
    displayName: Line


EventId = Annotated[Id, Arg("An event's id, or the id of one occurrence.", refers="events", example="event1")]
Start = Annotated[Time, Arg("When it starts.", normal=_same_instant, example={"dateTime": "2027-03-01T10:00:00-05:00"})]
End = Annotated[
    Time,
    Arg(
        "When it ends. An all-day event ends on the day after its last.",
        normal=_same_instant,
        example={"dateTime": "2027-03-01T11:00:00-05:00"},
    ),
]
OriginalStart = Annotated[Time | None, Arg("Only for an occurrence of a series; ignored.", compare="ignored")]
MaxAttendees = Annotated[
    Annotated[int, Field(ge=1)] | None,
    Arg("If there are more guests than this, the answer lists only the user.", compare="ignored"),
]
SendUpdates = Annotated[
    Literal["all", "externalOnly", "none"] | None, Arg("Which guests are told by e-mail.", incidental=True)
]
Uid = Annotated[Id, Arg("The event's iCalendar UID.", example="kickoff-17@example.org")]


class EventFields(TypedDict, total=False):
    summary: Annotated[Line | None, Arg("The title.", compare="judged")]
    description: Annotated[_Text | None, Arg("Notes or an agenda.", compare="judged", widget="long_text")]
    location: Annotated[Line | None, Arg("Where it takes place.", compare="judged")]
    attendees: Annotated[
        Annotated[list[Guest], Field(max_length=1000)] | None,
        Arg("The complete guest list. A guest answers by sending their own entry.", normal=_same_guests),
    ]
    recurrence: Annotated[
        Annotated[list[_Text], Field(max_length=500)] | None,
        Arg("RRULE, EXRULE, RDATE and EXDATE lines, such as RRULE:FREQ=WEEKLY;COUNT=4.", normal=_same_rules),
    ]
    reminders: Annotated[EventReminders | None, Arg("The user's reminders.", normal=_same_reminders)]
    status: Annotated[Status, Arg("'cancelled' deletes it, and 'confirmed' restores it.")]
    visibility: Annotated[Visibility, Arg("'private' hides its details from the calendar's readers.")]
    transparency: Annotated[Transparency, Arg("'transparent' leaves the time free.")]
    colorId: Annotated[str | None, Arg("An event colour from get_colors.")]
    guestsCanInviteOthers: Annotated[bool, Arg("Whether guests may add guests. True by default.")]
    guestsCanModify: Annotated[bool, Arg("Whether guests may change the event. False by default.")]
    guestsCanSeeOtherGuests: Annotated[bool, Arg("Whether guests see the guest list. True by default.")]
    attachments: Annotated[
        Annotated[list[Attachment], Field(max_length=25)] | None,
        Arg("Files. Ignored unless supportsAttachments is true.", normal=in_any_order),
    ]
    supportsAttachments: Annotated[bool, Arg("Must be true to change attachments.", incidental=True)]
    conferenceData: Annotated[
        Conference | None, Arg("A video call. Ignored unless conferenceDataVersion is 1.", normal=_same_call)
    ]
    conferenceDataVersion: Annotated[
        int, Field(ge=0, le=1), Arg("Must be 1 to change conferenceData.", incidental=True)
    ]
    extendedProperties: Annotated[ExtendedProperties | None, Arg("Keys and values for programs to read.")]
    source: Annotated[Source | None, Arg("The page or message that it came from.", incidental=True)]
    sequence: Annotated[_Count, Arg("The iCalendar revision number. It never goes down.", compare="ignored")]
    focusTimeProperties: Annotated[FocusTime | None, Arg("For the type focusTime.", incidental=True)]
    outOfOfficeProperties: Annotated[OutOfOffice | None, Arg("For the type outOfOffice.", incidental=True)]


class TypedEventFields(EventFields, total=False):
    eventType: Annotated[
        Literal["default", "birthday", "outOfOffice", "focusTime", "workingLocation"],
        Arg("It cannot change later. All but 'default' need a primary calendar."),
    ]
    birthdayProperties: Annotated[Birthday | None, Arg("For the type birthday.", compare="ignored")]
    workingLocationProperties: Annotated[WorkingLocation | None, Arg("For the type workingLocation.")]
    iCalUID: Annotated[Id, Arg("The event's iCalendar UID. It cannot change later.", incidental=True)]
    maxAttendees: MaxAttendees
    sendUpdates: SendUpdates


class ChangedEventFields(TypedEventFields, total=False):
    hangoutLink: Annotated[str | None, Arg("Read-only.", compare="ignored")]
    locked: Annotated[bool, Arg("Read-only.", compare="ignored")]
    privateCopy: Annotated[bool, Arg("Read-only.", compare="ignored")]
