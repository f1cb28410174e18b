from typing import Any

from django.core.management import BaseCommand, CommandParser

from benchmark.site.arguments import positive
from benchmark.site.worker import work


class Command(BaseCommand):
    help = "Run a worker alone."
    requires_system_checks = []

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("--threads", type=positive, help="how many episodes it plays at once")

    def handle(self, *args: Any, threads: int | None, **options: Any) -> None:
        work(self._announce, threads)

    def _announce(self) -> None:
        self.stdout.write("The worker is ready.")
        self.stdout.flush()
