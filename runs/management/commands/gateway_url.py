from typing import Any

from django.conf import settings
from django.core.management import BaseCommand, CommandError, CommandParser

from benchmark.simulation import InputError
from benchmark.site.addresses import site_url
from benchmark.site.arguments import positive
from runs.finding import find_agent
from runs.gateway.issuing import DEFAULT_AGENT, Offer, issue
from runs.management.setting_options import add_setting_options, chosen_settings
from scenarios.finding import find_scenario, find_suite


class Command(BaseCommand):
    help = "Print a new secret base URL that serves a scenario or a suite to OpenEnv and MCP clients."
    requires_system_checks = []

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("scenario", metavar="SCENARIO", nargs="?", help="a bundled or imported scenario's name")
        parser.add_argument("--suite", help="in place of a scenario")
        parser.add_argument("--port", type=positive, default=settings.DEFAULT_PORT, help="as given to up")
        parser.add_argument(
            "--agent", default="", help=f"the name to record episodes under; by default {DEFAULT_AGENT}"
        )
        parser.add_argument("--ranked", action="store_true", help="make a run, in which each first attempt counts")
        parser.add_argument("--repeats", type=positive, default=1, help="of each scenario, in a ranked run")
        parser.add_argument("--no-record", action="store_true", help="keep no episodes, for training")
        parser.add_argument("--seed", type=int, default=0)
        parser.add_argument("--judge", help="exact, or a saved model's name; by default there is none")
        parser.add_argument("--app-agent", help="the saved model behind Agent2Agent's apps")
        add_setting_options(parser)

    def handle(self, *args: Any, scenario: str | None, suite: str | None, **options: Any) -> None:
        if bool(scenario) == bool(suite):
            raise CommandError("Name either a scenario, or a suite with --suite.")
        try:
            issued = issue(
                Offer(
                    find_scenario(scenario) if scenario else find_suite(suite or ""),
                    options["agent"],
                    options["ranked"],
                    not options["no_record"],
                    options["repeats"],
                    options["seed"],
                    chosen_settings(options),
                    find_agent(options["judge"]) if options["judge"] else None,
                    find_agent(options["app_agent"]) if options["app_agent"] else None,
                )
            )
        except InputError as error:
            raise CommandError(error) from None
        if run := issued.url.run:
            self.stderr.write(f"Run {run.pk}: {run.episodes.count():,} episodes wait at this URL.", style_func=str)
        for split in issued.left_out:
            self.stderr.write(f"The split {split} is left out, because it needs --app-agent.", style_func=str)
        self.stdout.write(issued.base_url(site_url(options["port"])))
