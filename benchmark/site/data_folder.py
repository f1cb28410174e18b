"""What REHEARSAL_HOME holds for an installation that lives on one machine."""

import secrets
from contextlib import suppress
from pathlib import Path

from django.core.exceptions import ImproperlyConfigured
from filelock import FileLock

DATABASE_FILE = "rehearsal.sqlite3"
SECRET_KEY_FILE = "secret-key"


def stored_secret_key(home: Path) -> str:
    """Read the key, making it on first use. Only the user who owns the folder can read it."""
    path = home / SECRET_KEY_FILE
    if not path.exists():
        home.mkdir(mode=0o700, parents=True, exist_ok=True)
        with FileLock(home / "secret-key.lock"):
            if not path.exists():
                draft = path.with_suffix(".new")
                create_private(draft)
                draft.write_text(secrets.token_urlsafe(50))
                draft.replace(path)
    if not (key := path.read_text().strip()):
        raise ImproperlyConfigured(f"{path} is empty. Restore it, or delete it and enter your saved keys again.")
    return key


def create_private(path: Path) -> None:
    """Unless it exists. The folder may be one that others can read."""
    with suppress(FileExistsError):
        path.touch(mode=0o600, exist_ok=False)
