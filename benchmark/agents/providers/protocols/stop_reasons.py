"""Why a reply ended, from the words of every server that we know."""

from benchmark.agents.providers.faults import TransportFault
from benchmark.simulation import Json
from benchmark.simulation.step import Stop

_WORDS: dict[Stop, str] = {
    "cut_off": "length max_tokens max_output_tokens max_messages reasoning_deadline_exceeded repetition pause_turn",
    "out_of_context": "model_context_window_exceeded model_length",
    "refused": "refusal",
    "filtered": (
        "content_filter content_filtered guardrail_intervened safety sensitive recitation blocklist prohibited_content "
        "spii"
    ),
    "unparsed_call": "malformed_function_call unexpected_tool_call schema_enforcement_failed",
}
_STOPS = {word: stop for stop, words in _WORDS.items() for word in words.split()}
_BROKEN_OFF = ("error", "abort", "cancelled", "failed", "insufficient_system_resource", "network_error")


def read_stop(reason: Json) -> Stop | None:
    """None for a reply that the model finished. Raises TransportFault if the server broke it off."""
    # Gemini puts its own reason after a colon.
    word = str(reason).rpartition(":")[2].strip().lower()
    if word in _BROKEN_OFF:
        raise TransportFault(f"The server broke off its reply ({word})")
    return _STOPS.get(word)
