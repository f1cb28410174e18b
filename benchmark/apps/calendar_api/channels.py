"""Watch channels. Their messages go to the agent as notifications, never over a network."""

import re
from collections.abc import Collection
from typing import Annotated, Literal, NotRequired, Unpack, get_args

from pydantic import Field
from typing_extensions import TypedDict

from benchmark.apps.calendar_api.access import RANK, Access, endpoint
from benchmark.apps.calendar_api.arguments import CalendarId
from benchmark.apps.calendar_api.errors import invalid, malformed
from benchmark.apps.calendar_api.records import Calendar, Channel, EventType, Role, Watched
from benchmark.apps.calendar_api.times import DAY
from benchmark.simulation import Arg, Json

EventTypes = Annotated[str | None, Arg("Only these event types, separated by commas, such as default,focusTime.")]

_LEAST_ROLE: dict[Watched, Role] = {"events": "reader", "acl": "writer"}
_SUBJECTS: dict[Watched, str] = {
    "events": "the events of the calendar {calendar}",
    "acl": "the sharing rules of the calendar {calendar}",
    "calendarList": "the calendar list",
    "settings": "the settings",
}


class ChannelParameters(TypedDict, total=False):
    ttl: Annotated[str, Arg("Seconds until the channel expires; a week if omitted.")]


class Watch(TypedDict):
    id: Annotated[
        str,
        Field(min_length=1, max_length=64),
        Arg("A name of your choice that no other channel has.", compare="ignored", example="my-channel"),
    ]
    type: Annotated[Literal["web_hook", "webhook"], Arg("How messages are delivered.", compare="ignored")]
    address: Annotated[
        str,
        Field(max_length=2000),
        Arg("An HTTPS address for the messages.", incidental=True, example="https://example.com/hook"),
    ]
    token: NotRequired[Annotated[str, Field(max_length=256), Arg("Text repeated in each message.", incidental=True)]]
    params: NotRequired[Annotated[ChannelParameters, Arg("Options of the channel.", incidental=True)]]


class Channels(Access):
    @endpoint("events.watch", "write", sentence="watches the events of {calendarId}")
    def watch_events(self, calendarId: CalendarId, eventTypes: EventTypes = None, **watch: Unpack[Watch]) -> Json:
        """Get a notification whenever an event on a calendar is added, changed or deleted."""
        calendar, _ = self.open_calendar(calendarId, _LEAST_ROLE["events"])
        return self._open_channel("events", watch, calendar.id, read_event_types(eventTypes))

    @endpoint("acl.watch", "write", sentence="watches the sharing rules of {calendarId}")
    def watch_acl(self, calendarId: CalendarId, **watch: Unpack[Watch]) -> Json:
        """Get a notification whenever a calendar's sharing rules change."""
        return self._open_channel("acl", watch, self.open_calendar(calendarId, _LEAST_ROLE["acl"])[0].id)

    @endpoint("calendarList.watch", "write", sentence="watches the calendar list")
    def watch_calendar_list(self, **watch: Unpack[Watch]) -> Json:
        """Get a notification whenever the user's calendar list changes."""
        return self._open_channel("calendarList", watch)

    @endpoint("settings.watch", "write", sentence="watches the settings")
    def watch_settings(self, **watch: Unpack[Watch]) -> Json:
        """Get a notification whenever the user's settings change."""
        return self._open_channel("settings", watch)

    def calendar_changed(self, resource: Watched, calendar: Calendar, event_type: str = "") -> None:
        for channel in self._live(resource):
            wanted = channel.calendar_id == calendar.id and event_type in (channel.event_types or [event_type])
            if wanted and RANK[self.role_of(channel.user, calendar)] >= RANK[_LEAST_ROLE[resource]]:
                self._deliver(channel)

    def account_changed(self, resource: Watched, emails: Collection[str]) -> None:
        for channel in self._live(resource):
            if channel.user in emails:
                self._deliver(channel)

    def _live(self, resource: Watched) -> list[Channel]:
        return [c for c in self.channels.values() if c.resource == resource and c.expires > self.now]

    def _deliver(self, channel: Channel) -> None:
        """As with Google, a message says that something changed and not what."""
        token = f" (token {channel.token})" if channel.token else ""
        subject = _SUBJECTS[channel.resource].format(calendar=channel.calendar_id)
        text = f"Watch channel {channel.id}{token}: {subject} changed."
        if text not in self.context.notifications:
            self.notify(text)

    def _open_channel(
        self, resource: Watched, watch: Watch, calendar_id: str = "", event_types: tuple[str, ...] = ()
    ) -> Json:
        if not re.fullmatch(r"https://[^\s/]\S*", watch["address"], re.IGNORECASE):
            raise malformed("address", watch["address"], "an HTTPS address", "https://example.com/hook")
        ttl = watch.get("params", {}).get("ttl", str(7 * DAY))
        if not re.fullmatch(r"[1-9][0-9]{0,8}", ttl):
            raise malformed("params.ttl", ttl, "a positive number of seconds, as text", "3600")
        if (taken := self.channels.get(watch["id"])) and taken.expires > self.now:
            raise invalid("id", "another channel has this id", "channelIdNotUnique")
        channel = Channel(
            id=watch["id"],
            user=self.user.email,
            resource=resource,
            calendar_id=calendar_id,
            event_types=event_types,
            address=watch["address"],
            token=watch.get("token", ""),
            expires=self.now + int(ttl),
        )
        self.channels.put(channel)
        path = f"calendars/{calendar_id}/{resource}" if calendar_id else f"users/me/{resource}"
        return {
            "kind": "api#channel",
            "id": channel.id,
            "resourceId": path.replace("/", "-"),
            "resourceUri": f"https://www.googleapis.com/calendar/v3/{path}",
            "expiration": str(round(channel.expires * 1000)),
            **({"token": channel.token} if channel.token else {}),
        }


def read_event_types(text: str | None) -> tuple[str, ...]:
    names = tuple(name.strip() for name in text.split(",")) if text else ()
    if not set(names) <= set(get_args(EventType)):
        raise invalid("eventTypes", f"the types are {', '.join(get_args(EventType))}")
    return names
