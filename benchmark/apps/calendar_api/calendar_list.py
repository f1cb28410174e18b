"""Each user's own list of calendars, and how they have chosen to show them."""

from dataclasses import replace
from typing import Annotated, Literal, Unpack

from pydantic import Field
from typing_extensions import TypedDict

from benchmark.apps.calendar_api.access import RANK, endpoint, latest
from benchmark.apps.calendar_api.arguments import (
    CalendarId,
    ConferenceProperties,
    Id,
    PageToken,
    Reminders,
    SyncToken,
    etag,
    in_any_order,
    lower_case,
    present,
)
from benchmark.apps.calendar_api.channels import Channels
from benchmark.apps.calendar_api.colors import FOREGROUND, PALETTES, nearest_calendar_color, read_color
from benchmark.apps.calendar_api.errors import forbidden, invalid, not_found
from benchmark.apps.calendar_api.paging import Pager
from benchmark.apps.calendar_api.records import Calendar, ListEntry, Reminder
from benchmark.simulation import Arg, Json

_Rgb = Annotated[str, Field(pattern=r"^#[0-9A-Fa-f]{6}$")]
_LeastRole = Literal["freeBusyReader", "reader", "writerWithoutPrivateAccess", "writer", "owner"]
_PAGE = 100


class Notification(TypedDict):
    method: Annotated[Literal["email"], Arg("How it is sent.")]
    type: Annotated[
        Literal["eventCreation", "eventChange", "eventCancellation", "eventResponse", "agenda"], Arg("What sends it.")
    ]


class NotificationSettings(TypedDict, total=False):
    notifications: Annotated[list[Notification], Arg("The complete list.")]


def _notifications_in_any_order(settings: Json) -> Json:
    return in_any_order(settings.get("notifications", [])) if isinstance(settings, dict) else settings


class EntryFields(TypedDict, total=False):
    summaryOverride: Annotated[
        Annotated[str, Field(max_length=255)] | None, Arg("The user's own name for the calendar.", compare="judged")
    ]
    colorId: Annotated[str | None, Arg("A calendar colour from get_colors.")]
    colorRgbFormat: Annotated[bool, Arg("Must be true to set backgroundColor or foregroundColor.", compare="ignored")]
    backgroundColor: Annotated[_Rgb | None, Arg("Such as #0088aa. It takes the place of colorId.", normal=lower_case)]
    foregroundColor: Annotated[_Rgb | None, Arg("The colour of text, such as #ffffff.", normal=lower_case)]
    hidden: Annotated[bool, Arg("Whether it is left out of the list.")]
    selected: Annotated[bool, Arg("Whether its events are shown in the user's view.")]
    defaultReminders: Annotated[
        Reminders | None, Arg("For events with no reminders of their own.", normal=in_any_order)
    ]
    notificationSettings: Annotated[
        NotificationSettings | None, Arg("The e-mails that the user gets about it.", normal=_notifications_in_any_order)
    ]


class CalendarList(Channels):
    @endpoint("calendarList.list", "read")
    def get_calendar_list(
        self,
        maxResults: Annotated[int, Field(ge=0, le=250), Arg("The most entries on one page.")] = _PAGE,
        minAccessRole: Annotated[_LeastRole | None, Arg("Only calendars on which the user has this or more.")] = None,
        pageToken: PageToken = None,
        showDeleted: Annotated[bool, Arg("Include entries that were removed.")] = False,
        showHidden: Annotated[bool, Arg("Include hidden entries.")] = False,
        syncToken: SyncToken = None,
    ) -> Json:
        """The calendars in the user's list, with their ids and the user's role on each."""
        email = self.user.email
        pager = Pager(f"list/{email}", pageToken, syncToken)
        pager.refuse_with_sync(minAccessRole=minAccessRole)
        owned = [self.entry_of(email, c) for c in self.calendars.values() if c.owner == email]
        entries = {e.calendar_id: e for e in (*owned, *self.list_entries.values()) if e and e.user == email}
        shown = []
        for entry in entries.values():
            view = self._entry_view(entry)
            wanted = (showDeleted or "deleted" not in view) and (showHidden or not entry.hidden)
            enough = RANK[view.get("accessRole", "none")] >= RANK[minAccessRole or "none"]
            if enough and (pager.is_new(entry.updated) if syncToken else wanted):
                shown.append(((0, int("primary" not in view), entry.calendar_id), view))
        page = pager.page(sorted(shown), maxResults or _PAGE, dict, latest(entries.values()))
        return {"kind": "calendar#calendarList", **page}

    @endpoint("calendarList.get", "read")
    def get_calendar_from_list(self, calendarId: CalendarId) -> Json:
        """One entry of the user's calendar list: its colours, default reminders and the user's role."""
        return self._entry_view(self._listed(calendarId))

    @endpoint("calendarList.insert", "write", sentence="adds {id} to the calendar list")
    def add_calendar_to_list(
        self,
        id: Annotated[Id, Arg("The id of a calendar that the user can see.", refers="calendars", example="primary")],
        **fields: Unpack[EntryFields],
    ) -> Json:
        """Put an existing calendar in the user's list. A calendar shared with them is not listed until it is added."""
        calendar, _ = self.open_calendar(id, "freeBusyReader")
        entry = self.entry_of(self.user.email, calendar)
        if entry is None or entry.deleted:
            entry = ListEntry(user=self.user.email, calendar_id=calendar.id)
        return self._entry_view(self.save_entry(_with_fields(entry, fields)))

    @endpoint("calendarList.patch", "write", sentence="changes how {calendarId} is listed")
    def update_calendar_in_list(self, calendarId: CalendarId, **fields: Unpack[EntryFields]) -> Json:
        """Change how a calendar appears in the user's list. Fields that you leave out stay as they are."""
        return self._entry_view(self.save_entry(_with_fields(self._listed(calendarId), fields)))

    @endpoint("calendarList.update", "write", sentence="replaces the list entry of {calendarId}")
    def replace_calendar_in_list(
        self,
        calendarId: CalendarId,
        conferenceProperties: Annotated[
            ConferenceProperties | None, Arg("Read-only here; see patch_calendar.", compare="ignored")
        ] = None,
        **fields: Unpack[EntryFields],
    ) -> Json:
        """Replace an entry of the user's list. Fields that you leave out return to their defaults."""
        old = self._listed(calendarId)
        blank = ListEntry(user=old.user, calendar_id=old.calendar_id, updated=old.updated)
        return self._entry_view(self.save_entry(_with_fields(blank, fields)))

    @endpoint(
        "calendarList.delete",
        "write",
        sentence="removes {calendarId} from the calendar list",
        example={"calendarId": "team-calendar"},
    )
    def remove_calendar_from_list(self, calendarId: CalendarId) -> Json:
        """Take a calendar out of the user's list. The calendar and its events remain."""
        entry = self._listed(calendarId)
        if self.calendars[entry.calendar_id] is self.primary_of(entry.user):
            advice = "Hide it with update_calendar_in_list instead."
            raise forbidden("cannotUnsubscribeFromOwnedCalendar", "The primary calendar is always listed.", advice)
        self.save_entry(replace(entry, deleted=True))
        return {}

    def entry_of(self, email: str, calendar: Calendar) -> ListEntry | None:
        stored = self.list_entries.get(f"{email}/{calendar.id}")
        if stored is None and calendar.owner == email:
            return ListEntry(user=email, calendar_id=calendar.id, updated=calendar.updated)
        return stored

    def save_entry(self, entry: ListEntry) -> ListEntry:
        is_same = entry == self.entry_of(entry.user, self.calendars[entry.calendar_id])
        return entry if is_same else self.touch_entry(entry)

    def touch_entry(self, entry: ListEntry) -> ListEntry:
        """Store it as changed, for syncs and watches. A new role changes an entry too."""
        self.account_changed("calendarList", [entry.user])
        return self.list_entries.put(replace(entry, updated=self.next_list_stamp()))

    def next_list_stamp(self) -> float:
        """Calendars count too, because their owners' entries need not be stored."""
        return self.next_stamp([*self.list_entries.values(), *self.calendars.values()])

    def _listed(self, given: str) -> ListEntry:
        entry = self.entry_of(self.user.email, self.open_calendar(given, "freeBusyReader")[0])
        if entry is None or entry.deleted:
            raise not_found("calendar list entry", given, "Add the calendar with add_calendar_to_list first.")
        return entry

    def _entry_view(self, entry: ListEntry) -> dict[str, Json]:
        calendar = self.calendars.get(entry.calendar_id)
        role = self.role_of(entry.user, calendar) if calendar else "none"
        head = {"kind": "calendar#calendarListEntry", "etag": etag(entry.updated), "id": entry.calendar_id}
        if calendar is None or role == "none" or entry.deleted:
            return {**head, "deleted": True}
        color_id = entry.color_id or "1"
        notifications = [{"type": kind, "method": "email"} for kind in entry.notifications]
        return {
            **calendar_view(calendar),
            **head,
            "accessRole": role,
            "colorId": color_id,
            "backgroundColor": entry.background_color or PALETTES["calendar"].get(color_id),
            "foregroundColor": entry.foreground_color or FOREGROUND,
            "hidden": entry.hidden,
            "selected": entry.selected,
            "defaultReminders": entry.default_reminders,
            **present(
                summaryOverride=entry.summary_override,
                notificationSettings=present(notifications=notifications),
                primary=calendar.primary and calendar.owner == entry.user,
            ),
        }


def calendar_view(calendar: Calendar) -> dict[str, Json]:
    return {
        "kind": "calendar#calendar",
        "etag": etag(calendar.updated),
        "id": calendar.id,
        "summary": calendar.summary or calendar.id,
        "timeZone": calendar.time_zone,
        **present(
            description=calendar.description,
            location=calendar.location,
            dataOwner=not calendar.primary and calendar.owner,
        ),
        "conferenceProperties": {"allowedConferenceSolutionTypes": calendar.conference_types},
    }


def _with_fields(entry: ListEntry, fields: EntryFields) -> ListEntry:
    changes: dict[str, Json] = {name: fields.get(name) for name in ("hidden", "selected") if name in fields}
    if "summaryOverride" in fields:
        changes["summary_override"] = fields["summaryOverride"] or ""
    if "colorId" in fields:
        changes |= {"color_id": read_color("calendar", fields["colorId"]), "background_color": ""}
    if (fields.get("backgroundColor") or fields.get("foregroundColor")) and not fields.get("colorRgbFormat"):
        raise invalid("colorRgbFormat", "it must be true when backgroundColor or foregroundColor is given")
    if "foregroundColor" in fields:
        changes["foreground_color"] = fields["foregroundColor"] or ""
    if "backgroundColor" in fields:
        changes["background_color"] = fields["backgroundColor"] or ""
    if background := fields.get("backgroundColor"):
        changes["color_id"] = nearest_calendar_color(background)
    if "defaultReminders" in fields:
        changes["default_reminders"] = tuple(Reminder(**reminder) for reminder in fields["defaultReminders"] or ())
    if "notificationSettings" in fields:
        listed = (fields["notificationSettings"] or {}).get("notifications", [])
        changes["notifications"] = tuple(dict.fromkeys(notification["type"] for notification in listed))
    return replace(entry, **changes)
