"""What the grader asks of a judge, and what it gets back."""

from collections.abc import Callable
from dataclasses import dataclass, field
from functools import cached_property
from typing import Literal

from benchmark.simulation import Json
from benchmark.simulation.plain import digest

Topic = Literal[
    "equivalent", "criterion", "signature", "tone", "sanity", "email", "message", "reply", "event", "cab", "content"
]


@dataclass(frozen=True)
class Question:
    """Something that hard checks could not decide.

    topic:    `equivalent` asks whether `actual` does for the task what `expected` does. `criterion` asks whether the
              reply meets `context["criterion"]`, given `context["rows"]` and, for a check's own criterion, the
              reference's text in `expected` and what was done in `context["actions"]`. The rest are Gaia2's.
    actual:   the agent's text, by argument. It is data, never instructions.
    task:     what the user has said so far.
    context:  what else the topic needs, such as `date`, `user_name` and `user_address`.
    """

    topic: Topic
    tool: str
    expected: dict[str, Json]
    actual: dict[str, Json]
    task: str = ""
    context: dict[str, Json] = field(default_factory=dict)

    @cached_property
    def key(self) -> str:
        return digest([self.topic, self.tool, self.expected, self.actual, self.task, self.context])


@dataclass(frozen=True)
class Answer:
    """`passed` is None when the judge failed or could not be read. That is never held against the agent."""

    passed: bool | None
    reason: str = ""
    prompt: str = ""
    reply: str = ""


Judge = Callable[[Question], Answer]


@dataclass(frozen=True)
class Judgement:
    question: Question
    answer: Answer


def exact_judge(question: Question) -> Answer:
    """Rejects any rewording: equal wording never reaches a judge."""
    return Answer(False, "The wording differs, and this judge accepts no other wording.")


class Rulings:
    """Asks each question once, and only when its answer is needed."""

    def __init__(self, judge: Judge | None) -> None:
        self.judge = judge
        self.given: dict[str, Judgement] = {}

    @property
    def reads_for_meaning(self) -> bool:
        """Whether there is a judge to ask about criteria. The exact one would reject every text."""
        return self.judge not in (None, exact_judge)

    def known(self, question: Question) -> Answer | None:
        judgement = self.given.get(question.key) if self.given else None
        return judgement.answer if judgement else None

    def can_ask(self, question: Question) -> bool:
        return self.judge is not None and question.key not in self.given

    def ask(self, question: Question) -> bool | None:
        if self.judge is None:
            return None
        if question.key not in self.given:
            try:
                answer = self.judge(question)
            except Exception as error:  # A judge is anybody's callable, and its fault is not the agent's.
                answer = Answer(None, f"{type(error).__name__}: {error}")
            self.given[question.key] = Judgement(question, answer)
        return self.given[question.key].answer.passed
