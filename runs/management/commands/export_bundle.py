from pathlib import Path
from typing import Any

from django.core.management import CommandError, CommandParser

from benchmark.site.commands import RehearsalCommand
from runs.management.boards import add_board_options, chosen_board
from runs.results.bundles.schema import EXTENSION
from runs.results.bundles.writer import export_bundle


class Command(RehearsalCommand):
    help = "Write a leaderboard's scenarios and episodes as a bundle that others can regrade."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("file", type=Path, metavar="FILE", help=f"a new file, such as results.{EXTENSION}")
        add_board_options(parser)
        parser.add_argument(
            "--withhold", nargs="+", action="extend", default=[], metavar="NAME", help="scenarios or splits"
        )

    def handle(self, *args: Any, file: Path, **options: Any) -> None:
        chunks = export_bundle(*chosen_board(options), options["withhold"])
        try:
            with file.open("xb") as bundle:
                bundle.writelines(chunks)
        except OSError as error:
            raise CommandError(f"Cannot write {file}: {error.strerror}.") from None
        self.stdout.write(f"Wrote {file} ({file.stat().st_size:,} bytes).")
