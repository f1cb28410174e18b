"""Messages or Chats in a draft."""

from collections.abc import Iterable
from dataclasses import replace
from datetime import datetime
from operator import attrgetter
from typing import Any

from benchmark.apps.contacts import Contact
from benchmark.apps.messages.records import Conversation, Message
from benchmark.library.drafting.draft import Draft
from benchmark.library.drafting.wording import Checked, titled
from benchmark.library.worlds.personal.correspondence import messaging_id

Group = Conversation | str
"""A conversation, or the placeholder of its id."""


class MessagingDraft:
    """Every contact is on both apps, so a task has to name the `app` that it means. Planted text is varied."""

    def __init__(self, draft: Draft, app: str, user: Contact) -> None:
        self._draft, self.app, self._user = draft, app, user

    def id_of(self, person: Contact) -> str:
        return messaging_id(self.app, person)

    def conversation_with(self, person: Contact) -> Conversation:
        """The user's own with this person, which is planted if they have none."""
        members = {self.id_of(self._user), self.id_of(person)}
        known = self._draft.records(self.app, "conversations").values()
        found = next((conversation for conversation in known if set(conversation.participant_ids) == members), None)
        return found or self.plant_group(person.full_name, [person])

    def plant_group(self, title: str, others: Iterable[Contact]) -> Conversation:
        members = tuple(map(self.id_of, [self._user, *others]))
        group = Conversation(conversation_id=self._draft.chance.id(), participant_ids=members, title=title)
        return self._draft.put(self.app, "conversations", group)

    def plant(self, sender: Contact, text: str, at: datetime, *, to: Conversation | Contact | None = None) -> Message:
        """A message to the user; or one `to` a group, or from the user `to` a person."""
        chance = self._draft.chance
        key = (to if isinstance(to, Conversation) else self.conversation_with(to or sender)).conversation_id
        conversation = self._draft.records(self.app, "conversations")[key]
        message = Message(
            sender_id=self.id_of(sender), message_id=chance.id(), timestamp=at.timestamp(), content=chance.vary(text)
        )
        messages = tuple(sorted([*conversation.messages, message], key=attrgetter("timestamp")))
        longer = replace(conversation, messages=messages, last_updated=messages[-1].timestamp)
        self._draft.put(self.app, "conversations", longer)
        return message

    def arrives(self, sender: Contact, text: str, *, to: Group | None = None, **timing: Any) -> str:
        args = {
            "conversation_id": _id(to or self.conversation_with(sender)),
            "sender_id": self.id_of(sender),
            "content": self._draft.chance.vary(text),
        }
        return self._draft.event(f"{self.app}__create_and_add_message", args, **timing)

    def expect_send(self, person: Contact, content: Checked, *, attachment: str | None = None, **timing: Any) -> str:
        args = {"user_id": self.id_of(person), "content": content, "attachment_path": attachment}
        return self._draft.expect(f"{self.app}__send_message", args, **timing)

    def expect_post(self, group: Group, content: Checked, *, attachment: str | None = None, **timing: Any) -> str:
        args = {"conversation_id": _id(group), "content": content, "attachment_path": attachment}
        return self._draft.expect(f"{self.app}__send_message_to_group_conversation", args, **timing)

    def expect_group(self, title: str, others: Iterable[Contact], **timing: Any) -> str:
        args = {"user_ids": list(map(self.id_of, others)), "title": titled(title)}
        return self._draft.expect(f"{self.app}__create_group_conversation", args, **timing)

    def expect_join(self, group: Group, person: Contact, **timing: Any) -> str:
        args = {"conversation_id": _id(group), "user_id": self.id_of(person)}
        return self._draft.expect(f"{self.app}__add_participant_to_conversation", args, **timing)

    def expect_leave(self, group: Group, person: Contact, **timing: Any) -> str:
        args = {"conversation_id": _id(group), "user_id": self.id_of(person)}
        return self._draft.expect(f"{self.app}__remove_participant_from_conversation", args, **timing)


def _id(group: Group) -> str:
    return group if isinstance(group, str) else group.conversation_id
