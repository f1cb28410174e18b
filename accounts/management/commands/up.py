from typing import Any

from django.conf import settings
from django.core.management import CommandParser

from accounts.links import sign_in_path
from accounts.models import User
from benchmark.site.addresses import site_url
from benchmark.site.arguments import add_port_option
from benchmark.site.commands import RehearsalCommand
from benchmark.site.startup import serve_until_stopped


class Command(RehearsalCommand):
    help = "Start the web app and a worker on this machine, and print a link that signs you in."

    def add_arguments(self, parser: CommandParser) -> None:
        add_port_option(parser, listens=True)

    def handle(self, *args: Any, port: int, **options: Any) -> None:
        serve_until_stopped("127.0.0.1", port, web_processes=1, workers=1, on_ready=self._announce)

    def _announce(self, port: int) -> None:
        link = site_url(port) + sign_in_path(User.objects.local_owner())
        self.stdout.write(f"Rehearsal is running. Open this link within an hour to sign in:\n\n{link}\n\n")
        self.stdout.write(("" if settings.DATABASE_URL else f"Data is in {settings.HOME}. ") + "Ctrl-C stops it.")
        self.stdout.flush()
