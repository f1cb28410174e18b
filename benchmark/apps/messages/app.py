"""The tools that change conversations."""

from collections.abc import Mapping
from dataclasses import replace
from math import floor
from typing import Annotated

from benchmark.apps.files import files_of, normal_path
from benchmark.apps.messages.reading import ConversationId, UserId, UserIds, _Reading
from benchmark.apps.messages.records import ChatAccount, Conversation, Message
from benchmark.simulation import Arg, Json, Notice, Setting, ToolError, tool

Text = Annotated[str, Arg("The text of the message.", compare="judged", widget="long_text")]
Attachment = Annotated[
    str | None, Arg("The path of a file to attach.", normal=normal_path, widget="path", example="/Documents/notes.txt")
]


class Messages(_Reading):
    """Text messages, with one person or a group. People's ids are their phone numbers."""

    def comparable(self, args: Mapping[str, Json]) -> Mapping[str, Json]:
        """The user is a member of their own groups whether or not they are named."""
        if not isinstance(args.get("user_ids"), list):
            return args
        return {**args, "user_ids": [member for member in args["user_ids"] if member != self.account.current_user_id]}

    @tool("write", sentence="messages {user_id}")
    def send_message(self, user_id: UserId, content: Text = "", attachment_path: Attachment = None) -> str:
        """Write to one person, in a new conversation if need be. Returns the conversation's id."""
        title = self._usual_title([user_id])
        theirs = (self.conversations[key] for key in self.get_existing_conversation_ids([user_id]))
        conversation = next((found for found in theirs if self._title(found) == title), None)
        return self._send(conversation or self._start([user_id], None), content, attachment_path)

    @tool("write", sentence="writes to the group {conversation_id}")
    def send_message_to_group_conversation(
        self, conversation_id: ConversationId, content: Text = "", attachment_path: Attachment = None
    ) -> str:
        """Write to a conversation that has three or more members. Returns its id."""
        conversation = self.conversations.need(conversation_id)
        if len(conversation.participant_ids) < 3:
            raise ToolError(
                "validation_error",
                f"The conversation {conversation_id!r} has fewer than three members, so it is not a group.",
                remediation="Write to one person with send_message.",
            )
        return self._send(conversation, content, attachment_path)

    @tool(
        "write", by="both", sentence="starts a group with {user_ids}", example={"user_ids": ["+15550100", "+15550101"]}
    )
    def create_group_conversation(
        self,
        user_ids: UserIds,
        title: Annotated[str | None, Arg("The group's name; its members' names if left out.", compare="judged")] = None,
    ) -> str:
        """Start a group of the user and at least two other people. Returns the conversation's id."""
        if len(user_ids) < 2:
            raise ToolError(
                "validation_error",
                "A group needs at least two people besides the user.",
                details={"field": "user_ids"},
                remediation="Write to one person with send_message.",
            )
        return self.conversations.put(self._start(user_ids, title)).conversation_id

    @tool("write", by="both", sentence="adds {user_id} to the conversation {conversation_id}")
    def add_participant_to_conversation(self, conversation_id: ConversationId, user_id: UserId) -> str:
        """Bring a person into a conversation. Returns its id."""
        conversation = self.conversations.need(conversation_id)
        if user_id in conversation.participant_ids:
            raise ToolError(
                "conflict", f"{user_id} is already in the conversation.", remediation="There is no need to add them."
            )
        return self._set_members(conversation, (*conversation.participant_ids, user_id))

    @tool("write", by="both", sentence="removes {user_id} from the conversation {conversation_id}")
    def remove_participant_from_conversation(self, conversation_id: ConversationId, user_id: UserId) -> str:
        """Take a person out of a conversation; the user's own id leaves it. Returns its id."""
        conversation = self._with_member(conversation_id, user_id)
        return self._set_members(conversation, tuple(m for m in conversation.participant_ids if m != user_id))

    @tool("write", by="both", sentence="renames the conversation {conversation_id} to “{title}”")
    def change_conversation_title(
        self, conversation_id: ConversationId, title: Annotated[str, Arg("The new title.", compare="judged")]
    ) -> str:
        """Rename a conversation. Returns its id."""
        conversation = self.conversations.need(conversation_id)
        if title != self._title(conversation):
            self.conversations.put(replace(conversation, title=title))
        return conversation_id

    @tool("write", sentence="saves the attachment of the message {message_id} in {download_path}")
    def download_attachment(
        self,
        conversation_id: ConversationId,
        message_id: Annotated[str, Arg("The id of the message that has the attachment.")],
        download_path: Annotated[str, Arg("An existing folder.", normal=normal_path, widget="path")] = "Downloads/",
    ) -> str:
        """Save a message's attachment among the user's files. Returns its path."""
        for message in self.conversations.need(conversation_id).messages:
            if message.message_id == message_id and message.attachment:
                return files_of(self).download(download_path, message.attachment_name or message_id, message.attachment)
        raise ToolError(
            "not_found",
            f"The conversation has no message {message_id!r} with an attachment.",
            remediation="Use read_conversation to find a message that has an attachment_name.",
        )

    @tool(
        "write",
        by="world",
        notice=Notice("medium", "{app}: there is a new message in the conversation {conversation_id}."),
        sentence="has {sender_id} write “{content}”",
    )
    def create_and_add_message(self, conversation_id: ConversationId, sender_id: UserId, content: Text) -> None:
        """A member of a conversation writes in it."""
        conversation, now = self._with_member(conversation_id, sender_id), float(floor(self.now))
        self._append(
            conversation, Message(sender_id=sender_id, message_id=self.new_id(), timestamp=now, content=content)
        )

    def _with_member(self, conversation_id: str, user_id: str) -> Conversation:
        conversation = self.conversations.need(conversation_id)
        if user_id not in conversation.participant_ids:
            raise ToolError(
                "not_found",
                f"{user_id} is not in the conversation.",
                details={"participant_ids": conversation.participant_ids},
                remediation="Use one of the ids in details.participant_ids.",
            )
        return conversation

    def _start(self, user_ids: list[str], title: str | None) -> Conversation:
        own_id, by_phone = self.account.current_user_id, self.account.mode == "PHONE_NUMBER"
        for user_id in user_ids:
            if user_id != own_id and not (any(map(str.isdigit, user_id)) if by_phone else user_id in self.people):
                raise ToolError(
                    "format_error" if by_phone else "not_found",
                    f"{user_id!r} is not {'a phone number' if by_phone else 'the id of anyone in this app'}.",
                    details={"user_id": user_id},
                    remediation="Get the person's id from their name with lookup_user_id.",
                )
        members = tuple(dict.fromkeys([own_id, *user_ids]))
        return Conversation(
            conversation_id=self.new_id(),
            participant_ids=members,
            title=(self._usual_title(members) if title is None else title) or ", ".join(members),
            last_updated=self.now,
        )

    def _set_members(self, conversation: Conversation, members: tuple[str, ...]) -> str:
        follows_members = conversation.title == self._usual_title(conversation.participant_ids)
        title = self._usual_title(members) if follows_members else conversation.title
        return self.conversations.put(replace(conversation, participant_ids=members, title=title)).conversation_id

    def _send(self, conversation: Conversation, content: str, attachment_path: str | None) -> str:
        name, attachment = (None, None) if attachment_path is None else files_of(self).attach(attachment_path)
        message = Message(
            sender_id=self.account.current_user_id,
            message_id=self.new_id(),
            timestamp=self.now,
            content=content,
            attachment=attachment,
            attachment_name=name,
        )
        return self._append(conversation, message)

    def _append(self, conversation: Conversation, message: Message) -> str:
        latest = max(conversation.last_updated, message.timestamp)
        longer = replace(conversation, messages=(*conversation.messages, message), last_updated=latest)
        return self.conversations.put(longer).conversation_id


class Chats(Messages):
    """A chat service, with one person or a group. People's ids are opaque, and are looked up by name."""

    account = Setting(ChatAccount)
