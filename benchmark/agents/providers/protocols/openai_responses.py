"""OpenAI's Responses API. Nothing is stored at the server, so each request carries the reasoning so far."""

from __future__ import annotations

from typing import TYPE_CHECKING

from benchmark.agents.prompt import Call, Move, News, Prompt, as_text
from benchmark.agents.providers.faults import TransportFault, error_in
from benchmark.agents.providers.protocols.protocol import OPENAI, Body, Protocol
from benchmark.agents.providers.protocols.stop_reasons import read_stop
from benchmark.agents.providers.protocols.wire import (
    NO_TEXT,
    as_native,
    billed,
    own_message,
    read_request,
    split_thought,
    well_formed,
)
from benchmark.simulation import Json
from benchmark.simulation.step import Exchange, Stop, Usage

if TYPE_CHECKING:
    from benchmark.agents.providers.config import ModelConfig

_LAST_EVENTS = ("response.completed", "response.incomplete", "response.failed")
_NESTED = {"reasoning_effort": ("reasoning", "effort"), "verbosity": ("text", "verbosity")}


def _request(prompt: Prompt, config: ModelConfig) -> Body:
    items: list[Json] = []
    for message in prompt.messages:
        if not isinstance(message, News):
            items += _output(message, config)
            items += [{"type": "function_call_output", "call_id": c.id, "output": c.result_text} for c in message.calls]
        elif items and items[-1].get("role") == "user":
            items[-1]["content"] += f"\n\n{message.text}"
        else:
            items.append({"role": "user", "content": message.text})
    # Strict is the default here, and would make every optional argument required.
    tools = [
        {"type": "function", "name": t.name, "description": t.description, "parameters": t.schema, "strict": False}
        for t in prompt.tools
    ]
    return {
        "instructions": prompt.system,
        "input": items,
        "tools": tools or None,
        "max_output_tokens": config.max_tokens,
        "store": False,
        "include": ["reasoning.encrypted_content"],
    }


def _parameters(given: Body) -> Body:
    """Settings that were written for Chat Completions keep their meaning when an agent moves here."""
    parameters = dict(given)
    if "max_completion_tokens" in parameters:
        parameters["max_output_tokens"] = parameters.pop("max_completion_tokens")
    for name, (group, member) in _NESTED.items():
        if (value := parameters.pop(name, None)) is not None:
            others = parameters.get(group)
            parameters[group] = {member: value, **(others if isinstance(others, dict) else {})}
    return parameters


def _output(move: Move, config: ModelConfig) -> list[Json]:
    own = own_message(move.exchange, config)
    # Reasoning that has only an id cannot be looked up, and the ids of the other items refer to it.
    if own is None or any(
        i["type"] == "reasoning" and not (i.get("encrypted_content") or i.get("content")) for i in own
    ):
        own = [_message(move.exchange.text), *({"type": "function_call"} for _ in move.calls)]
    items, calls = [], iter(move.calls)
    for item in own:
        if item["type"] == "function_call":
            if call := next(calls, None):
                items.append(_function_call(call, item))
        elif item["type"] != "message" or _joined(item["content"]).strip():
            items.append({key: value for key, value in item.items() if value is not None})
    # Reasoning has to be followed by what it led to.
    return items if items and items[-1]["type"] != "reasoning" else [*items, _message(NO_TEXT)]


def _message(text: str) -> Json:
    return {"type": "message", "role": "assistant", "content": text}


def _function_call(call: Call, sent: Json) -> Json:
    arguments = sent.get("arguments")
    if not call.args or not isinstance(arguments, str):
        arguments = as_text(call.args)
    kept = {key: value for key, value in sent.items() if value is not None}
    return kept | {"call_id": call.id, "name": well_formed(call.tool), "arguments": arguments}


def _whole(events: list[Json]) -> Json:
    if "output" in events[0]:
        return events[0]
    response = next((event["response"] for event in events if event["type"] in _LAST_EVENTS), None)
    if response is None:
        raise TransportFault("The stream ended before the reply did")
    # Some servers leave the items out of the last event.
    done = [event["item"] for event in events if event["type"] == "response.output_item.done"]
    return response | {"output": max(done, response.get("output") or [], key=len)}


def _read(response: Json, config: ModelConfig) -> Exchange:
    if fault := error_in(response):
        raise fault
    items = response["output"]
    messages, thoughts, calls = (
        [i for i in items if i["type"] == t] for t in ("message", "reasoning", "function_call")
    )
    # What a model says on the way to its answer is no part of the answer.
    answers = [message for message in messages if message.get("phase") != "commentary"] or messages
    text, thought = split_thought("\n".join(_joined(message["content"]) for message in answers))
    reasoning = "\n\n".join(filter(None, (_joined(i.get("content") or i.get("summary"), "\n\n") for i in thoughts)))
    reason = (response.get("incomplete_details") or {}).get("reason") or response.get("status")
    stop: Stop | None = read_stop(reason) or ("cut_off" if response.get("status") == "incomplete" else None)
    if any(isinstance(part, dict) and part.get("refusal") for message in messages for part in message["content"]):
        stop = "refused"
    return Exchange(
        tuple(read_request(call.get("name"), call.get("arguments"), call.get("call_id")) for call in calls),
        text=text,
        reasoning=reasoning or thought,
        stop=stop,
        native=as_native(config, items, reason),
        usage=_usage(response.get("usage") or {}),
    )


def _joined(content: Json, between: str = "") -> str:
    if isinstance(content, str):
        return content
    return between.join(part.get("text") or part.get("refusal") or "" for part in content or ())


def _usage(given: Json) -> Usage | None:
    if not given.get("input_tokens") or given.get("output_tokens") is None:
        return None
    inputs, outputs = given.get("input_tokens_details") or {}, given.get("output_tokens_details") or {}
    return Usage(
        int(given["input_tokens"]),
        int(given["output_tokens"]),
        cached=int(inputs.get("cached_tokens") or 0),
        cache_writes=int(inputs.get("cache_write_tokens") or 0),
        reasoning=int(outputs.get("reasoning_tokens") or 0),
        billed=billed(given),
    )


PROTOCOL = Protocol(
    "openai-responses", "OpenAI Responses", OPENAI, "/responses", _request, _whole, _read, parameters=_parameters
)
