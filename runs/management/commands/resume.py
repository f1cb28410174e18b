from typing import Any

from django.core.management import CommandParser

from benchmark.site.arguments import add_json_option
from runs.agents.lookup import take_keys_from_environment
from runs.lifecycle import controls
from runs.lifecycle.lookup import find_run
from runs.management.run_command import RunCommand


class Command(RunCommand):
    help = "Go on with a run that was paused, cancelled or interrupted, and show its progress."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("run", metavar="RUN", help="its number")
        parser.add_argument("--retry-errors", action="store_true", help="give each errored episode a new attempt")
        parser.add_argument("--cost-cap", type=float, metavar="DOLLARS", help="a new cap for the whole run")
        add_json_option(parser)

    def handle(self, *args: Any, **options: Any) -> None:
        run = find_run(options["run"])
        if options["cost_cap"] is not None:
            controls.set_cost_cap(run, options["cost_cap"])
        take_keys_from_environment(run)
        controls.resume(run)
        if options["retry_errors"]:
            controls.retry_errors(run)
        self.follow(run, as_json=options["json"])
