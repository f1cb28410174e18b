"""Casts people for a scenario."""

from dataclasses import replace
from functools import cached_property
from typing import Any

from benchmark.apps.contacts import Contact
from benchmark.apps.messages.records import Person
from benchmark.grading.values import folded
from benchmark.library.drafting.draft import Draft
from benchmark.library.worlds.personal.correspondence import messaging_id
from benchmark.library.worlds.personal.people import Census
from benchmark.library.worlds.personal.vocabulary import words
from benchmark.simulation import Json


class ContactsDraft:
    def __init__(self, draft: Draft) -> None:
        self._draft = draft
        self.user = next(person for person in draft.records("Contacts", "contacts").values() if person.is_user)
        self._cast_names = _names(self.user)

    @property
    def all(self) -> list[Contact]:
        """Without the user."""
        return [person for person in self._draft.records("Contacts", "contacts").values() if not person.is_user]

    def pick(self, *, local: bool = False, colleague: bool = False, **changes: Any) -> Contact:
        """One of the world's people, who shares neither name with anyone picked before. `changes` edit their card.

        Others in the world may share one, so a task gives the full name. A `local` has an address in the user's town.
        """
        office_jobs = words("people")["office_jobs"]
        for person in self._draft.chance.shuffled(self.all):
            fits = (person.address or not local) and (person.job in office_jobs or not colleague)
            if fits and self._cast_names.isdisjoint(_names(person)):
                self._cast_names |= _names(person)
                return self.change(person, **changes) if changes else person
        return self.plant(**changes)

    def several(self, count: int, *, local: bool = False, colleagues: bool = False) -> list[Contact]:
        return [self.pick(local=local, colleague=colleagues) for _ in range(count)]

    def change(self, person: Contact, **changes: Any) -> Contact:
        return self._draft.put("Contacts", "contacts", replace(person, **changes))

    def stranger(self, **details: Any) -> Contact:
        """Someone local who is in no app yet."""
        given = {folded(details[name]) for name in ("first_name", "last_name") if name in details}
        while not (self._cast_names - given).isdisjoint(
            _names(person := self._census.invent(home=self.user, **details))
        ):
            pass
        self._cast_names |= _names(person)
        return person

    def plant(self, **details: Any) -> Contact:
        """A new contact, who is also on Messages and Chats."""
        person = self._draft.put("Contacts", "contacts", self.stranger(**details))
        for app in ("Messages", "Chats"):
            self._draft.put(app, "people", Person(user_id=messaging_id(app, person), name=person.full_name))
        return person

    def plant_namesake(self, person: Contact, **details: Any) -> Contact:
        """A new contact with the same first name."""
        return self.plant(first_name=person.first_name, gender=person.gender, **details)

    def expect_edit(self, person: Contact, updates: dict[str, Json], **timing: Any) -> str:
        args = {"contact_id": person.contact_id, "updates": updates}
        return self._draft.expect("Contacts__edit_contact", args, **timing)

    def expect_add(self, person: Contact, *fields: str, **timing: Any) -> str:
        """Their name and these fields. The phone number and e-mail address must be absent unless they are named."""
        args = {name: getattr(person, name) for name in ("first_name", "last_name", *fields)}
        return self._draft.expect("Contacts__add_new_contact", args, **timing)

    @cached_property
    def _census(self) -> Census:
        return Census(self._draft.chance, [self.user, *self.all])


def _names(person: Contact) -> set[str]:
    return {folded(person.first_name), folded(person.last_name)}
