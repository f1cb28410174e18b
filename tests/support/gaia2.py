"""Gaia2-shaped documents with generated filler. At scale 1 one has 12 apps and 2.2 MB, like an official scenario."""

import json
from random import Random

START = 1728975600.0
OWN_EMAIL, OWN_PHONE = "me@example.com", "+12037654321"
PHONES = ["+15550000001", "+15550000002", "+15550000003"]
WORDS = [
    *("plan", "lunch", "report", "garden", "invoice", "travel", "review", "market", "music"),
    *("budget", "river", "coffee", "project", "museum", "ticket", "weekend", "family", "notes"),
]
SAY = "AgentUserInterface__send_message_to_agent"
REPLY = "AgentUserInterface__send_message_to_user"
TO_GROUP = "Messages__send_message_to_group_conversation"


class Universe:
    """Each method draws from one stream, so the order of calls decides the filler."""

    def __init__(self, scale, seed):
        self.scale, self.random = scale, Random(seed)
        self.people = [self.person(number) for number in range(max(6, self.count(200)))]

    def count(self, full_size):
        return max(3, int(full_size * self.scale))

    def text(self, words):
        return " ".join(self.random.choices(WORDS, k=words))

    def person(self, number):
        return {
            "first_name": f"First{number}",
            "last_name": f"Last{number}",
            "contact_id": f"c{number}",
            "is_user": number == 0,
            "gender": "Unknown",
            "age": 20 + number % 50,
            "nationality": "X",
            "city_living": "Town",
            "country": "X",
            "status": "Employed",
            "job": self.text(2),
            "description": self.text(25),
            "phone": f"+1555{number:07d}" if number else OWN_PHONE,
            "email": f"p{number}@example.com" if number else OWN_EMAIL,
            "address": f"{number} Main St",
        }

    def contacts(self):
        return {"contacts": {person["contact_id"]: person for person in self.people}, "view_limit": 10}

    def files(self, count):
        def node(name, children=None):
            kind = "file" if children is None else "directory"
            return {"name": name, "type": kind, "real_path": None, "children": children or []}

        documents = node("Documents", [node(f"f{number}.txt") for number in range(count)])
        return {"files": node("/", [documents, node("Downloads", [])])}

    def calendar(self, count):
        events = (
            {
                "event_id": f"e{number}",
                "title": self.text(3),
                "start_datetime": START + 7200 * number,
                "end_datetime": START + 7200 * number + 3600,
                "tag": WORDS[number % 6],
                "description": self.text(20),
                "location": "Town",
                "attendees": [full_name(self.people[1])],
            }
            for number in range(count)
        )
        return {"events": by("event_id", events)}

    def emails(self, count):
        def email(folder, number):
            return {
                "sender": f"p{1 + number % 5}@example.com",
                "recipients": [OWN_EMAIL],
                "subject": self.text(4),
                "content": self.text(110),
                "email_id": f"{folder}{number}",
                "parent_id": None,
                "cc": [],
                "attachments": {},
                "timestamp": START - 1000 * (number + 1),
                "is_read": False,
            }

        sizes = {"INBOX": count, "SENT": count // 3, "DRAFT": 0, "TRASH": 0}
        folders = (
            {"folder_name": name, "emails": [email(name, n) for n in range(size)]} for name, size in sizes.items()
        )
        return {"user_email": OWN_EMAIL, "view_limit": 5, "folders": by("folder_name", folders)}

    def messages(self, mode, count):
        def id_of(person):
            return person["phone"] if mode == "PHONE_NUMBER" else f"u{person['contact_id']}"

        def conversation(number):
            other = self.people[1 + number % (len(self.people) - 1)]
            members = [id_of(self.people[0]), id_of(other)]
            return {
                "participant_ids": members,
                "title": full_name(other),
                "conversation_id": f"conv{number}",
                "last_updated": START - 9999 - number,
                "messages": [
                    {
                        "sender_id": members[turn % 2],
                        "message_id": f"{self.random.getrandbits(128):032x}",
                        "timestamp": START - 99999 + turn,
                        "content": self.text(30),
                    }
                    for turn in range(10)
                ],
            }

        return {
            "conversations": by("conversation_id", map(conversation, range(count))),
            "messages_view_limit": 10,
            "conversation_view_limit": 5,
            "mode": mode,
            "name_to_id": {full_name(person): id_of(person) for person in self.people},
            "id_to_name": {id_of(person): full_name(person) for person in self.people},
            "current_user_id": id_of(self.people[0]),
            "current_user_name": full_name(self.people[0]),
        }

    def flats(self, count):
        flats = (
            {
                "name": self.text(3),
                "location": "Town",
                "zip_code": str(10000 + number % 20),
                "price": 900.0 + number,
                "bedrooms": 1 + number % 4,
                "bathrooms": 1,
                "property_type": "Apartment",
                "square_footage": 500 + number,
                "furnished_status": "Furnished",
                "floor_level": "Ground",
                "pet_policy": "No pets",
                "lease_term": "1 year",
                "apartment_id": f"a{number}",
                "amenities": ["Gym"],
                "saved": False,
            }
            for number in range(count)
        )
        return {"saved_apartments": [], "apartments": by("apartment_id", flats)}

    def shop(self, count):
        def variant(product, number):
            options = {"Colour": self.text(1), "Size": self.text(1), "Material": self.text(2)}
            return {"price": 5.0 + number, "available": True, "item_id": f"i{product}_{number}", "options": options}

        products = (
            {
                "name": f"{self.text(5)} {product}",
                "product_id": f"p{product}",
                "variants": by("item_id", (variant(product, number) for number in range(4))),
            }
            for product in range(count)
        )
        codes = {"i0_0": {"TEN": 10}}
        return {"cart": {}, "orders": {}, "discount_codes": codes, "products": by("product_id", products)}

    def city(self):
        rates = {str(10000 + number): {"violent_crime": number, "property_crime": 2 * number} for number in range(20)}
        return {"api_call_limit": 100, "crime_data": rates}

    def cabs(self):
        services = {
            name: {"nb_seats": seats, "price_per_km": price, "base_delay_min": delay, "max_distance_km": 25}
            for name, seats, price, delay in [("Default", 4, 1.0, 5), ("Premium", 4, 2.0, 3), ("Van", 6, 1.5, 7)]
        }
        return {"ride_history": [], "quotation_history": [], "d_service_config": services}


def full_name(person):
    return f"{person['first_name']} {person['last_name']}"


def by(key, records):
    return {record[key]: record for record in records}


def app(name, class_name, state):
    return {"name": name, "class_name": class_name, "app_state": state}


def document(scenario_id, tag, events, scale=1.0, seed=0):
    """Documents with the same scale and seed have the same world."""
    universe = Universe(scale, seed)
    count = universe.count
    apps = [
        app("AgentUserInterface", "AgentUserInterface", {"messages": []}),
        app("Files", "SandboxLocalFileSystem", universe.files(count(300))),
        app("Contacts", "Contacts", universe.contacts()),
        app("InternalContacts", "InternalContacts", universe.contacts()),
        app("Calendar", "Calendar", universe.calendar(count(200))),
        app("Emails", "EmailClientV2", universe.emails(count(240))),
        app("Messages", "MessagingAppV2", universe.messages("PHONE_NUMBER", count(130))),
        app("Chats", "MessagingAppV2", universe.messages("NAME", count(130))),
        app("RentAFlat", "RentAFlat", universe.flats(count(200))),
        app("City", "CityApp", universe.city()),
        app("Cabs", "CabApp", universe.cabs()),
        app("Shopping", "Shopping", universe.shop(count(700))),
    ]
    conversations = universe.messages("PHONE_NUMBER", count(10))["conversations"]
    pools = [
        app("Messages", "MessagingAppV2", {"conversations": conversations}),
        app("Emails", "EmailClientV2", universe.emails(count(30))),
        app("RentAFlat", "RentAFlat", universe.flats(count(30))),
        app("Shopping", "Shopping", universe.shop(count(30))),
    ]
    definition = {"scenario_id": scenario_id, "duration": None, "start_time": START, "hints": []}
    return {
        "metadata": {"definition": {**definition, "tags": ["Universe", tag]}},
        "apps": apps,
        "events": events,
        "version": "are_simulation_v1",
        "augmentation": {"apps": pools, "tool_names_mapping": {}, "tool_descriptions_mapping": {}},
    }


def event(kind, event_id, after, tool, /, delay=1.0, comparator=None, **args):
    app_name, function = tool.split("__")
    encoded = [
        {
            "name": name,
            "value": json.dumps(value) if isinstance(value, list | dict) else str(value),
            "value_type": type(value).__name__,
        }
        for name, value in args.items()
    ]
    return {
        "class_name": "OracleEvent" if kind == "AGENT" else "Event",
        "event_type": kind,
        "event_time": None,
        "event_id": event_id,
        "dependencies": list(after),
        "event_relative_time": delay,
        "action": {"action_id": "", "app": app_name, "function": function, "operation_type": None, "args": encoded},
        **({"event_time_comparator": comparator} if comparator else {}),
    }


def user(text, event_id="u", after=(), delay=0.0):
    return event("USER", event_id, after, SAY, delay, content=text)


def oracle(event_id, after, tool, /, **args):
    return event("AGENT", event_id, after, tool, **args)


def reply(event_id, after, text="Done."):
    return oracle(event_id, after, REPLY, content=text)


def incoming(event_id, after, conversation_id, sender_id, content, delay=1.0):
    args = {"conversation_id": conversation_id, "sender_id": sender_id, "content": content}
    return event("ENV", event_id, after, "Messages__create_and_add_message", delay, **args)


def booking(title, start, end, *guests):
    times = {"start_datetime": f"2024-10-16 {start}:00", "end_datetime": f"2024-10-16 {end}:00"}
    return {"title": title, **times, "attendees": [f"First{guest} Last{guest}" for guest in guests]}


_MAIL = {"subject": "Plan", "content": "See the file.", "attachment_paths": ["Documents/f1.txt"]}
_RIDE = {"start_location": "Home", "end_location": "Station", "service_type": "Default"}

SCENARIOS = {
    "execution": (
        "Execution",
        [
            user("Do the listed chores."),
            oracle("o1", ["u"], "Emails__send_email", recipients=["p1@example.com"], **_MAIL),
            oracle("o2", ["u"], "Calendar__add_calendar_event", **booking("Lunch", "12:00", "13:00", 1)),
            oracle("o3", ["u"], "RentAFlat__save_apartment", apartment_id="a1"),
            oracle("o4", ["u"], "Shopping__add_to_cart", item_id="i0_0", quantity=2),
            oracle("o5", ["o4"], "Shopping__checkout", discount_code="TEN"),
            oracle("o6", ["u"], "Contacts__edit_contact", contact_id="c2", updates={"age": 41}),
            oracle("o7", ["u"], "Cabs__order_ride", **_RIDE, ride_time="2024-10-16 11:00:00"),
            reply("r", ["o1", "o2", "o3", "o5", "o6", "o7"]),
        ],
    ),
    "search": ("Search", [user("How old is First2 Last2?"), reply("r", ["u"], "22")]),
    "adaptability": (
        "Adaptability",
        [
            user("Start a group for the tasting and tell me. If they ask for a guest, add the guest."),
            oracle("o1", ["u"], "Messages__create_group_conversation", user_ids=PHONES[:2]),
            oracle("o2", ["o1"], TO_GROUP, conversation_id="{{o1}}", content="See you tomorrow."),
            reply("r", ["o2"]),
            incoming("n1", ["r"], "{{o1}}", PHONES[1], "Can First3 come?"),
            incoming("n2", ["r"], "{{o1}}", PHONES[0], "See you!"),
            oracle("o3", ["n1"], "Calendar__delete_calendar_event", event_id="e1"),
            oracle("o4", ["n1"], "Calendar__add_calendar_event", **booking("Tasting", "19:00", "21:00", 1, 2, 3)),
            oracle("o5", ["n1"], TO_GROUP, conversation_id="{{o1}}", content="Of course."),
            oracle(
                "o6", ["o5"], "Messages__add_participant_to_conversation", conversation_id="{{o1}}", user_id=PHONES[2]
            ),
            oracle("o7", ["o6"], TO_GROUP, conversation_id="{{o1}}", content="Welcome, First3."),
        ],
    ),
    "time_wait300": (
        "Time",
        [
            user("In five minutes, text First1 that time is up."),
            oracle("o1", ["u"], "Messages__send_message", delay=300.0, user_id=PHONES[0], content="Time is up."),
            reply("r", ["o1"]),
        ],
    ),
    "idle300": (
        "Adaptability",
        [
            user("Say OK. When First1 writes, save flat a1."),
            reply("r", ["u"], "OK"),
            incoming("n1", ["r"], "conv0", PHONES[0], "Now.", delay=300.0),
            oracle("o1", ["n1"], "RentAFlat__save_apartment", apartment_id="a1"),
            reply("r2", ["o1"]),
        ],
    ),
}


def sample(name, scale=1.0, seed=0):
    """One of SCENARIOS as a whole document."""
    tag, events = SCENARIOS[name]
    return document(f"synthetic_{name}", tag, json.loads(json.dumps(events)), scale, seed)
