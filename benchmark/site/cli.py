"""The entry point behind `manage.py` and the `rehearsal` command."""

import os
import secrets
import sys
from importlib.metadata import version

import django
from django.conf import settings
from django.core.exceptions import ImproperlyConfigured
from django.core.management import execute_from_command_line, get_commands, load_command_class
from django.db import OperationalError

from benchmark.site.database import prepare_database

WITHOUT_DATABASE = {"play", "gateway_stdio", "check", "diffsettings", "makemigrations", "spectacular"}
MIGRATE_BY_HAND = {"migrate", "showmigrations", "sqlmigrate"}
OUR_APPS = {"benchmark.site", "accounts", "scenarios", "runs"}


def main() -> None:
    command = sys.argv[1] if len(sys.argv) > 1 else "help"
    if command in ("version", "--version"):
        print(f"Rehearsal {version('rehearsal')}")
        return
    if command in ("play", "gateway_stdio"):
        # It signs nothing, and a throwaway key keeps it from touching the data folder.
        os.environ.setdefault("REHEARSAL_SECRET_KEY", secrets.token_urlsafe(50))
    try:
        django.setup()
        if sys.argv[1:] in ([], ["help"], ["-h"], ["--help"]):
            print(_overview())
            return
        if command in get_commands() and command not in WITHOUT_DATABASE and not {"-h", "--help"} & set(sys.argv):
            _warn_of_a_private_key()
            prepare_database(migrate=command not in MIGRATE_BY_HAND)
    except ImproperlyConfigured as error:
        sys.exit(str(error))
    except OperationalError as error:
        sys.exit(f"Cannot open the database: {error}")
    except OSError as error:
        sys.exit(f"Cannot use the data folder; set REHEARSAL_HOME to one that you can write to. {error}")
    execute_from_command_line()


def _warn_of_a_private_key() -> None:
    if settings.DATABASE_URL and not settings.GIVEN_SECRET_KEY:
        print(
            "Using this data folder's own secret key. Before you add a machine, set REHEARSAL_SECRET_KEY to the same "
            "value everywhere: sign-ins and saved keys work only under the key that made them.",
            file=sys.stderr,
        )


def _overview() -> str:
    """Our own commands, which Django's list would bury among its own."""
    lines = [
        f"  {name:<18}{load_command_class(app, name).help}"
        for name, app in sorted(get_commands().items())
        if app in OUR_APPS
    ]
    return "\n".join(["Commands:", *lines, "", "COMMAND --help gives the options. help --commands adds Django's own."])
