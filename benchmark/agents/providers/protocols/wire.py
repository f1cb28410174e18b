"""What all protocols need when they read a call or send one back."""

from __future__ import annotations

import re
from typing import TYPE_CHECKING

import orjson

from benchmark.agents.prompt import as_text
from benchmark.episode.toolbox import MAX_ARGUMENT_DEPTH
from benchmark.scenario.text import is_too_deep
from benchmark.simulation import Json
from benchmark.simulation.step import Exchange, Request

if TYPE_CHECKING:
    from benchmark.agents.providers.config import ModelConfig

NO_TEXT = "(no reply)"
"""Stands in the history for an empty reply, which servers refuse to take back."""
CACHED = {"cache_control": {"type": "ephemeral"}}
"""Marks the end of what is to be cached."""

_THOUGHT = re.compile(r"\s*<think>(.*?)(?:</think>|\Z)|((?:(?!<think>).)*?)</think>", re.S)
_TICKS_A_DOLLAR = 1e10

_TOO_DEEP = f"The arguments are nested too deep. The limit is {MAX_ARGUMENT_DEPTH}."


def read_request(tool: Json, arguments: Json, call_id: Json = None) -> Request:
    """`arguments` is JSON text or an object. Servers give none at all for a tool that takes none."""
    tool, call_id = str(tool or ""), str(call_id or "")
    raw = arguments if isinstance(arguments, str) else as_text({} if arguments is None else arguments)
    try:
        args = orjson.loads(raw.strip() or "{}")
        orjson.dumps([[[[[args]]]]])  # It has to be storable inside a step.
    except orjson.JSONDecodeError as error:
        fault = _TOO_DEEP if is_too_deep(error) else f"The arguments are not valid JSON: {error.msg}, at {error.pos}."
    except TypeError:
        fault = _TOO_DEEP
    else:
        if isinstance(args, dict):
            return Request(tool, args, id=call_id)
        fault = "The arguments must be a JSON object."
    return Request(tool, id=call_id, raw=raw, fault=fault)


def well_formed(name: str) -> str:
    """A name or id that every server takes back, whatever the model made up."""
    return re.sub(r"[^a-zA-Z0-9_-]", "_", name[:128]) or "unnamed"


def split_thought(text: str) -> tuple[str, str]:
    """The answer, and the reasoning that a server with no reasoning parser left before it.

    Some chat templates open the tag in the prompt, so that only its end is in the reply.
    """
    thought = _THOUGHT.match(text)
    return (text[thought.end() :].strip(), (thought[1] or thought[2] or "").strip()) if thought else (text.strip(), "")


def billed(usage: Json) -> float | None:
    """The dollars that the server says it charged, in the fields of OpenRouter, Perplexity, DeepInfra or xAI."""
    cost = usage.get("cost", usage.get("estimated_cost"))
    if isinstance(cost, dict):
        cost = cost.get("total_cost")
    if isinstance(ticks := usage.get("cost_in_usd_ticks"), int):
        cost = ticks / _TICKS_A_DOLLAR
    if not isinstance(cost, int | float) or cost < 0:
        return None
    # With the user's own key at the provider, OpenRouter's figure is its fee alone.
    upstream = usage.get("is_byok") and (usage.get("cost_details") or {}).get("upstream_inference_cost")
    return float(cost + (upstream or 0))


def as_native(config: ModelConfig, message: Json, stop: Json) -> Json:
    """What `Exchange.native` keeps of a reply."""
    return {"model": config.model, "scaffold": config.scaffold, "message": message, "stop": stop}


def own_message(exchange: Exchange, config: ModelConfig) -> Json:
    """The reply as the server worded it, if this very model gave it. Another's signatures would be refused."""
    native = exchange.native
    if exchange.protocol != config.wire.name or not isinstance(native, dict):
        return None
    return (
        native["message"] if (native.get("model"), native.get("scaffold")) == (config.model, config.scaffold) else None
    )
