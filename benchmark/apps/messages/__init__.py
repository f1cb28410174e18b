"""Conversations: text messages by phone number, and chats by user id."""

from benchmark.apps.messages.app import Chats, Messages
from benchmark.apps.messages.records import Conversation, Message, Person

__all__ = ["Chats", "Conversation", "Message", "Messages", "Person"]
