import json
from typing import Any

from django.core.management import CommandError, CommandParser

from benchmark.site.arguments import positive
from runs.leaderboard.board import leaderboard
from runs.leaderboard.wording import setup_in_words
from runs.management.boards import BoardCommand
from runs.publishing.methods import methods
from runs.publishing.tables import TABLE_FORMATS, caption, readable_table


class Command(BoardCommand):
    help = "Print a suite's leaderboard."

    def add_arguments(self, parser: CommandParser) -> None:
        super().add_arguments(parser)
        parser.add_argument("-k", type=positive, help="for pass@k and pass^k")
        parser.add_argument("--sort", help="such as --sort=cost, --sort=-calls or --sort=-column:time")
        output = parser.add_mutually_exclusive_group()
        output.add_argument("--format", choices=[*TABLE_FORMATS, "methods"])
        output.add_argument("--json", action="store_true")

    def handle(self, *args: Any, **options: Any) -> None:
        board = leaderboard(*self.chosen(options))
        for setup in board["setups"]:
            if {**(board["setup"] or {}), "rows": setup["rows"]} != setup:
                self.stderr.write(f"Other rows ({setup['rows']}) have the {setup_in_words(setup)}.", str)
        if options["json"]:
            self.stdout.write(json.dumps(board))
        elif not board["rows"]:
            raise CommandError(f"No results on {board['suite']['name']} v{board['suite']['version']} fit.")
        elif options["format"]:
            write = methods if options["format"] == "methods" else TABLE_FORMATS[options["format"]].write
            self.stdout.write(write(board))
        else:
            self.stdout.write(caption(board))
            self.print_table(*readable_table(board), names=2)
            for row in board["rows"]:
                if row["unranked_because"]:
                    self.stdout.write(f"{row['label']} is unranked: {row['unranked_because']}.")
