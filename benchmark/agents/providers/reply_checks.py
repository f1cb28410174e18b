"""Finds what a server got wrong in a reply that it gave with no error."""

import re
from dataclasses import replace

from benchmark.agents.prompt import CHARACTERS_A_TOKEN, Move, Prompt, as_text
from benchmark.simulation.step import Exchange

_CUT_OFF_CALL = "The reply reached its token limit before this call was complete."
_MARKED_CALL = re.compile(
    r"<tool_call>|<function[= _]|<invoke name=|\[TOOL_CALLS\]|<\|(python_tag|tool_call|tool_calls_section_begin)\|?>"
    r"|\bto=functions\.|tool▁calls?▁begin"
)
_NAMED_CALL = re.compile(
    r"""["'](?:name|tool|tool_name|function)["']\s{0,9}:\s{0,9}["']([\w.-]+)|^[\[` ]{0,9}([\w.-]+)\s?[({]""", re.M
)
_SMALLEST_WINDOW = 2048
_MOST_CHARACTERS_A_TOKEN = 8
"""No tokenizer packs our prompts as tightly, even where a template writes tools more briefly than JSON does."""


def checked(exchange: Exchange, prompt: Prompt) -> Exchange:
    """The same reply, marked if a call was cut off or left in the text, or if the prompt seems to have been cut."""
    if exchange.stop == "cut_off" and exchange.requests:
        *complete, last = exchange.requests
        cut = replace(last, args={}, raw=as_text(last.args) if last.raw is None else last.raw, fault=_CUT_OFF_CALL)
        exchange = replace(exchange, requests=(*complete, cut))
    elif exchange.stop == "unparsed_call" or (not exchange.stop and _holds_a_call(exchange, prompt)):
        exchange = replace(exchange, requests=(), stop="unparsed_call")
    if exchange.usage and _is_truncated(exchange.usage.input, prompt):
        exchange = replace(exchange, is_prompt_truncated=True)
    return exchange


def _holds_a_call(exchange: Exchange, prompt: Prompt) -> bool:
    if exchange.requests or not prompt.tools:
        return False
    named = {in_json or in_code for in_json, in_code in _NAMED_CALL.findall(exchange.text)}
    return bool(_MARKED_CALL.search(exchange.text)) or any(tool.name in named for tool in prompt.tools)


def _is_truncated(counted: int, prompt: Prompt) -> bool:
    # A server that cuts a prompt keeps at least half of its window.
    if counted < _SMALLEST_WINDOW // 2:
        return False
    sent = len(prompt.system) + sum(tool.portable.size for tool in prompt.tools)
    for message in prompt.messages:
        sent += sum(len(call.result_text) for call in message.calls) if isinstance(message, Move) else len(message.text)
    # A count that stops just at a window's size is a sign of its own.
    fills_a_window = counted >= _SMALLEST_WINDOW - 8 and -counted % _SMALLEST_WINDOW <= 8
    return sent > counted * (CHARACTERS_A_TOKEN + 1 if fills_a_window else _MOST_CHARACTERS_A_TOKEN)
