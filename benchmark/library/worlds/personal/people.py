"""Invents people, each with a name, a number and an address of their own."""

from collections.abc import Iterable
from dataclasses import replace
from typing import Any

from benchmark.apps.contacts import Contact, Gender, Status
from benchmark.grading.values import folded
from benchmark.library.chance import Chance
from benchmark.library.worlds.personal.vocabulary import words

_GENDERS: tuple[Gender, ...] = ("Female", "Male")


def slug(name: str) -> str:
    return "".join(filter(str.isalnum, folded(name)))


def street_address(chance: Chance) -> str:
    return f"{chance.number(2, 180)} {chance.pick(words('town')['streets'])}"


class Census:
    """Everyone so far. First names and surnames recur, as they do in life, but no full name or number does."""

    def __init__(self, chance: Chance, known: Iterable[Contact] = ()) -> None:
        self.chance = chance
        self._taken = {detail for person in known for detail in (folded(person.full_name), person.phone)}

    def invent(self, *, home: Contact | None = None, ages: Iterable[int] = (22, 66), **details: Any) -> Contact:
        """Someone who lives in the same town as `home`, or else abroad. `details` are fields of their card."""
        chance, people = self.chance, words("people")
        while True:
            origin = chance.pick(people["origins"])
            gender = details.get("gender") or chance.pick(_GENDERS)
            first = details.get("first_name") or chance.pick(origin[gender])
            last = details.get("last_name") or chance.pick(origin["last"])
            # 555-0100 to 555-0199 are set aside for fiction.
            phone = f"+1{chance.pick(people['area_codes'])}55501{chance.number(0, 99):02}"
            name = folded(f"{first} {last}")
            is_named = "first_name" in details and "last_name" in details
            if (is_named or name not in self._taken) and phone not in self._taken:
                break
        mailbox = f"{slug(first)}{chance.pick(['.', '_', ''])}{slug(last)}{phone[-2:] if name in self._taken else ''}"
        self._taken |= {name, phone}
        age = details.get("age") or chance.number(*ages)
        status: Status = "Retired" if age > 66 else "Student" if age < 22 else "Employed"
        city = home.city_living if home else chance.pick(list(origin["cities"]))
        person = Contact(
            first_name=first,
            last_name=last,
            contact_id=chance.id(),
            gender=gender,
            age=age,
            nationality=origin["nationality"],
            city_living=city,
            country=home.country if home else origin["country"],
            status=status,
            job=chance.pick(people["jobs"]) if status == "Employed" else None,
            description=None if home else f"Time zone: {origin['cities'][city]}.",
            phone=phone,
            email=f"{mailbox}@{chance.pick(people['mail_domains'])}",
            address=f"{street_address(chance)}, {city}" if home else None,
        )
        return replace(person, **details)
