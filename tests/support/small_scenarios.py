"""Short ways to write a scenario and its calls, on one small world."""

import benchmark
from benchmark.apps.user_interface import REPLY
from benchmark.scenario import Scenario, WorldDocument

ANA, BO, CY = "+15550101", "+15550102", "+15550103"
TEXT = "Messages__send_message"
GROUP = "Messages__create_group_conversation"
TO_GROUP = "Messages__send_message_to_group_conversation"
INCOMING = "Messages__create_and_add_message"
BOOK = "Calendar__add_calendar_event"
UNBOOK = "Calendar__delete_calendar_event"
CART = "Shopping__add_to_cart"
WAIT = "SystemApp__wait_for_notification"

_PEOPLE = {
    "people": [{"user_id": n, "name": name} for n, name in {"me": "Mia", ANA: "Ana", BO: "Bo", CY: "Cy"}.items()],
    "conversations": [{"conversation_id": "ana", "participant_ids": ["me", ANA]}],
}
_EVENTS = [
    {
        "event_id": key,
        "title": title,
        "start_datetime": f"2026-03-03T{hour}:00:00Z",
        "end_datetime": "2026-03-03T18:00Z",
    }
    for key, title, hour in [("e1", "Dentist", 10), ("e2", "Team lunch", 12)]
]
WORLD = WorldDocument(
    apps={
        "Messages": _PEOPLE,
        "Chats": _PEOPLE,
        "Calendar": {"events": _EVENTS},
        "Contacts": {
            "contacts": [
                {"contact_id": "c0", "first_name": "Mia", "last_name": "Holm", "is_user": True},
                {"contact_id": "c1", "first_name": "Ana", "last_name": "Reis", "age": 30},
            ]
        },
        "Emails": {},
        "Shopping": {"products": [{"product_id": "p", "name": "Tea", "variants": [{"item_id": "tea", "price": 4}]}]},
    },
    pools={
        "Emails": {"inbox": [{"email_id": f"n{n}", "sender": "news@example.org", "subject": "News"} for n in range(9)]},
        "Messages": {
            "conversations": [
                {"conversation_id": "ana", "participant_ids": [CY], "messages": [{"sender_id": CY, "content": "Hi"}]}
            ]
        },
        "Shopping": {"products": [{"product_id": "p", "name": "Mop", "variants": [{"item_id": "tea", "price": 9}]}]},
    },
).build()


def scenario(*reference, **fields):
    document = {"name": "small", "start": "2026-03-02T09:00:00Z", "task": "Do it.", "world": "small", **fields}
    return Scenario.from_json({"reference": list(reference), **document}, lambda name: WORLD)


def write(id, tool, after=(), *, checks=None, window=None, optional=False, delay=1, **args):
    after = [after] if isinstance(after, str) else list(after)
    fields = {"checks": checks or {}, "window": window, "optional": optional, "delay": delay}
    return {"id": id, "tool": tool, "after": after, "args": args, **fields}


def event(id, tool, after=(), delay=0, **args):
    return {"id": id, "tool": tool, "after": after, "delay": delay, "args": args}


def answer(id="reply", after=(), content="Done.", **fields):
    return write(id, REPLY, after, content=content, **fields)


def call(tool, at=None, id=None, **args):
    return {"tool": tool, "at": at, "id": id, "args": args}


def reply(content="Done.", at=None):
    return call(REPLY, at, content=content)


def verdict(scenario, *calls, **options):
    return benchmark.play(scenario, calls, **options).verdict


def outcome(scenario, *calls, **options):
    return verdict(scenario, *calls, **options).outcome
