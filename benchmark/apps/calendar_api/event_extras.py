"""The parts of an event's `extras` that tools and the SQL view read. Other parts are only shown."""

from typing import Required

from typing_extensions import TypedDict

from benchmark.simulation import Json

_Texts = dict[str, str | None]


class _Solution(TypedDict, total=False):
    key: _Texts
    name: str
    iconUri: str


class _Request(TypedDict, total=False):
    requestId: str
    conferenceSolutionKey: _Texts
    status: _Texts


class _Conference(TypedDict, total=False):
    conferenceSolution: _Solution
    createRequest: _Request
    entryPoints: list[dict[str, Json]]
    notes: str
    signature: str


class _Place(TypedDict, total=False):
    type: str
    customLocation: _Texts
    officeLocation: _Texts


class _Organizer(TypedDict, total=False):
    email: Required[str]
    displayName: str


class _Absence(TypedDict, total=False):
    autoDeclineMode: str | None
    declineMessage: str


class Extras(TypedDict, total=False):
    conferenceData: _Conference
    workingLocationProperties: _Place
    organizer: _Organizer
    outOfOfficeProperties: _Absence
    focusTimeProperties: _Absence
