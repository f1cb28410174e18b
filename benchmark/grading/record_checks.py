"""Checks on the records that a table holds at the end, and which record and step a failure is down to."""

import operator
from collections import defaultdict
from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from functools import cached_property

from benchmark.grading.comparison import Comparer, Difference, fits
from benchmark.grading.explanation import finding_for
from benchmark.grading.judge import Rulings
from benchmark.grading.labels import Labels, field_name
from benchmark.grading.verdict import Finding, Kind, Numbering
from benchmark.grading.wording import call_shown, counted
from benchmark.scenario import Check, RecordsCheck
from benchmark.simulation import Json
from benchmark.simulation.step import Step
from benchmark.simulation.store import Change

_COUNTS: dict[str, Callable[[int, int], bool]] = {
    "exactly": operator.eq,
    "at_least": operator.ge,
    "at_most": operator.le,
}
_FIELDS_SHOWN = 4


class FinalTable:
    """A record that the agent left alone fails a check as `missing_write`, and one that it wrote as `wrong_state`.

    checks: all those on this table.
    writes: the agent's changes to it, in order, each with its step.
    is_meant: whether the reference makes a record, by its key, satisfy a check.
    """

    def __init__(
        self,
        records: Mapping[str, Json],
        checks: Sequence[RecordsCheck],
        writes: Sequence[tuple[Change, Step]],
        is_meant: Callable[[RecordsCheck, str], bool],
        labels: Labels,
        comparer: Comparer,
        rulings: Rulings,
        number: Numbering,
    ) -> None:
        self.records, self.checks, self.comparer, self.rulings, self.number = records, checks, comparer, rulings, number
        self.is_meant, self.labels = is_meant, labels
        self.touched = {change.key: step for change, step in writes}
        self.added = {change.key for change, _ in writes if change.before is None}
        self.removed = {c.key: c.before for c, _ in writes if c.after is None and c.key not in records}

    def findings(self, check: RecordsCheck) -> list[Finding]:
        differences = {
            key: list(self.comparer.record(check.where, record))
            for key, record in self.records.items()
            if not self._is_ruled_out(check.where, record)
        }
        fitting = {key: fits(found, self.rulings, ask=True) for key, found in differences.items()}
        sure, unsure = ([key for key in fitting if fitting[key] is state] for state in (True, None))
        outcomes = {_COUNTS[check.comparison](len(sure) + more, check.count) for more in range(len(unsure) + 1)}
        if outcomes == {True}:
            notes = (
                (key, d) for key in sure for d in differences[key] if d.stands(self.rulings, ask=True) is not False
            )
            return [
                finding_for(note, self.rulings, "wrong_state", self._contrast(check, key, note)) for key, note in notes
            ]

        if True not in outcomes and len(sure) > check.count:
            return [self._surplus(check, sure)]
        # Only the search for the nearest record needs every difference of those that were ruled out.
        every = {**self.records, **self.removed}
        differences = {key: list(self.comparer.record(check.where, record)) for key, record in every.items()}
        failed = {key: {difference.field for difference in found} for key, found in differences.items()}
        near = unsure if True in outcomes else [k for k in every if not fitting.get(k) and k not in unsure]
        near = [key for key in near if True in outcomes or self._may_be_meant(check, key, failed[key])]
        key = self._nearest(near, check.where, failed)
        if key is None:
            return [self._miscount(check, f"{self._wanted(check)}, but there {_are(len(sure))}", sure, None)]
        if key in self.removed:
            sentence = f"{self._record(check, key)} should still be there, but was removed"
            return [self._miscount(check, sentence, sure, key)]
        gravity = {True: 2, None: 1, False: 0}
        difference = max(differences[key], key=lambda d: (d.required, gravity[d.stands(self.rulings)]))
        sentence = self._contrast(check, key, difference) + (self._when(key) or ", and no call changed it")
        return [self._blamed(key, finding_for(difference, self.rulings, self._kind(key), sentence))]

    def _surplus(self, check: RecordsCheck, sure: list[str]) -> Finding:
        key = next((key for key in reversed(sure) if key in self.touched), None)
        if check.count == 0 and len(sure) == 1:
            sentence = f"{self._record(check, sure[0])} should not be there, but is"
        else:
            sentence = f"{self._wanted(check)}, but there {_are(len(sure))}"
        finding = self._miscount(check, sentence, sure, key)
        return replace(finding, kind="extra_write") if key in self.added else finding

    def _record(self, check: RecordsCheck, key: str) -> str:
        named = self.labels.record(check.table, key)
        return named[0].upper() + named[1:]

    def _wanted(self, check: RecordsCheck) -> str:
        fields = [
            f"{field_name(path)} {self.labels.value(_asked(own))}" for path, own in check.where.items() if _asked(own)
        ]
        how_many = f"{check.comparison.replace('_', ' ')} {counted(check.count, self.labels.noun(check.table))}"
        return f"There should be {how_many}" + (f" with {', '.join(fields[:_FIELDS_SHOWN])}" if fields else "")

    def _contrast(self, check: RecordsCheck, key: str, difference: Difference) -> str:
        wanted = difference.wanted.replace("it to ", "", 1).replace("it not to ", "not ", 1)
        if not difference.wanted.startswith("it "):
            wanted = f"be {wanted or self.labels.value(difference.expected)}"
        record, actual = self.labels.record(check.table, key), self.labels.value(difference.actual)
        return f"The {field_name(difference.field)} of {record} should {wanted}, but is {actual}"

    def _miscount(self, check: RecordsCheck, sentence: str, sure: list[str], key: str | None) -> Finding:
        finding = Finding(self._kind(key), f"{sentence}{self._when(key)}.", expected=check.count, actual=len(sure))
        return self._blamed(key, finding)

    def _kind(self, key: str | None) -> Kind:
        return "wrong_state" if key in self.touched else "missing_write"

    def _when(self, key: str | None) -> str:
        return f", at step {self.number(self.touched[key])}" if key in self.touched else ""

    def _blamed(self, key: str | None, finding: Finding) -> Finding:
        if key not in self.touched:
            return finding
        return replace(finding, step=self.number(self.touched[key]), tool=self.touched[key].tool)

    def _is_ruled_out(self, where: Mapping[str, Check], record: Json) -> bool:
        """Stops at the first difference that no judge could forgive."""
        return any(found.required and not found.questions for found in self.comparer.record(where, record))

    def _may_be_meant(self, check: RecordsCheck, key: str, failed: set[str]) -> bool:
        """A record that is just as another check wants it was not a poor try at this one.

        One that the agent left alone is meant only if the check names it, or the reference changes it in just this way.
        """
        if key in self.touched:
            return failed.isdisjoint(self._pinned[key]) and (key in self.added or len(failed) < len(check.where))
        return any(own.value == key for own in check.where.values()) or self.is_meant(check, key)

    @cached_property
    def _pinned(self) -> dict[str, set[str]]:
        """For each record that the agent wrote, the fields that are asked for by the checks which it satisfies."""
        pinned: dict[str, set[str]] = defaultdict(set)
        for check in self.checks:
            for key in self.touched.keys() & self.records.keys() if check.count else ():
                if not self._is_ruled_out(check.where, self.records[key]):
                    pinned[key].update(check.where)
        return pinned

    def _nearest(self, keys: list[str], where: Mapping[str, Check], failed: Mapping[str, set[str]]) -> str | None:
        """The record that a check most likely means. A field that few records satisfy, such as an id, tells most."""
        satisfying = {path: sum(path not in fields for fields in failed.values()) for path in where}

        def likeness(key: str) -> tuple[bool, float, bool]:
            met = [path for path in where if path not in failed[key]]
            names_it = any(satisfying[path] == 1 and path.endswith("id") for path in met)
            return names_it, sum(1 / satisfying[path] for path in met), key in self.touched

        return max(keys, key=likeness, default=None)


def wanted_by(check: RecordsCheck) -> str:
    how_many = f"{check.comparison.replace('_', ' ')} {counted(check.count, 'record')}"
    return f"{how_many} in {check.app}.{check.table}{having(check.where)}"


def having(where: Mapping[str, Check]) -> str:
    return call_shown("", {path: _asked(check) for path, check in where.items()})


def _asked(check: Check) -> Json:
    return check.value or check.one_of or check.contains_all


def _are(count: int) -> str:
    return {0: "is none", 1: "is 1"}.get(count, f"are {count}")
