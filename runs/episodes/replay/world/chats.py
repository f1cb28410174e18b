"""Chat threads, and the user's conversation with the agent."""

from dataclasses import dataclass
from datetime import datetime
from typing import Any

from benchmark.apps.dates import moment_of
from benchmark.apps.messages.records import Conversation
from runs.episodes.replay.world.state import Mark, TableState, number_in

MESSAGES_SHOWN = 12


@dataclass(frozen=True)
class Bubble:
    sender: str
    is_own: bool
    sent: datetime
    text: str
    attachment: str
    mark: Mark | None


def conversations(state: TableState) -> dict[str, Any]:
    """`key` is a conversation and `leaf` a page of them, unless a conversation is chosen: then it pages that back."""
    people, me = state.beside("people").records, state.beside("account").records["account"].current_user_id

    def name(user_id: str) -> str:
        return str(people[user_id].name) if user_id in people else user_id

    def title(conversation: Conversation) -> str:
        return conversation.title or ", ".join(name(member) for member in conversation.participant_ids if member != me)

    keys = sorted(state.records, key=lambda key: -state.records[key].last_updated)
    page = state.page(keys, leaf="" if state.look.key else state.look.leaf)
    if not keys:
        return page
    rows = page["rows"]
    opened = next((row for row in rows if row.is_open), rows[0])
    messages = opened.record.messages
    back = max(number_in(state.look.leaf) or 0, 0) if state.look.key else 0
    end = max(len(messages) - back * MESSAGES_SHOWN, 0)
    marks = _marks_of_messages(state, opened.key)
    bubbles = [
        Bubble(
            name(message.sender_id),
            message.sender_id == me,
            moment_of(message.timestamp),
            message.content,
            message.attachment_name or "",
            marks.get(message.message_id),
        )
        for message in messages[max(end - MESSAGES_SHOWN, 0) : end]
    ]
    return page | {
        "threads": [(row, title(row.record), row is opened) for row in rows],
        "title": title(opened.record),
        "members": [name(member) for member in opened.record.participant_ids],
        "bubbles": bubbles,
        "older": end > MESSAGES_SHOWN and state.look.query(key=opened.key, leaf=back + 1),
        "newer": back and state.look.query(key=opened.key, leaf=back - 1),
    }


def dialogue(state: TableState) -> dict[str, Any]:
    page = state.page(list(state.records))
    bubbles = [
        Bubble(
            said.sender,
            said.sender == "Agent",
            moment_of(said.timestamp),
            said.content,
            ", ".join(said.attachments),
            None,
        )
        for said in (row.record for row in page["rows"])
    ]
    return page | {"bubbles": bubbles}


def _marks_of_messages(state: TableState, key: str) -> dict[str, Mark]:
    added = state.trajectory.messages_added((state.look.app, state.look.part), key)
    return {name: state.mark_of(step, "added") for name, step in added.items() if step.number <= state.step.number}
