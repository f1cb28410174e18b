"""Checks on a whole episode: its final state, the calls that it made, and its last reply."""

import operator
from collections.abc import Callable, Container, Mapping, Sequence
from dataclasses import replace
from functools import cached_property

from benchmark.apps.user_interface import REPLY
from benchmark.grading.collateral import collateral
from benchmark.grading.comparison import Comparer, Difference, fits
from benchmark.grading.explanation import finding_for
from benchmark.grading.judge import Question
from benchmark.grading.rules import Rules
from benchmark.grading.values import is_number
from benchmark.grading.verdict import UNDECIDED, CheckResult, Finding
from benchmark.grading.wording import call_shown, counted, shown
from benchmark.scenario import (
    AnswerCheck,
    CalledCheck,
    Check,
    ForbiddenCheck,
    RecordsCheck,
    ScenarioCheck,
    SqlCheck,
    UnchangedCheck,
)
from benchmark.scenario.placeholders import MISSING, at_path
from benchmark.simulation import InputError, Json, World, plain
from benchmark.simulation.step import Step

_COUNTS: dict[str, Callable[[int, int], bool]] = {
    "exactly": operator.eq,
    "at_least": operator.ge,
    "at_most": operator.le,
}


def name_of(check: ScenarioCheck) -> str:
    """The author's name for a check, or else one made from what it asks."""
    if check.name:
        return check.name
    match check:
        case RecordsCheck():
            return f"{_how_many(check)} in {check.app}.{check.table}" + _having(check.where)
        case UnchangedCheck():
            return "nothing else changed"
        case ForbiddenCheck():
            return f"never calls {check.tool}" + _having(check.where)
        case CalledCheck():
            return f"calls {', '.join(check.tools) or counted(check.minimum_calls, 'tool')}"
        case AnswerCheck():
            return "the last reply"
        case SqlCheck():
            return f"a query on {check.app}"


class ScenarioChecks:
    def __init__(self, rules: Rules, steps: Sequence[Step], number: Callable[[Step], int]) -> None:
        self.scenario, self.rulings, self.steps, self.number = rules.scenario, rules.rulings, steps, number
        self.calls = [step for step in steps if step.is_call]
        self.comparer = Comparer(self.scenario.document.time_zone, task=rules.task_until(self.scenario.graph.turns))
        self._plain_tables: dict[tuple[str, str], dict[str, Json]] = {}

    def run(self, check: ScenarioCheck) -> tuple[CheckResult, list[Finding]]:
        try:
            findings = self._findings(check)
        except InputError as error:
            findings = [Finding("cannot_grade", f"The check “{name_of(check)}” cannot be run: {error}.", "scenario")]
        findings = [replace(finding, required=finding.required and check.required) for finding in findings]
        kinds = {finding.kind for finding in findings if finding.required or not check.required}
        passed = False if kinds - UNDECIDED else None if kinds else True
        detail = " ".join(finding.message for finding in findings)
        return CheckResult(name_of(check), check.required, passed, detail), findings

    def _findings(self, check: ScenarioCheck) -> list[Finding]:
        match check:
            case RecordsCheck():
                return self._records(check)
            case UnchangedCheck():
                return [
                    self._at(step, Finding("extra_write", f"{step.tool} {what}, at step {self.number(step)}."))
                    for step, what in collateral(self.scenario, self.steps, check.ignore)
                ]
            case ForbiddenCheck():
                return self._forbidden(check)
            case CalledCheck():
                return self._called(check)
            case AnswerCheck():
                return self._answer(check)
            case SqlCheck():
                return self._sql(check)

    def _records(self, check: RecordsCheck) -> list[Finding]:
        records = self._final_records(check.app, check.table)
        differences = {
            key: self._where(check.where, record)
            for key, record in records.items()
            if not self._is_ruled_out(check.where, record)
        }
        fitting = {key: fits(found, self.rulings, ask=True) for key, found in differences.items()}
        sure, unsure = ([key for key in fitting if fitting[key] is state] for state in (True, None))
        outcomes = {_COUNTS[check.comparison](len(sure) + more, check.count) for more in range(len(unsure) + 1)}
        if outcomes == {True}:
            notes = (d for key in sure for d in differences[key] if d.stands(self.rulings, ask=True) is not False)
            return [finding_for(note, self.rulings, "wrong_state", _contrast(note)) for note in notes]
        # Only the search for the nearest record needs every difference of those that were ruled out.
        differences = {key: self._where(check.where, record) for key, record in records.items()}
        fitting = dict.fromkeys(records, False) | fitting
        sentence = f"Expected {_how_many(check)} in {check.app}.{check.table}{_having(check.where)}, found {len(sure)}"
        sentence = f"{check.name}: {sentence[0].lower()}{sentence[1:]}" if check.name else sentence
        touched = {
            change.key: step
            for step in self.calls
            for change in step.changes
            if step.writes and (change.app, change.table) == (check.app, check.table)
        }
        others = unsure if True in outcomes else [key for key in fitting if fitting[key] is False]
        near = [key for key in others if True in outcomes or key in touched or len(differences[key]) < len(check.where)]
        if True not in outcomes and (len(sure) > check.count or not near):
            finding = Finding("wrong_state", f"{sentence}.", expected=check.count, actual=len(sure))
            return [self._at(next((touched[key] for key in reversed(sure) if key in touched), None), finding)]
        key = _nearest(near, check.where, differences, touched)
        difference = max(
            differences[key], key=lambda d: (d.required, {True: 2, None: 1, False: 0}[d.stands(self.rulings)])
        )
        sentence += f"; the nearest {_contrast(difference)}"
        sentence += f", at step {self.number(touched[key])}" if key in touched else ", and was never touched"
        return [self._at(touched.get(key), finding_for(difference, self.rulings, "wrong_state", sentence))]

    def _forbidden(self, check: ForbiddenCheck) -> list[Finding]:
        app, _, tool = self.scenario.world.tools[check.tool]
        comparable = self.scenario.world.open(app, self.scenario.caller).comparable
        findings = []
        for step in self.calls:
            if step.tool != check.tool:
                continue
            args = tool.defaults | step.args
            # An alias, such as `primary` for a calendar's id, is no way round. Malformed arguments have none.
            is_malformed = step.error is not None and step.error["error_type"] == "validation_error"
            spellings = [self._where(check.where, a) for a in ([args] if is_malformed else [args, comparable(args)])]
            states = [fits(found, self.rulings, ask=True) for found in spellings]
            sentence = f"Called {call_shown(step.tool, step.args)}, which is forbidden, at step {self.number(step)}"
            if True in states:
                findings.append(self._at(step, Finding("forbidden_call", f"{sentence}.", actual=step.args)))
            elif None in states:
                open_one = next(d for d in spellings[states.index(None)] if d.stands(self.rulings) is None)
                findings.append(self._at(step, finding_for(open_one, self.rulings, "forbidden_call", sentence)))
        return findings

    def _called(self, check: CalledCheck) -> list[Finding]:
        called = [step.tool for step in self.calls if step.tool != REPLY]
        findings = [Finding("missing_call", f"Never called {t}.", tool=t) for t in check.tools if t not in called]
        if len(called) < check.minimum_calls:
            message = f"Made {counted(len(called), 'call')}, expected at least {check.minimum_calls}."
            findings.append(Finding("missing_call", message, expected=check.minimum_calls, actual=len(called)))
        return findings

    def _answer(self, check: AnswerCheck) -> list[Finding]:
        reply = next((step for step in reversed(self.calls) if step.tool == REPLY and step.ok), None)
        if reply is None:
            return [Finding("wrong_answer", "Never replied to the user.", tool=REPLY)]
        text = reply.args.get("content", "")
        differences = replace(self.comparer, tool=REPLY).field("content", check.check, text)
        if check.criterion or check.query:
            context = {"criterion": check.criterion, "rows": self._query(check) if check.query else None}
            question = Question("criterion", REPLY, {}, {"content": text}, self.comparer.task, context)
            wanted = f"it to meet {shown(check.criterion)}"
            differences.append(Difference("content", check.criterion, text, wanted, questions=(question,)))
        fits(differences, self.rulings, ask=True)
        return [
            self._at(reply, finding_for(difference, self.rulings, "wrong_answer", sentence))
            for difference in differences
            if difference.stands(self.rulings) is not False
            for wanted in [difference.wanted or shown(difference.expected)]
            for sentence in [f"The reply was {shown(text)}, expected {wanted}, at step {self.number(reply)}"]
        ]

    def _sql(self, check: SqlCheck) -> list[Finding]:
        rows = self._query(check)
        actual = next(iter(rows[0].values())) if rows and len(rows[0]) == 1 else rows
        if _satisfies(actual, check.comparison, check.expected):
            return []
        wanted = "" if check.comparison == "equals" else check.comparison.replace("_", " ") + " "
        message = f"The check “{name_of(check)}” gave {shown(actual)}, expected {wanted}{shown(check.expected)}."
        return [Finding("wrong_state", message, expected=check.expected, actual=actual)]

    def _query(self, check: SqlCheck | AnswerCheck) -> list[dict[str, Json]]:
        app = self._final_world.open(check.app, now=self.scenario.start, time_zone=self.scenario.document.time_zone)
        return list(app.query(check.query))  # type: ignore[attr-defined]

    def _where(self, where: Mapping[str, Check], record: Json) -> list[Difference]:
        found = []
        for path, check in where.items():
            value = at_path(record, path)
            found += self.comparer.field(path, check, None if value is MISSING else value)
        return found

    def _is_ruled_out(self, where: Mapping[str, Check], record: Json) -> bool:
        """Stops at the first difference that no judge could forgive."""
        found = (difference for path, check in where.items() for difference in self._where({path: check}, record))
        return any(difference.required and not difference.questions for difference in found)

    def _final_records(self, app: str, table: str) -> dict[str, Json]:
        if (app, table) not in self._plain_tables:
            self._plain_tables[app, table] = plain(self._final_world.tables[app, table])
        return self._plain_tables[app, table]

    def _at(self, step: Step | None, finding: Finding) -> Finding:
        return finding if step is None else replace(finding, step=self.number(step), tool=step.tool)

    @cached_property
    def _final_world(self) -> World:
        return self.scenario.world.after(change for step in self.steps for change in step.changes)


def _nearest(
    keys: list[str], where: Mapping[str, Check], differences: Mapping[str, list[Difference]], touched: Container[str]
) -> str:
    """The record that a check most likely means. A field that few records satisfy, such as an id, tells the most."""
    failed = {key: {difference.field for difference in found} for key, found in differences.items()}
    satisfying = {path: sum(path not in fields for fields in failed.values()) for path in where}

    def likeness(key: str) -> tuple[bool, float, bool]:
        names_it = any(satisfying[path] == 1 and path.endswith("id") for path in where.keys() - failed[key])
        return names_it, sum(1 / satisfying[path] for path in where if path not in failed[key]), key in touched

    return max(keys, key=likeness)


def _satisfies(actual: Json, comparison: str, expected: Json) -> bool:
    if comparison == "contains":
        return str(expected) in str(actual)
    if comparison == "equals":
        return bool(actual == expected)
    comparable = all(map(is_number, (actual, expected))) or all(isinstance(v, str) for v in (actual, expected))
    return comparable and bool(actual > expected if comparison == "greater_than" else actual < expected)


def _how_many(check: RecordsCheck) -> str:
    return f"{check.comparison.replace('_', ' ')} {counted(check.count, 'record')}"


def _having(where: Mapping[str, Check]) -> str:
    given = {path: check.value or check.one_of or check.contains_all for path, check in where.items()}
    return call_shown("", given)


def _contrast(difference: Difference) -> str:
    wanted = difference.wanted or shown(difference.expected)
    return f"has {difference.field} {shown(difference.actual)}, expected {wanted}"
