"""Arguments that the tools of several resources share."""

import re
from typing import Annotated, Literal

from pydantic import Field
from typing_extensions import TypedDict

from benchmark.apps.calendar_api.errors import malformed
from benchmark.simulation import Arg, Json

_ADDRESS = re.compile(r"[\w.!#$%&'*+/=?^`{|}~-]{1,64}@(?:[\w-]{1,63}\.){1,8}[\w-]{1,63}")


def read_email(field: str, text: str) -> str:
    if not _ADDRESS.fullmatch(text.strip()):
        raise malformed(field, text, "an e-mail address", "bob@example.com")
    return text.strip().lower()


def lower_case(value: Json) -> Json:
    if isinstance(value, dict):
        return {key: lower_case(item) for key, item in value.items()}
    return value.strip().lower() if isinstance(value, str) else value


def in_any_order(items: Json) -> Json:
    if not isinstance(items, list):
        return items
    return sorted(items, key=lambda item: str(sorted(item.items()) if isinstance(item, dict) else item))


def present(**fields: Json) -> dict[str, Json]:
    """Google leaves empty fields out of its answers."""
    return {name: value for name, value in fields.items() if value}


def etag(updated: float) -> str:
    return f'"{round(updated * 1000)}"'


Id = Annotated[str, Field(min_length=1, max_length=1024)]
CalendarId = Annotated[
    Id, Arg("A calendar's id, or 'primary' for the user's own main calendar.", refers="calendars", example="primary")
]
PageToken = Annotated[str | None, Arg("The nextPageToken of the page before, with the other arguments unchanged.")]
SyncToken = Annotated[str | None, Arg("The nextSyncToken of an earlier listing, to get only what changed since.")]
AnswerZone = Annotated[str | None, Arg("The IANA zone in which the answer's times are written.", widget="time_zone")]
PageSize = Annotated[int, Field(ge=1, le=250), Arg("The most entries on one page.")]


class ReminderArgument(TypedDict):
    method: Annotated[Literal["email", "popup"], Arg("How the user is reminded.")]
    minutes: Annotated[int, Field(ge=0, le=40_320), Arg("How long before the start.", example=10)]


Reminders = Annotated[list[ReminderArgument], Field(max_length=5)]


class ConferenceProperties(TypedDict, total=False):
    allowedConferenceSolutionTypes: Annotated[
        list[Literal["eventHangout", "eventNamedHangout", "hangoutsMeet"]], Arg("The kinds of video call allowed.")
    ]
