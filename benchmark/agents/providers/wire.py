"""What both protocols need when they read a call or send one back."""

import re

import orjson

from benchmark.agents.prompt import as_text
from benchmark.agents.providers.config import ModelConfig
from benchmark.simulation import Json
from benchmark.simulation.step import Exchange, Request

NO_TEXT = "(no reply)"
"""Stands in the history for an empty reply, which servers refuse to take back."""


def read_request(tool: Json, arguments: Json, call_id: Json = None) -> Request:
    """`arguments` is JSON text or an object. Servers give none at all for a tool that takes none."""
    tool, call_id = str(tool or ""), str(call_id or "")
    raw = arguments if isinstance(arguments, str) else as_text({} if arguments is None else arguments)
    try:
        args = orjson.loads(raw.strip() or "{}")
        orjson.dumps([[[[[args]]]]])  # It has to be storable inside a step.
    except orjson.JSONDecodeError as error:
        fault = f"The arguments are not valid JSON: {error.msg}, at {error.pos}."
    except TypeError:
        fault = "The arguments are nested too deep."
    else:
        if isinstance(args, dict):
            return Request(tool, args, id=call_id)
        fault = "The arguments must be a JSON object."
    return Request(tool, id=call_id, raw=raw, fault=fault)


def well_formed(name: str) -> str:
    """A name or id that every server takes back, whatever the model made up."""
    return re.sub(r"[^a-zA-Z0-9_-]", "_", name[:128]) or "unnamed"


def as_native(config: ModelConfig, message: Json, stop: Json) -> Json:
    return {"model": config.model, "scaffold": config.scaffold, "message": message, "stop": stop}


def own_message(exchange: Exchange, config: ModelConfig) -> Json:
    """The reply as the server worded it, if this very model gave it. Another's signatures would be refused."""
    native = exchange.native
    if exchange.protocol != config.protocol or not isinstance(native, dict):
        return None
    return (
        native["message"] if (native.get("model"), native.get("scaffold")) == (config.model, config.scaffold) else None
    )
