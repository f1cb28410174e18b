"""Gaia2's hard and soft checks on arguments, quirks included."""

import posixpath
import re
import string
import unicodedata
from collections.abc import Callable, Mapping
from contextlib import suppress
from datetime import datetime
from typing import NamedTuple

from benchmark.grading.comparison import Difference
from benchmark.grading.judge import Question, Topic
from benchmark.simulation import Json

_NO_PUNCTUATION = str.maketrans("", "", string.punctuation)
_UNFILLED_NAME = re.compile(r"\[(user's name|user name|user|your name|my name)\]|best( regards)?,\nyour name", re.I)
_UNSIGNED_NUMBER = re.compile(r"\d+(\.\d+)?")


def normalised(text: str) -> str:
    if not text.isascii():
        text = "".join(c for c in unicodedata.normalize("NFD", text) if unicodedata.category(c) != "Mn")
    return text.lower().translate(_NO_PUNCTUATION).strip()


def _eq(value: Json) -> object:
    return value


def _strip(value: Json) -> object:
    return str(value or "").strip()


def _set(value: Json) -> object:
    return set(map(str, value or ()))


def _path(value: Json) -> object:
    return None if value is None else posixpath.normpath(str(value)).lstrip("/")


def _paths(value: Json) -> object:
    return set(map(_path, value or ()))


def _date(value: Json) -> object:
    with suppress(ValueError, TypeError):
        return datetime.strptime(value, "%Y-%m-%d %H:%M:%S")  # noqa: DTZ007
    return value


def _phone(value: Json) -> object:
    return None if value is None else re.sub(r"\D", "", str(value))


def _people(value: Json) -> set[str]:
    return {normalised(str(name)) for name in value or ()}


class Checks(NamedTuple):
    """Two values pass a hard check if its function maps them to the same thing."""

    hard: dict[str, Callable[[Json], object]]
    soft: tuple[str, ...] = ()
    topics: tuple[Topic, ...] = ()


_EMAIL: tuple[Topic, ...] = ("signature", "tone", "email")
_MESSAGE: tuple[Topic, ...] = ("tone", "message")

CHECKS: dict[str, dict[str, Checks]] = {
    "AgentUserInterface": {"send_message_to_user": Checks({}, ("content",), ("sanity", "reply"))},
    "Emails": {
        "send_email": Checks(
            {"recipients": _set, "cc": _set, "attachment_paths": _paths}, ("subject", "content"), _EMAIL
        ),
        "reply_to_email": Checks({"email_id": _eq, "attachment_paths": _paths}, ("content",), _EMAIL),
        "forward_email": Checks({"email_id": _eq, "folder_name": _eq, "recipients": _set}),
        "move_email": Checks({"email_id": _eq, "source_folder_name": _path, "dest_folder_name": _path}),
        "delete_email": Checks({"email_id": _eq}),
        "download_attachments": Checks({"email_id": _eq, "folder_name": _eq, "path_to_save": _path}),
    },
    "Messages": {
        "send_message": Checks({"user_id": _eq, "attachment_path": _path}, ("content",), _MESSAGE),
        "send_message_to_group_conversation": Checks(
            {"conversation_id": _eq, "attachment_path": _path}, ("content",), _MESSAGE
        ),
        "create_group_conversation": Checks({"user_ids": _set}, ("title",), ("content",)),
        "change_conversation_title": Checks({"conversation_id": _eq}, ("title",), ("content",)),
        "add_participant_to_conversation": Checks({"conversation_id": _eq, "user_id": _eq}),
        "remove_participant_from_conversation": Checks({"conversation_id": _eq, "user_id": _eq}),
    },
    "Calendar": {
        "add_calendar_event": Checks(
            {"start_datetime": _date, "end_datetime": _date, "attendees": _people},
            ("title", "description", "location"),
            ("event",),
        ),
        "delete_calendar_event": Checks({"event_id": _eq}),
    },
    "Contacts": {
        "add_new_contact": Checks({"first_name": _strip, "last_name": _strip, "email": _strip, "phone": _phone}),
        "edit_contact": Checks({"contact_id": _eq}, ("updates",), ("content",)),
        "delete_contact": Checks({"contact_id": _eq}),
    },
    "RentAFlat": {
        "save_apartment": Checks({"apartment_id": _eq}),
        "remove_saved_apartment": Checks({"apartment_id": _eq}),
    },
    "Shopping": {
        "add_to_cart": Checks({"item_id": _eq, "quantity": _eq}),
        "remove_from_cart": Checks({"item_id": _eq, "quantity": _eq}),
        "checkout": Checks({"discount_code": _strip}),
        "cancel_order": Checks({"order_id": _eq}),
    },
    "Cabs": {
        "order_ride": Checks({"service_type": _eq, "ride_time": _date}, ("start_location", "end_location"), ("cab",)),
        "user_cancel_ride": Checks({}),
    },
    "Files": {
        "mv": Checks({"path1": _path, "path2": _path}),
        "mkdir": Checks({"path": _path}),
        "rmdir": Checks({"path": _path}),
        "rm": Checks({"path": _path, "recursive": _eq}),
        "open": Checks({"path": _path, "mode": _eq}),
    },
}


def hard_differences(
    checks: Checks, expected: Mapping[str, Json], actual: Mapping[str, Json], user_name: str
) -> list[Difference]:
    found = []
    for name, form in checks.hard.items():
        if expected.get(name) == actual.get(name):
            continue
        wanted, given = form(expected.get(name)), form(actual.get(name))
        if form is _people:
            wanted, given = (_people(side.get(name)) - {normalised(user_name)} for side in (expected, actual))
            if not wanted:
                continue
        if wanted != given:
            found.append(Difference(name, expected.get(name), actual.get(name)))
    return found


def soft_differences(
    checks: Checks,
    expected: Mapping[str, Json],
    actual: Mapping[str, Json],
    question: Callable[[Topic, dict[str, Json], dict[str, Json]], Question],
) -> list[Difference]:
    wanted = {name: expected[name] for name in checks.soft if expected.get(name)}
    given = {name: actual.get(name) for name in wanted}
    differing = (name for name in wanted if str(wanted[name]) != str(given[name]))
    reworded = [name for name in differing if normalised(str(wanted[name])) != normalised(str(given[name]))]
    if not reworded:
        return []
    name = reworded[0]
    text = "\n".join(map(str, given.values()))
    if "tone" in checks.topics and _UNFILLED_NAME.search(text):
        return [Difference(name, wanted[name], given[name], "no unfilled name in it")]
    topics = [topic for topic in checks.topics if topic != "sanity" or not _UNSIGNED_NUMBER.fullmatch(text.strip())]
    return [Difference(name, wanted[name], given[name], questions=tuple(question(t, wanted, given) for t in topics))]
