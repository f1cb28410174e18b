"""The ReAct scaffold: tools described, and calls read, in plain text."""

import json
import re
from dataclasses import replace

from benchmark.agents.prompt import Message, Move, News, Prompt, as_text
from benchmark.agents.providers.protocols.wire import read_request
from benchmark.simulation.step import Exchange, Request

STOP_AT = "\nObservation:"

_HOW = """\
Your tools, each with the JSON Schema of its arguments:

{tools}

To call one, write exactly this and then stop:

Thought: why this call is next
Action: the tool's name
Action Input: the arguments, as one JSON object

The result comes back as an Observation. Never write one yourself. To answer instead, write:

Thought: why you are done
Final Answer: your message

For example, if there were a tool get_weather and the user asked whether it is raining in Oslo, you would write:

Thought: I need the weather in Oslo.
Action: get_weather
Action Input: {{"city": "Oslo"}}"""

_WHOLE = "actions"
"""In `native`: how many calls the text holds, if all of it can go back as it was written."""


def _label(name: str) -> re.Pattern[str]:
    return re.compile(rf"^[ \t*#]{{0,8}}{name}\*{{0,2}}:\*{{0,2}}[ \t]*", re.I | re.M)


_THOUGHT, _ACTION, _INPUT, _OBSERVATION, _ANSWER = map(
    _label, ("thought", "action", "action input", "observation", "final answer")
)
_FENCE = re.compile(r"\A\s*`+(?:json)?", re.I)


def in_text(prompt: Prompt) -> Prompt:
    tools = "\n".join(f"- {tool.name}: {tool.description}\n  {as_text(tool.schema)}" for tool in prompt.tools)
    messages: list[Message] = []
    for message in prompt.messages:
        if isinstance(message, News):
            messages.append(message)
        else:
            messages.append(Move(_written(message)))
            messages += [News(f"Observation: {call.result_text}") for call in message.calls]
    return Prompt(f"{prompt.system}\n\n{_HOW.format(tools=tools)}", messages)


def with_calls(exchange: Exchange) -> Exchange:
    """The same reply, with the calls in its text as requests and its thought as reasoning."""
    if exchange.requests:
        return exchange
    text, answer, action = exchange.text, _ANSWER.search(exchange.text), _ACTION.search(exchange.text)
    if action and not (answer and answer.start() < action.start()):
        # What follows a result that the model made up rests on it.
        kept = text[: made_up.start()] if (made_up := _OBSERVATION.search(text, action.end())) else text
        thought, *actions = _ACTION.split(kept)
        requests, said, is_whole = tuple(map(_request_in, actions)), "", made_up is None
    elif answer:
        thought, requests, said, is_whole = text[: answer.start()], (), text[answer.end() :].strip(), True
    elif _THOUGHT.match(text):
        fault = "After the Thought, write an Action with its Action Input, or a Final Answer."
        thought, requests, said, is_whole = text, (Request("", raw=text, fault=fault),), "", True
    else:
        thought, requests, said, is_whole = "", (), text, True
    reasoning = "\n\n".join(filter(None, [exchange.reasoning, _THOUGHT.sub("", thought).strip()]))
    native = exchange.native and exchange.native | {_WHOLE: len(requests) if is_whole else None}
    # A model that was cut off in a result of its own making had finished its calls.
    stop = None if exchange.stop == "cut_off" and not is_whole else exchange.stop
    return replace(exchange, requests=requests, text=said, reasoning=reasoning, native=native, stop=stop)


def _request_in(action: str) -> Request:
    head, *rest = _INPUT.split(action, maxsplit=1)
    name, _, below = head.strip().partition("\n")
    if not rest and (below.strip() or re.search(r"[({]", name)):
        return Request("", raw=action, fault="Write the tool's name alone after Action, then an Action Input line.")
    arguments = _FENCE.sub("", rest[0]).strip() if rest else ""
    try:
        # A closing fence or more prose may follow the object.
        arguments = arguments[: json.JSONDecoder().raw_decode(arguments)[1]]
    except (ValueError, RecursionError):
        arguments = arguments or "".join(rest)
    return read_request(name.strip("`*\"' \r"), arguments)


def _written(move: Move) -> Exchange:
    exchange = move.exchange
    is_whole = isinstance(exchange.native, dict) and exchange.native.get(_WHOLE) == len(move.calls)
    actions = [f"Action: {call.tool}\nAction Input: {as_text(call.args)}" for call in move.calls]
    thought = [f"Thought: {exchange.text}"] if exchange.text else []
    text = "\n".join(thought + actions) if actions else exchange.text and f"Final Answer: {exchange.text}"
    return Exchange(text=text, protocol=exchange.protocol, native=exchange.native if is_whole else None)
