from typing import Any

from django.conf import settings
from django.core.management import BaseCommand, CommandParser

from accounts.links import sign_in_path
from accounts.models import User
from benchmark.site.addresses import site_url
from benchmark.site.serving import serve_until_stopped


class Command(BaseCommand):
    help = "Start the web app and a worker on this machine, and print a link that signs you in."
    requires_system_checks = []

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("--port", type=int, default=settings.DEFAULT_PORT, help="0 picks a free port")

    def handle(self, *args: Any, port: int, **options: Any) -> None:
        serve_until_stopped("127.0.0.1", port, web_processes=1, workers=1, on_ready=self._announce)

    def _announce(self, port: int) -> None:
        link = site_url(port) + sign_in_path(User.objects.local_owner())
        self.stdout.write(f"Rehearsal is running. Open this link within an hour to sign in:\n\n{link}\n\n")
        self.stdout.write("Ctrl-C stops it." if settings.DATABASE_URL else f"Data is in {settings.HOME}. Ctrl-C stops.")
        self.stdout.flush()
