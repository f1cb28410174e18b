"""How often a judge agrees with the bundled pairs, which a model wrote and labelled."""

from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from functools import cache
from pathlib import Path

from benchmark.grading import Answer, Judge, Question
from benchmark.grading.judge import Rulings
from benchmark.scenario.text import parse_yaml
from benchmark.simulation import Json, plain


@dataclass(frozen=True)
class LabelledPair:
    """`tests` says in a few words what the pair is there for."""

    question: Question
    passes: bool
    tests: str


@dataclass(frozen=True)
class JudgeScore:
    """The four counts add up to `total`. `misses` has each pair that was not agreed on, with the judge's answer."""

    total: int
    agreed: int
    false_passes: int
    false_fails: int
    unreadable: int
    misses: Sequence[tuple[LabelledPair, Answer]]

    @property
    def agreement(self) -> float:
        return self.agreed / self.total

    def to_dict(self) -> dict[str, Json]:
        misses = [{**plain(pair), "answer": plain(answer)} for pair, answer in self.misses]
        return {**vars(self), "agreement": self.agreement, "misses": misses}


@cache
def labelled_pairs() -> tuple[LabelledPair, ...]:
    document = parse_yaml(Path(__file__).with_name("pairs.yaml").read_text(encoding="utf-8"))
    return tuple(
        LabelledPair(
            Question(
                group["topic"],
                group["tool"],
                group.get("expected", {}),
                pair["actual"],
                group.get("task", ""),
                document["context"] | group.get("context", {}),
            ),
            pair["passes"],
            pair["tests"],
        )
        for group in document["groups"]
        for pair in group["pairs"]
    )


def score_judge(
    judge: Judge, *, threads: int = 1, on_progress: Callable[[int, int], object] | None = None
) -> JudgeScore:
    """`on_progress` gets the number of pairs done and their total."""

    def ask(pair: LabelledPair) -> Answer:
        rulings = Rulings(judge)
        rulings.ask(pair.question)
        return rulings.given[pair.question.key].answer

    pairs, misses = labelled_pairs(), []
    pool = ThreadPoolExecutor(threads)
    try:
        answers = pool.map(ask, pairs) if threads > 1 else map(ask, pairs)
        for done, (pair, answer) in enumerate(zip(pairs, answers, strict=True), 1):
            if answer.passed != pair.passes:
                misses.append((pair, answer))
            if on_progress:
                on_progress(done, len(pairs))
    finally:
        pool.shutdown(cancel_futures=True)
    wrong = [answer.passed for _, answer in misses]
    agreed = len(pairs) - len(misses)
    return JudgeScore(len(pairs), agreed, wrong.count(True), wrong.count(False), wrong.count(None), misses)
