from typing import Any

from django.conf import settings
from django.core.management import BaseCommand, CommandParser

from benchmark.site.arguments import positive
from benchmark.site.serving import serve_until_stopped


class Command(BaseCommand):
    help = "Serve the pages, the API and the gateway, with no worker."
    requires_system_checks = []

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("--host", default="127.0.0.1")
        parser.add_argument("--port", type=int, default=settings.DEFAULT_PORT, help="0 picks a free port")
        parser.add_argument("--processes", type=positive, default=1)

    def handle(self, *args: Any, host: str, port: int, processes: int, **options: Any) -> None:
        def announce(port: int) -> None:
            self.stdout.write(f"Serving on http://{host}:{port}")
            self.stdout.flush()

        serve_until_stopped(host, port, web_processes=processes, workers=0, on_ready=announce)
