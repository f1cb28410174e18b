from typing import Any

from django.core.management import BaseCommand, CommandError, CommandParser

from accounts.forms import InvitationForm
from accounts.links import reset_password
from accounts.models import Role
from benchmark.site.addresses import site_url


class Command(BaseCommand):
    help = "Add a person, such as a team's first admin, and print the link where they choose a password."
    requires_system_checks = []

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("username")
        parser.add_argument("--role", choices=Role.values, default=Role.RESEARCHER)
        parser.add_argument("--port", type=int, help="as given to up")

    def handle(self, *args: Any, username: str, role: str, port: int | None, **options: Any) -> None:
        form = InvitationForm({"username": username, "role": role})
        if not form.is_valid():
            raise CommandError(" ".join(str(error) for errors in form.errors.values() for error in errors))
        self.stdout.write(site_url(port) + reset_password(form.save()))
