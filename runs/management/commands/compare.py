import json
from typing import Any

from django.core.management import CommandError, CommandParser

from benchmark.simulation import Json
from benchmark.site.arguments import add_json_option
from benchmark.site.commands import RehearsalCommand
from benchmark.site.templatetags.figures import percent
from runs.management.boards import add_suite_options
from runs.management.tables import as_table
from runs.results.compare.comparison import compare, public_comparison
from runs.results.leaderboard.wording import p_value, points

DROP, UNFINISHED = 3, 4


class Command(RehearsalCommand):
    help = "Compare two agents or two runs, scenario by scenario."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("a", metavar="FIRST", help="an agent's name, a run's number, or run:NUMBER:AGENT")
        parser.add_argument("b", metavar="SECOND", help="likewise; differences are the second less the first")
        add_suite_options(parser)
        parser.add_argument(
            "--fail-on-drop",
            action="store_true",
            help=f"exit with {DROP} if the second is significantly worse, and {UNFINISHED} if that cannot be checked",
        )
        add_json_option(parser)

    def handle(self, *args: Any, a: str, b: str, **options: Any) -> None:
        found = compare(a, b, options["suite"], options["suite_version"])
        for side in (found["a"], found["b"]):
            if side["incomplete_because"]:
                self.stderr.write(f"{side['name']} is incomplete: {side['incomplete_because']}.")
        if options["json"]:
            self.stdout.write(json.dumps(public_comparison(found)))
        else:
            self._print(found)
        if options["fail_on_drop"]:
            _fail_on_drop(found)

    def _print(self, found: dict[str, Json]) -> None:
        names = [found["a"]["name"], found["b"]["name"]]
        if found["settings"]:
            rows = [
                [s["name"] + " (changes the task)" * s["changes_the_task"], s["a"], s["b"]] for s in found["settings"]
            ]
            self.stdout.write(as_table(["Setting", *names], rows, names=3))
            self.stdout.write("")
        overall = {
            "name": "Overall",
            "a": found["a"]["score"],
            "b": found["b"]["score"],
            "difference": found["difference"],
        }
        if parts := [part for part in (overall, *found["splits"], *found["agents"]) if part["difference"]]:
            headings = ["", *names, "Difference", "95% interval", "Test", "Wins", "Ties", "Losses"]
            self.stdout.write(as_table(headings, [_cells(part) for part in parts]))
            self.stdout.write("")
        self.stdout.write(found["conclusion"])


def _cells(part: dict[str, Json]) -> list[str]:
    gap = part["difference"]
    return [
        part["name"],
        *(percent(part[side]["value"], 1) for side in "ab"),
        points(gap["value"]),
        f"{points(gap['low'])} to {points(gap['high'])}",
        p_value(gap["p"]),
        *(f"{gap[count]:,}" for count in ("wins", "ties", "losses")),
    ]


def _fail_on_drop(found: dict[str, Json]) -> None:
    gap, second = found["difference"], found["b"]
    if gap and gap["significant"] and gap["value"] < 0:
        raise CommandError(found["conclusion"], returncode=DROP)
    has_unplayed = second["incomplete_because"] and (second["counts"]["waiting"] or second["counts"]["cancelled"])
    if not gap or has_unplayed or second["lost_to_errors"]:
        message = f"A drop could be hidden: {second['name']} lacks results for some of the scenarios."
        raise CommandError(message, returncode=UNFINISHED)
