"""The rows of the table that `make bench` prints."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Row:
    """holds: None for a figure that is only reported."""

    work: str
    figure: str
    target: str = ""
    holds: bool | None = None

    def __str__(self):
        verdict = {True: "yes", False: "**no**", None: ""}[self.holds]
        return f"| {self.work} | {self.figure} | {self.target} | {verdict} |"


HEADER = "| Work | Figure | Target | Holds |\n|---|---|---|---|"


def ms(seconds):
    return f"{seconds * 1000:,.{2 if seconds < 0.01 else 0}f} ms"


def size(count):
    return f"{count / 1e3:,.0f} kB" if count < 1e6 else f"{count / 1e6:,.{1 if count < 1e7 else 0}f} MB"
