"""Anthropic's Messages."""

from dataclasses import replace

from benchmark.agents.prompt import Call, Move, News, Prompt, as_text
from benchmark.agents.providers.config import ModelConfig
from benchmark.agents.providers.faults import TransportFault
from benchmark.agents.providers.wire import NO_TEXT, as_native, own_message, read_request, well_formed
from benchmark.simulation import Json
from benchmark.simulation.step import Exchange, Usage

PATH = "/v1/messages"
STOP = "stop_sequences"
DEFAULT_MAX_TOKENS = 8192

_CACHED = {"cache_control": {"type": "ephemeral"}}
_CUT_OFF = ("max_tokens", "model_context_window_exceeded")


def request(prompt: Prompt, config: ModelConfig) -> dict[str, Json]:
    messages: list[Json] = []

    def add(role: str, blocks: list[Json]) -> None:
        if messages and messages[-1]["role"] == role:
            messages[-1]["content"] += blocks
        elif blocks:
            messages.append({"role": role, "content": blocks})

    for message in prompt.messages:
        if isinstance(message, News):
            add("user", [_text(message.text)])
        else:
            add("assistant", _assistant(message, config))
            add("user", [_result(call) for call in message.calls])
    system = _text(prompt.system)
    if prompt.tools:
        # An agent's next request repeats all of this one, and cached input is much cheaper.
        system |= _CACHED
        messages[-1]["content"][-1] = messages[-1]["content"][-1] | _CACHED
    thinking = config.parameters.get("thinking")
    budget = thinking.get("budget_tokens") if isinstance(thinking, dict) else None
    return {
        "system": [system],
        "messages": messages,
        "tools": [{"name": t.name, "description": t.description, "input_schema": t.schema} for t in prompt.tools]
        or None,
        "max_tokens": config.max_tokens or DEFAULT_MAX_TOKENS + (budget if isinstance(budget, int) else 0),
    }


def read(documents: list[Json], config: ModelConfig) -> Exchange:
    message = documents[0] if "content" in documents[0] else _joined(documents)
    blocks, stop = message["content"], message.get("stop_reason")
    requests = [read_request(b["name"], b.get("input"), b.get("id")) for b in blocks if b["type"] == "tool_use"]
    if stop in _CUT_OFF and blocks and blocks[-1]["type"] == "tool_use" and requests[-1].fault is None:
        fault = "The reply reached its token limit before this call was complete."
        requests[-1] = replace(requests[-1], args={}, raw=as_text(requests[-1].args), fault=fault)
    for block, asked in zip((b for b in blocks if b["type"] == "tool_use"), requests, strict=True):
        block["input"] = asked.args
    text, reasoning = ("\n".join(b.get(kind, "") for b in blocks if b["type"] == kind) for kind in ("text", "thinking"))
    native, usage = as_native(config, blocks, stop), _usage(message.get("usage") or {})
    return Exchange(
        tuple(requests), text=text.strip(), reasoning=reasoning, protocol=config.protocol, native=native, usage=usage
    )


def _text(text: str) -> Json:
    return {"type": "text", "text": text}


def _result(call: Call) -> Json:
    call_id = well_formed(call.id)
    return {"type": "tool_result", "tool_use_id": call_id, "content": call.result_text, "is_error": call.failed}


def _assistant(move: Move, config: ModelConfig) -> list[Json]:
    given = own_message(move.exchange, config)
    if given is None:
        given = [_text(move.exchange.text), *({"type": "tool_use"} for _ in move.calls)]
    blocks, calls = [], iter(move.calls)
    for block in given:
        if block["type"] == "tool_use":
            if call := next(calls, None):
                blocks.append(block | {"id": well_formed(call.id), "name": well_formed(call.tool), "input": call.args})
        elif block["type"] != "text" or block["text"].strip():
            blocks.append(block)
    return blocks if any(block["type"] in ("text", "tool_use") for block in blocks) else [*blocks, _text(NO_TEXT)]


def _usage(given: Json) -> Usage | None:
    if given.get("input_tokens") is None or given.get("output_tokens") is None:
        return None
    cached, written = (int(given.get(f"cache_{kind}_input_tokens") or 0) for kind in ("read", "creation"))
    read = int(given["input_tokens"]) + cached + written
    return Usage(read, int(given["output_tokens"]), cached=cached, cache_writes=written)


def _joined(events: list[Json]) -> Json:
    if not any(event["type"] == "message_stop" for event in events):
        raise TransportFault("The stream ended before the reply did")
    message: dict[str, Json] = {}
    usage: dict[str, Json] = {}
    blocks: dict[int, Json] = {}
    for event in events:
        if event["type"] == "message_start":
            usage |= event["message"].get("usage") or {}
        elif event["type"] == "message_delta":
            message |= event["delta"]
            usage |= {name: count for name, count in (event.get("usage") or {}).items() if count is not None}
        elif event["type"] == "content_block_start":
            blocks[event["index"]] = event["content_block"]
        elif event["type"] == "content_block_delta":
            block = blocks[event["index"]]
            for key, piece in event["delta"].items():
                if key != "type" and isinstance(piece, str) and piece:
                    name = "input" if key == "partial_json" else key
                    block[name] = (block.get(name) or "") + piece
    return message | {"content": list(blocks.values()), "usage": usage}
