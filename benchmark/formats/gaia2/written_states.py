"""Our apps' tables as the states of Gaia2's apps."""

from collections.abc import Callable, Iterable, Mapping
from typing import NamedTuple

from benchmark.apps.cabs import USUAL_SERVICES, Cabs
from benchmark.apps.calendar import Calendar
from benchmark.apps.city import City
from benchmark.apps.contacts import Contact, Contacts, InternalContacts
from benchmark.apps.emails import Emails
from benchmark.apps.files import Files
from benchmark.apps.messages import Chats, Messages
from benchmark.apps.rent_a_flat import RentAFlat
from benchmark.apps.shopping import Shopping
from benchmark.apps.system import SystemApp
from benchmark.apps.user_interface import AgentUserInterface
from benchmark.formats.gaia2.states import State
from benchmark.simulation import App, AppData, plain

_MAILS_A_PAGE = 5
_STAND_IN_NUMBER = "+10000000000"


def _by(key: str, records: Iterable[State]) -> State:
    return {record[key]: record for record in records}


def _named_by(key: str, records: Iterable[State]) -> State:
    """Where Gaia2's record does not repeat its key."""
    return {record.pop(key): record for record in records}


def _contacts(tables: State) -> State:
    return {"contacts": _by("contact_id", tables["contacts"]), **tables["settings"]}


def _emails(tables: State) -> State:
    account = tables.pop("account")
    folders = ({"folder_name": name.upper(), "emails": emails} for name, emails in tables.items())
    return {**account, "view_limit": _MAILS_A_PAGE, "folders": _by("folder_name", folders)}


def _give_the_user_a_number(tables: State) -> None:
    """ARE starts no conversation by phone for a user whose own id has no digit."""
    old = tables["account"]["current_user_id"]
    if tables["account"]["mode"] != "PHONE_NUMBER" or any(map(str.isdigit, old)):
        return
    new = {old: _STAND_IN_NUMBER}
    tables["account"]["current_user_id"] = _STAND_IN_NUMBER
    for person in tables["people"]:
        person["user_id"] = new.get(person["user_id"], person["user_id"])
    for conversation in tables["conversations"]:
        conversation["participant_ids"] = [new.get(member, member) for member in conversation["participant_ids"]]
        for message in conversation["messages"]:
            message["sender_id"] = new.get(message["sender_id"], message["sender_id"])


def _messages(tables: State) -> State:
    _give_the_user_a_number(tables)
    for conversation in tables["conversations"]:
        for message in conversation["messages"]:
            # ARE takes any message that has these keys for a file.
            if message["attachment"] is None and message["attachment_name"] is None:
                del message["attachment"], message["attachment_name"]
    people, account = tables["people"], tables["account"]
    names = {person["user_id"]: person["name"] for person in people}
    names.setdefault(account["current_user_id"], "Me")
    return {
        **account,
        "current_user_name": names[account["current_user_id"]],
        "name_to_id": {name: person["user_id"] for person in people for name in (person["name"], *person["aliases"])},
        "id_to_name": names,
        "conversations": _by("conversation_id", tables["conversations"]),
    }


def _flats(tables: State) -> State:
    flats = _by("apartment_id", tables["apartments"])
    return {"apartments": flats, "saved_apartments": [key for key, flat in flats.items() if flat["saved"]]}


def _shopping(tables: State) -> State:
    return {
        "products": _by("product_id", (p | {"variants": _by("item_id", p["variants"])} for p in tables["products"])),
        "cart": _by("item_id", tables["cart"]),
        "discount_codes": {discount["item_id"]: discount["codes"] for discount in tables["discounts"]},
        "orders": _by("order_id", (o | {"order_items": _by("item_id", o["order_items"])} for o in tables["orders"])),
    }


def _cabs(tables: State) -> State:
    services = tables["services"] or plain(list(USUAL_SERVICES.values()))
    return {
        "ride_history": tables["rides"],
        "quotation_history": tables["quotations"],
        "d_service_config": _named_by("name", services),
    }


def _city(tables: State) -> State:
    limit = tables["quota"]["api_call_limit"]
    return {"api_call_limit": limit, "crime_data": _named_by("zip_code", tables["crime_rates"])}


def _files(tables: State) -> State:
    nodes: dict[str, State] = {"": {"name": "/", "type": "directory", "children": []}}

    def add(path: str, *, is_folder: bool) -> State:
        if path not in nodes:
            folder, _, name = path.rpartition("/")
            nodes[path] = {"name": name, "type": "directory" if is_folder else "file", "children": []}
            add(folder, is_folder=True)["children"].append(nodes[path])
        return nodes[path]

    for file in tables["files"]:
        add(file["path"], is_folder=file["is_folder"])
    return {"files": nodes[""]}


class Gaia2App(NamedTuple):
    class_name: str
    state: Callable[[State], State]


GAIA2_APPS: dict[type[App], Gaia2App] = {
    AgentUserInterface: Gaia2App("AgentUserInterface", dict),
    SystemApp: Gaia2App("SystemApp", dict),
    Files: Gaia2App("SandboxLocalFileSystem", _files),
    Contacts: Gaia2App("Contacts", _contacts),
    InternalContacts: Gaia2App("InternalContacts", _contacts),
    Calendar: Gaia2App("Calendar", lambda tables: {"events": _by("event_id", tables["events"])}),
    Emails: Gaia2App("EmailClientV2", _emails),
    Messages: Gaia2App("MessagingAppV2", _messages),
    Chats: Gaia2App("MessagingAppV2", _messages),
    RentAFlat: Gaia2App("RentAFlat", _flats),
    Shopping: Gaia2App("Shopping", _shopping),
    Cabs: Gaia2App("CabApp", _cabs),
    City: Gaia2App("CityApp", _city),
}


def names_the_user(apps: Mapping[str, AppData]) -> bool:
    """ARE's verifier cannot start without the user among the contacts."""
    contacts = apps["Contacts"].tables.get("contacts", {}) if "Contacts" in apps else {}
    return any(contact.is_user for contact in contacts.values())


def with_a_user(apps: Mapping[str, AppData]) -> Mapping[str, AppData]:
    if names_the_user(apps):
        return apps
    user = Contact(first_name="The", last_name="User", contact_id="the-user", is_user=True)
    return {**apps, "Contacts": apps.get("Contacts", AppData.of(Contacts)).with_records({"contacts": [user]})}


def written_apps(apps: Mapping[str, AppData]) -> list[State]:
    """Without the clock, which ARE adds itself, and without apps that it does not have."""
    return [
        {"name": name, "class_name": theirs.class_name, "app_state": theirs.state(data.to_json())}
        for name, data in apps.items()
        if (theirs := GAIA2_APPS.get(data.app_type)) and data.app_type is not SystemApp
    ]
