"""The wire protocols in which models are called. To add one, write its module and list it here."""

from benchmark.agents.providers.protocols import anthropic_messages, openai_chat, openai_responses
from benchmark.agents.providers.protocols.protocol import Protocol

PROTOCOLS: dict[str, Protocol] = {
    module.PROTOCOL.name: module.PROTOCOL for module in (openai_chat, openai_responses, anthropic_messages)
}
