"""What the commands that read a leaderboard have in common."""

from collections.abc import Sequence
from typing import Any

from django.core.management import CommandParser
from rich.console import Console
from rich.table import Column, Table
from rich.text import Text

from benchmark.site.arguments import positive
from runs.leaderboard.board import Choice
from runs.leaderboard.choosing import BoardForm
from runs.management.following import RunCommand
from runs.models import Agent
from scenarios.models import SuiteVersion

_NEVER_WRAPPED = 10_000


class TableCommand(RunCommand):
    def add_suite_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("--suite", default="", help="by default, the latest run's")
        parser.add_argument("--suite-version", type=positive, metavar="N", help="by default, the newest that has a run")

    def print_table(self, headings: Sequence[str], rows: Sequence[Sequence[str]], *, names: int = 1) -> None:
        """The first `names` columns are text, and the rest figures."""
        columns = [Column(Text(text), justify="left" if n < names else "right") for n, text in enumerate(headings)]
        table = Table(*columns, box=None, pad_edge=False)
        for row in rows:
            table.add_row(*map(Text, row))
        console = Console(width=_NEVER_WRAPPED)
        with console.capture() as printed:
            console.print(table)
        self.stdout.write(printed.get())


class BoardCommand(TableCommand):
    def add_arguments(self, parser: CommandParser) -> None:
        self.add_suite_arguments(parser)
        parser.add_argument("--policy", help="with --judge and --clock, picks a setup; by default, the latest run's")
        parser.add_argument("--judge", help="a judge's name, or none")
        parser.add_argument("--clock", help="measured, instant, or such as 'fixed 1 s'")
        parser.add_argument("--weights", choices=Agent.Weights.values)
        parser.add_argument("--provider")
        parser.add_argument("--tag")
        parser.add_argument("--baselines", choices=["hide", "only"])

    def chosen(self, options: dict[str, Any]) -> tuple[SuiteVersion, Choice]:
        return BoardForm(options | {"version": options["suite_version"]}).chosen(page=None)
