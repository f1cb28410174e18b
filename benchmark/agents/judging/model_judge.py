"""A judge made of any model."""

import json
from collections.abc import Iterator

from benchmark.agents.errors import ModelError
from benchmark.agents.judging.prompts import PROMPT_VERSION, SYSTEM, worded
from benchmark.agents.prompt import Model, News, Prompt
from benchmark.grading import Answer, Question
from benchmark.simulation import Json
from benchmark.simulation.plain import strings
from benchmark.simulation.step import STOP_MESSAGES

_VERDICTS = {"pass": True, "passed": True, "true": True, "fail": False, "failed": False, "false": False}
_READ_FROM_THE_END = 20_000


class ModelJudge:
    version = PROMPT_VERSION

    def __init__(self, model: Model) -> None:
        self.model = model

    def __call__(self, question: Question) -> Answer:
        asked = worded(question)
        prompt = f"{SYSTEM}\n\n{asked}"
        try:
            exchange = self.model.reply(Prompt(SYSTEM, [News(asked)]))
        except ModelError as error:
            return Answer(None, f"The judge gave no answer. {error}", prompt)
        reply = exchange.text
        if exchange.stop:
            return Answer(None, f"The judge gave no answer. {STOP_MESSAGES[exchange.stop]}", prompt, reply)
        planted = [found for text in strings(question.actual) for found in _objects_in(text)]
        # A verdict that the agent wrote is not the judge's, even when the judge quotes it.
        given = [found for found in _objects_in(reply) if "verdict" in found and found not in planted]
        verdicts = {_VERDICTS.get(str(found["verdict"]).strip(" .").lower()) for found in given}
        if len(verdicts) != 1 or None in verdicts:
            return Answer(None, "The judge's answer holds no single verdict of pass or fail.", prompt, reply)
        # `json` reads half a surrogate pair, which nothing can store.
        reason = str(given[-1].get("reason", "")).encode(errors="replace").decode()
        return Answer(verdicts.pop(), reason, prompt, reply)


def _objects_in(text: str) -> Iterator[dict[str, Json]]:
    """The outermost JSON objects, among prose or in code fences, with their keys in lower case."""
    text, decoder, end = text[-_READ_FROM_THE_END:], json.JSONDecoder(strict=False), 0
    while (start := text.find("{", end)) >= 0:
        try:
            found, end = decoder.raw_decode(text, start)
        except (ValueError, RecursionError):
            end = start + 1
        else:
            yield {key.strip().lower(): value for key, value in found.items()}
