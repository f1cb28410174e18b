"""OpenAI's Chat Completions, as OpenAI and compatible servers speak it."""

from __future__ import annotations

from typing import TYPE_CHECKING

from benchmark.agents.prompt import Call, Move, News, Prompt, as_text
from benchmark.agents.providers.faults import TransportFault
from benchmark.agents.providers.protocols.protocol import OPENAI, Protocol
from benchmark.agents.providers.protocols.stop_reasons import read_stop
from benchmark.agents.providers.protocols.wire import (
    CACHED,
    NO_TEXT,
    as_native,
    billed,
    own_message,
    read_request,
    split_thought,
    well_formed,
)
from benchmark.simulation import Json
from benchmark.simulation.step import Exchange, Usage

if TYPE_CHECKING:
    from benchmark.agents.providers.config import ModelConfig

_SENT_WHOLE = ("role", "id", "type", "format", "name")
"""Some servers repeat these in every piece of a stream."""


def request(prompt: Prompt, config: ModelConfig) -> dict[str, Json]:
    """The body for a prompt."""
    messages: list[Json] = [{"role": "system", "content": prompt.system}]
    for message in prompt.messages:
        if not isinstance(message, News):
            messages.append(_assistant(message, config))
            messages += [{"role": "tool", "tool_call_id": c.id, "content": c.result_text} for c in message.calls]
        elif messages[-1]["role"] == "user":
            # Many chat templates insist that roles alternate.
            messages[-1]["content"] += f"\n\n{message.text}"
        else:
            messages.append({"role": "user", "content": message.text})
    if prompt.tools and _caches_on_request(config):
        for marked in messages[0], messages[-1]:
            marked["content"] = [{"type": "text", "text": marked["content"], **CACHED}]
    functions = ({"name": t.name, "description": t.description, "parameters": t.schema} for t in prompt.tools)
    return {
        "messages": messages,
        "tools": [{"type": "function", "function": function} for function in functions] or None,
        "max_completion_tokens" if config.is_vendor else "max_tokens": config.max_tokens,
        "stream_options": {"include_usage": True} if config.stream else None,
    }


def _caches_on_request(config: ModelConfig) -> bool:
    """OpenRouter, and gateways that name models as it does, cache some models' prompts only up to a mark."""
    is_routed = "openrouter.ai" in config.url or "anthropic/" in config.model
    return is_routed and not config.leaves_out("cache_control")


def _read(completion: Json, config: ModelConfig) -> Exchange:
    choice = completion["choices"][0]
    message, reason = choice["message"], choice.get("finish_reason")
    text, reasoning = _texts(message)
    requests = tuple(
        read_request(call["function"].get("name"), call["function"].get("arguments"), call.get("id"))
        for call in message.get("tool_calls") or ()
    )
    return Exchange(
        requests,
        text=text,
        reasoning=reasoning,
        stop="refused" if message.get("refusal") else read_stop(reason),
        native=as_native(config, message, reason),
        usage=_usage(completion.get("usage") or {}),
    )


def _assistant(move: Move, config: ModelConfig) -> Json:
    own = own_message(move.exchange, config) or {"content": move.exchange.text}
    message = {key: value for key, value in own.items() if value not in (None, []) and key != "tool_calls"}
    is_blank = not str(own.get("content") or "").strip()
    message |= {"role": "assistant", "content": NO_TEXT if is_blank and not move.calls else own.get("content") or None}
    if move.calls:
        asked = own.get("tool_calls") or [{}] * len(move.calls)
        message["tool_calls"] = [_tool_call(call, sent) for call, sent in zip(move.calls, asked, strict=False)]
    return message


def _tool_call(call: Call, sent: Json) -> Json:
    function = sent.get("function", {})
    arguments = function.get("arguments")
    if not call.args or not isinstance(arguments, str):
        arguments = as_text(call.args)
    function = function | {"name": well_formed(call.tool), "arguments": arguments}
    kept = {key: value for key, value in sent.items() if key != "index"}
    return kept | {"id": call.id, "type": "function", "function": function}


def _texts(message: Json) -> tuple[str, str]:
    content = message.get("content") or message.get("refusal") or ""
    reasoning = message.get("reasoning_content") or message.get("reasoning") or ""
    if isinstance(content, list):
        content = "".join(part["text"] for part in content if part.get("type") == "text")
    content, thought = split_thought(content)
    return content, (reasoning if isinstance(reasoning, str) else as_text(reasoning)) or thought


def _usage(given: Json) -> Usage | None:
    if not given.get("prompt_tokens") or given.get("completion_tokens") is None:
        return None
    read, inputs = int(given["prompt_tokens"]), given.get("prompt_tokens_details") or {}
    # Some servers count reasoning only in the total.
    written = max(int(given["completion_tokens"]), int(given.get("total_tokens") or 0) - read)
    reasoning = (given.get("completion_tokens_details") or {}).get("reasoning_tokens") or given.get("reasoning_tokens")
    cached = inputs.get("cached_tokens") or given.get("prompt_cache_hit_tokens") or given.get("cached_tokens")
    writes = inputs.get("cache_write_tokens") or given.get("cache_creation_input_tokens")
    counts = {"cached": int(cached or 0), "cache_writes": int(writes or 0), "reasoning": int(reasoning or 0)}
    return Usage(read, written, **counts, billed=billed(given))


def _whole(chunks: list[Json]) -> Json:
    if len(chunks) == 1 and "message" in chunks[0]["choices"][0]:
        return chunks[0]
    completion: dict[str, Json] = {}
    message: dict[str, Json] = {}
    finish_reason = None
    for chunk in chunks:
        completion |= {name: value for name, value in chunk.items() if value}
        for choice in chunk.get("choices") or ():
            if not choice.get("index"):
                _merge(message, choice.get("delta") or {})
                finish_reason = choice.get("finish_reason") or finish_reason
    if finish_reason is None:
        raise TransportFault("The stream ended before the reply did")
    return completion | {"choices": [{"message": message, "finish_reason": finish_reason}]}


def _merge(whole: dict[str, Json], piece: dict[str, Json]) -> None:
    """It knows no vendor's fields, and so keeps them all."""
    for key, value in piece.items():
        before = whole.get(key)
        if isinstance(value, list):
            _merge_items(whole.setdefault(key, []), value)
        elif isinstance(value, dict):
            _merge(whole.setdefault(key, {}), value)
        elif isinstance(value, str) and isinstance(before, str):
            whole[key] = before if key in _SENT_WHOLE and value == before else before + value
        elif value is not None:
            whole[key] = value


def _merge_items(items: list[Json], pieces: list[Json]) -> None:
    for piece in pieces:
        begun = next((item for item in reversed(items) if _continues(item, piece)), None)
        if begun is None:
            items.append(piece)
        else:
            _merge(begun, piece)


def _continues(item: Json, piece: Json) -> bool:
    """Gemini gives every call the same index or none, so a new id starts a new item too."""
    if not isinstance(piece, dict) or not ("index" in piece or "function" in piece):
        return False
    agrees = all(not piece.get(key) or item.get(key) in (None, piece[key]) for key in ("id", "type"))
    return agrees and item.get("index") == piece.get("index")


PROTOCOL = Protocol("openai", "OpenAI Chat Completions", OPENAI, "/chat/completions", request, _whole, _read, "stop")
