"""Checks on the records that a table holds at the end, and which record and step a failure is down to."""

import operator
from collections import defaultdict
from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from functools import cached_property

from benchmark.grading.comparison import Comparer, Difference, fits
from benchmark.grading.explanation import finding_for
from benchmark.grading.judge import Rulings
from benchmark.grading.verdict import Finding, Kind, Numbering
from benchmark.grading.wording import call_shown, counted, shown
from benchmark.scenario import Check, RecordsCheck
from benchmark.simulation import Json
from benchmark.simulation.step import Step
from benchmark.simulation.store import Change

_COUNTS: dict[str, Callable[[int, int], bool]] = {
    "exactly": operator.eq,
    "at_least": operator.ge,
    "at_most": operator.le,
}


class FinalTable:
    """A record that the agent left alone fails a check as `missing_write`, and one that it wrote as `wrong_state`.

    checks: all those on this table.
    writes: the agent's changes to it, in order, each with its step.
    """

    def __init__(
        self,
        records: Mapping[str, Json],
        checks: Sequence[RecordsCheck],
        writes: Sequence[tuple[Change, Step]],
        comparer: Comparer,
        rulings: Rulings,
        number: Numbering,
    ) -> None:
        self.records, self.checks, self.comparer, self.rulings, self.number = records, checks, comparer, rulings, number
        self.touched = {change.key: step for change, step in writes}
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
            notes = (d for key in sure for d in differences[key] if d.stands(self.rulings, ask=True) is not False)
            return [finding_for(note, self.rulings, "wrong_state", _contrast(note)) for note in notes]

        sentence = f"{f'{check.name}: expected' if check.name else 'Expected'} {wanted_by(check)}, found {len(sure)}"
        if True not in outcomes and len(sure) > check.count:
            return [self._miscount(check, sentence, sure, next((k for k in reversed(sure) if k in self.touched), None))]
        # Only the search for the nearest record needs every difference of those that were ruled out.
        every = {**self.records, **self.removed}
        differences = {key: list(self.comparer.record(check.where, record)) for key, record in every.items()}
        failed = {key: {difference.field for difference in found} for key, found in differences.items()}
        near = unsure if True in outcomes else [k for k in every if not fitting.get(k) and k not in unsure]
        near = [key for key in near if True in outcomes or self._may_be_meant(check, key, failed[key])]
        key = self._nearest(near, check.where, failed)
        if key is None or key in self.removed:
            return [self._miscount(check, sentence + "; the nearest was removed" * (key is not None), sure, key)]
        gravity = {True: 2, None: 1, False: 0}
        difference = max(differences[key], key=lambda d: (d.required, gravity[d.stands(self.rulings)]))
        sentence += f"; the nearest {_contrast(difference)}{self._when(key) or ', and was never touched'}"
        return [self._blamed(key, finding_for(difference, self.rulings, self._kind(key), sentence))]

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
        """A record that is just as another check wants it was not a poor try at this one."""
        return failed.isdisjoint(self._pinned[key]) if key in self.touched else len(failed) < len(check.where)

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
    return call_shown("", {path: check.value or check.one_of or check.contains_all for path, check in where.items()})


def _contrast(difference: Difference) -> str:
    wanted = difference.wanted or shown(difference.expected)
    return f"has {difference.field} {shown(difference.actual)}, expected {wanted}"
