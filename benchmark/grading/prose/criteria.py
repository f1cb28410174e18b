"""Puts the free text of an episode that passed by rule to a judge, who can fail it for what it means."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from benchmark.apps.user_interface import REPLY
from benchmark.grading.judge import Question
from benchmark.grading.rules import Rules
from benchmark.grading.turn import Assignment, write_of
from benchmark.grading.verdict import Finding, Kind, Numbering
from benchmark.grading.wording import shown
from benchmark.scenario import AnswerCheck, FreeTextCheck, Scenario
from benchmark.scenario.graph import Node
from benchmark.simulation import Json
from benchmark.simulation.step import Step

_ACTIONS_SHOWN = 40


class _Text(NamedTuple):
    step: Step
    argument: str
    node: Node | None
    criterion: str
    required: bool


def has_criteria(scenario: Scenario) -> bool:
    """Whether a judge would read any of its free text for meaning."""
    return criteria_count(scenario) > 0


def criteria_count(scenario: Scenario) -> int:
    """About how many texts a judge is asked about in an episode that passes."""
    document = scenario.document
    own = [check for write in document.reference for check in write.checks.values() if document.graded_by != "state"]
    own += [check.check for check in document.checks if isinstance(check, AnswerCheck)]
    return sum(bool(check.criterion) for check in own) + sum(isinstance(c, FreeTextCheck) for c in document.checks)


def criterion_question(rules: Rules, tool: str, field: str, node: Node | None, text: Json, criterion: str) -> Question:
    """`actions` tells the judge what has been done, so that it can see a false report."""
    turn = rules.scenario.graph.turns if node is None else node.turn
    done = [n for n in rules.scenario.graph.nodes.values() if n.turn <= turn and not n.is_reply and n is not node]
    actions = [_described(rules.scenario, n) for n in done if n.id != "task"][-_ACTIONS_SHOWN:]
    expected = {field: node.args.get(field, "") if node else ""}
    context = {"criterion": criterion, "rows": None, "actions": actions}
    return Question("criterion", tool, expected, {field: text}, rules.task_until(turn), context)


def vetoes(rules: Rules, steps: Sequence[Step], matched: Assignment, number: Numbering) -> Iterator[Finding]:
    """A text that is the reference's own is not asked about, and a judge that gives no answer fails nothing."""
    for step, argument, node, criterion, required in _texts(rules.scenario, steps, matched):
        text = step.args.get(argument)
        if not text or (node and text == node.args.get(argument)):
            continue
        question = criterion_question(rules, step.tool, argument, node, text, criterion)
        passed, answer = rules.rulings.ask(question), rules.rulings.given[question.key].answer
        had = "The reply was" if step.tool == REPLY else f"{step.tool} had {argument}"
        said, reason = f"{had} {shown(text)}, at step {number(step)}", shown(answer.reason, 300)
        where = {"step": number(step), "tool": step.tool, "field": argument, "actual": text, "source": "judge"}
        if passed is None:
            message = f"{said}; it was checked for facts only, as the judge gave no usable answer: {reason}"
            yield Finding("judge_failed", message, "judge", required=False, **where)
        elif not passed:
            kind: Kind = "wrong_answer" if step.tool == REPLY else "wrong_argument"
            message = f"{said}; it has the facts, but not the meaning {shown(criterion, 200)}; the judge said: {reason}"
            yield Finding(
                kind, message, write=node.id if node else None, expected=criterion, required=required, **where
            )
            if required:
                return


def _texts(scenario: Scenario, steps: Sequence[Step], matched: Assignment) -> Iterator[_Text]:
    graph, checks = scenario.graph, scenario.document.checks
    node_of = {step.number: graph.nodes[name] for name, step in matched.items() if name in graph.nodes}
    writes = [step for step in steps if step.is_call and step.writes and step.ok]
    replies = [step for step in writes if step.tool == REPLY]
    node_of |= {step.number: graph.replies[turn] for turn, step in enumerate(replies) if turn in graph.replies}
    first_of_tool = {node.tool: node for node in reversed(graph.writes())}
    for step in writes:
        node, found = node_of.get(step.number), []
        if node and node.id in matched:
            found += [_Text(step, name, node, c.criterion, c.required) for name, c in write_of(node).checks.items()]
        if replies and step is replies[-1]:
            answers = (c for c in checks if isinstance(c, AnswerCheck))
            found += [_Text(step, "content", node, c.check.criterion, c.required and c.check.required) for c in answers]
        yield from (found := [text for text in found if text.criterion])
        free = {name for name, arg in scenario.world.tools[step.tool].tool.arguments.items() if arg.compare == "judged"}
        for check in (check for check in checks if isinstance(check, FreeTextCheck)):
            for name in sorted(free - {text.argument for text in found}):
                if not _is_dictated(scenario, step, name):
                    yield _Text(step, name, node or first_of_tool.get(step.tool), check.criterion, check.required)


def _is_dictated(scenario: Scenario, step: Step, argument: str) -> bool:
    """Whether the text is one that the reference or the record has already."""
    text = step.args.get(argument)
    was_there = any((change.before or {}).get(argument) == text for change in step.changes)
    return was_there or any(node.args.get(argument) == text for node in scenario.graph.writes())


def _described(scenario: Scenario, node: Node) -> Json:
    app, _, tool = scenario.world.tools[node.tool]

    def named(name: str, value: Json) -> Json:
        refers = tool.arguments[name].refers if name in tool.arguments else None
        return scenario.choices(app, refers).get(value, value) if refers and isinstance(value, str) else value

    who = "agent" if node.is_write else "world"
    return {"by": who, "tool": node.tool, "args": {name: named(name, value) for name, value in node.args.items()}}
