"""What every command shares."""

from argparse import SUPPRESS
from typing import Any

from django.core.management import BaseCommand, CommandError, CommandParser

from benchmark.simulation import InputError


class RehearsalCommand(BaseCommand):
    """Its help lists only its own options, and an InputError ends it with one line."""

    # Django's checks import every view.
    requires_system_checks = []

    def create_parser(self, prog_name: str, subcommand: str, **options: Any) -> CommandParser:
        # A script that shortened an option would break when a release adds one that starts alike.
        return super().create_parser(prog_name, subcommand, allow_abbrev=False, **options)

    def add_base_argument(self, parser: CommandParser, *names: str, **options: Any) -> None:
        options["help"] = SUPPRESS
        parser.add_argument(*names, **options)

    def execute(self, *args: Any, **options: Any) -> Any:
        try:
            return super().execute(*args, **options)
        except InputError as error:
            raise CommandError(error) from None
