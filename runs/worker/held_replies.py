"""Keeps a paid reply safe while a judge stands between it and its step.

A turn is verified when the clock next advances, which may be for the thinking time of the next reply. That reply has no
step yet, and the judge can take minutes, or pause the run.
"""

from collections.abc import Callable, Sequence

from pydantic import TypeAdapter

from benchmark.agents import Exchange, Model, Prompt
from benchmark.grading import Answer, Judge, Question
from benchmark.simulation import Json, plain
from benchmark.simulation.step import Step

_EXCHANGE = TypeAdapter(Exchange)


class HeldReplies:
    """stored: what `store` was last given for this episode, on any worker.

    earlier: the steps that were saved then or since. A reply that one of them holds is not used again.
    """

    def __init__(self, stored: Json, earlier: Sequence[Step], store: Callable[[Json], None]) -> None:
        self._store = store
        self._replies = sum(step.exchange is not None for step in earlier)
        self._latest: Exchange | None = None
        is_next = stored is not None and stored["number"] == self._replies + 1
        self._recovered = _EXCHANGE.validate_python(stored["exchange"]) if is_next else None

    def judge(self, judge: Judge) -> Judge:
        def ask(question: Question) -> Answer:
            if self._latest is not None:
                self._store({"number": self._replies, "exchange": plain(self._latest)})
                self._latest = None
            return judge(question)

        return ask

    def reply(self, model: Model, prompt: Prompt) -> Exchange:
        exchange = self._latest = self._recovered or model.reply(prompt)
        self._replies, self._recovered = self._replies + 1, None
        return exchange
