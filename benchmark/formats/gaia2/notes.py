"""The text file in which an export says what it left out."""

from collections import defaultdict

from benchmark.formats.gaia2.losses import losses_of
from benchmark.formats.gaia2.writing import obstacle_in
from benchmark.scenario import Scenario

NOTES = "not-expressed.txt"


class Notes:
    def __init__(self) -> None:
        self._by_subject: dict[str, dict[str, None]] = defaultdict(dict)
        self._seen: set[str] = set()

    def add(self, subject: str, *notes: str) -> None:
        for note in notes:
            self._by_subject[subject][note] = None

    def add_scenario(self, scenario: Scenario) -> None:
        if scenario.digest in self._seen:
            return
        self._seen.add(scenario.digest)
        if obstacle := obstacle_in(scenario):
            self.add(scenario.name, f"Not in Gaia2's format: {obstacle}.")
        else:
            self.add(scenario.name, *losses_of(scenario))

    def text(self) -> bytes:
        parts = ["\n  ".join([subject, *notes]) for subject, notes in self._by_subject.items()]
        return ("\n\n".join(parts or ["Nothing was left out."]) + "\n").encode()
