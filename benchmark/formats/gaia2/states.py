"""The state of each of Gaia2's apps, as the tables of ours."""

from collections.abc import Callable, Iterable
from dataclasses import fields
from functools import cache

from benchmark.apps.cabs import Cabs, Delay, Ride, Service
from benchmark.apps.calendar import Calendar, CalendarEvent
from benchmark.apps.city import City, CrimeRate
from benchmark.apps.contacts import Contact, Contacts, InternalContacts
from benchmark.apps.emails import Email, Emails
from benchmark.apps.messages import Chats, Conversation, Message, Messages
from benchmark.apps.messages.records import Account
from benchmark.apps.rent_a_flat import Apartment, RentAFlat
from benchmark.apps.shopping import Line, Order, Product, Shopping, Variant
from benchmark.apps.system import SystemApp
from benchmark.apps.user_interface import AgentUserInterface, InterfaceMessage
from benchmark.simulation import App, InputError, Json

State = dict[str, Json]


@cache
def _field_names(record_type: type) -> frozenset[str]:
    return frozenset(field.name for field in fields(record_type))


def _record(record_type: type, given: State, **own: Json) -> State:
    """Only the fields that our record has. What is null takes the record's default."""
    names = _field_names(record_type)
    if not given.keys() <= names or None in given.values():
        given = {name: value for name, value in given.items() if value is not None and name in names}
    return given | own if own else given


def _are_objects(items: Iterable[Json]) -> bool:
    return {dict}.issuperset(map(type, items))


def mapping(state: State, key: str) -> State:
    found = state.get(key) or {}
    if not isinstance(found, dict):
        raise InputError(((key,), "this should be an object"))
    return found


def listed(state: State, key: str) -> list[State]:
    found = state.get(key) or []
    if not isinstance(found, list) or not _are_objects(found):
        raise InputError(((key,), "this should be a list of objects"))
    return found


def _keyed(state: State, key: str) -> Iterable[tuple[str, State]]:
    found = mapping(state, key)
    if not _are_objects(found.values()):
        raise InputError(((key,), "this should be an object of objects, by id"))
    return found.items()


def _table(state: State, key: str, record_type: type, id_field: str) -> list[State]:
    return [
        _record(record_type, given if given.get(id_field) == record_id else given | {id_field: record_id})
        for record_id, given in _keyed(state, key)
    ]


def _with_ids(record_type: type, records: list[State], id_field: str) -> list[State]:
    """Gaia2 keeps these in lists, where an id may be missing or repeated. Each record stays, under an id of its own."""
    found: dict[str, State] = {}
    for position, given in enumerate(records):
        record_id = str(given.get(id_field) or position)
        while record_id in found:
            record_id += f"-{position}"
        found[record_id] = _record(record_type, given, **{id_field: record_id})
    return list(found.values())


def _given(state: State, *names: str) -> State:
    return {name: state[name] for name in names if state.get(name) is not None}


def _user_interface(state: State) -> State:
    return {"messages": _with_ids(InterfaceMessage, listed(state, "messages"), "id")}


def _contacts(state: State) -> State:
    return {"contacts": _table(state, "contacts", Contact, "contact_id"), "settings": _given(state, "view_limit")}


def _calendar(state: State) -> State:
    return {"events": _table(state, "events", CalendarEvent, "event_id")}


def _emails(state: State) -> State:
    folders = {
        name.lower(): _with_ids(Email, listed(folder, "emails"), "email_id")
        for name, folder in _keyed(state, "folders")
    }
    return {**folders, "account": _given(state, "user_email")}


def _messages(state: State) -> State:
    conversations = [
        _record(
            Conversation, given, conversation_id=key, messages=[_record(Message, m) for m in listed(given, "messages")]
        )
        for key, given in _keyed(state, "conversations")
    ]
    return {"people": _people(state), "conversations": conversations, "account": _record(Account, state)}


def _people(state: State) -> list[State]:
    """Gaia2's two maps, which can disagree, as one table. Of two people with one name, the later is found by it."""
    ids, names = mapping(state, "name_to_id"), mapping(state, "id_to_name")
    people = {key: {"user_id": key, "name": name, "aliases": []} for key, name in names.items()}
    for name, key in ids.items():
        person = people.pop(str(key), {"user_id": key, "name": name, "aliases": []})
        if person["name"] != name:
            person["aliases"].append(name)
        people[str(key)] = person
    return list(people.values())


def _flats(state: State) -> State:
    saved = state.get("saved_apartments") or []
    if not isinstance(saved, list):
        raise InputError((("saved_apartments",), "this should be a list of ids"))
    saved_ids = set(map(str, saved))
    flats = _table(state, "apartments", Apartment, "apartment_id")
    return {"apartments": [flat | {"saved": flat["apartment_id"] in saved_ids} for flat in flats]}


def _shopping(state: State) -> State:
    return {
        "products": [
            _record(Product, given, product_id=key, variants=_table(given, "variants", Variant, "item_id"))
            for key, given in _keyed(state, "products")
        ],
        "discounts": [{"item_id": key, "codes": codes} for key, codes in _keyed(state, "discount_codes")],
        "cart": _table(state, "cart", Line, "item_id"),
        "orders": [
            _record(Order, given, order_id=key, order_items=_table(given, "order_items", Line, "item_id"))
            for key, given in _keyed(state, "orders")
        ],
    }


def _cabs(state: State) -> State:
    def rides(key: str) -> list[State]:
        return [
            ride | {"delay_history": [_record(Delay, delay) for delay in listed(ride, "delay_history")]}
            for ride in _with_ids(Ride, listed(state, key), "ride_id")
        ]

    services = _table(state, "d_service_config", Service, "name")
    return {"rides": rides("ride_history"), "quotations": rides("quotation_history"), "services": services}


def _city(state: State) -> State:
    return {"crime_rates": _table(state, "crime_data", CrimeRate, "zip_code"), "quota": _given(state, "api_call_limit")}


TABLES_OF: dict[type[App], Callable[[State], State]] = {
    AgentUserInterface: _user_interface,
    SystemApp: lambda state: {},
    Contacts: _contacts,
    InternalContacts: _contacts,
    Calendar: _calendar,
    Emails: _emails,
    Messages: _messages,
    Chats: _messages,
    RentAFlat: _flats,
    Shopping: _shopping,
    Cabs: _cabs,
    City: _city,
}
"""Files is apart, because its contents come from outside the document."""
