"""What noise may bring into a world: mail, chat, flats and products that no task is about."""

from itertools import product as combinations

from benchmark.apps.emails import Emails
from benchmark.apps.emails.records import Email
from benchmark.apps.messages import Chats, Messages
from benchmark.apps.messages.records import Conversation, Message, Person
from benchmark.apps.rent_a_flat import RentAFlat
from benchmark.apps.shopping import Shopping
from benchmark.library.chance import Chance
from benchmark.library.worlds.personal.market import new_flat, new_product
from benchmark.library.worlds.personal.vocabulary import words
from benchmark.simulation import AppData

_EACH = 40


def noise_pools(chance: Chance) -> dict[str, AppData]:
    noise = words("noise")
    emails = [
        Email(
            email_id=chance.id(),
            sender=chance.pick(noise["senders"]),
            subject=chance.vary(noise["subject"]),
            content=chance.vary(noise["text"]),
        )
        for _ in range(_EACH)
    ]
    areas = [(district, str(79_001 + number)) for number, district in enumerate(noise["districts"])]
    flats = [new_flat(chance, name, *chance.pick(areas)) for name in _names(chance, "buildings", "building_kinds")]
    products = [new_product(chance, name, 4, 60, "range") for name in _names(chance, "brands", "goods")]
    # The UK sets 07700 900000 to 900999 aside for fiction, and no contact has such a number.
    numbers = [f"+447700900{number:03}" for number in chance.numbers(12, 0, 999)]
    return {
        "Emails": AppData.of(Emails, inbox=emails),
        "Messages": _chatter(chance, Messages, numbers),
        "Chats": _chatter(chance, Chats, [f"u{chance.id()[:10]}" for _ in numbers]),
        "RentAFlat": AppData.of(RentAFlat, apartments=flats),
        "Shopping": AppData.of(Shopping, products=products),
    }


def _names(chance: Chance, first: str, second: str) -> list[str]:
    noise = words("noise")
    return [" ".join(parts) for parts in chance.sample(list(combinations(noise[first], noise[second])), _EACH)]


def _chatter(chance: Chance, app_type: type[Messages], ids: list[str]) -> AppData:
    noise = words("noise")
    names = _names(chance, "first_names", "last_names")
    conversations = []
    for title in noise["groups"]:
        members = chance.sample(ids, 3)
        messages = tuple(Message(sender_id=chance.pick(members), content=chance.vary(line)) for line in noise["lines"])
        conversations.append(
            Conversation(conversation_id=chance.id(), participant_ids=tuple(members), title=title, messages=messages)
        )
    people = [Person(user_id=user_id, name=name) for user_id, name in zip(ids, names, strict=False)]
    return AppData.of(app_type, people=people, conversations=conversations)
