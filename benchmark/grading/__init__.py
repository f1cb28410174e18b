"""The grader. It reads an episode's steps, and calls no agent and no tool."""

from benchmark.grading.grader import Grader
from benchmark.grading.judge import Answer, Judge, Judgement, Question, exact_judge
from benchmark.grading.verdict import CheckResult, Finding, Verdict, WriteResult

__all__ = [
    "Answer",
    "CheckResult",
    "Finding",
    "Grader",
    "Judge",
    "Judgement",
    "Question",
    "Verdict",
    "WriteResult",
    "exact_judge",
]
