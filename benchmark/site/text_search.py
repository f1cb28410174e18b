"""Makes `icontains` ignore the case of every alphabet. SQLite's own LIKE ignores only that of ASCII."""

import unicodedata
from typing import Any

from django.db.backends.signals import connection_created
from django.db.models import CharField, TextField
from django.db.models.lookups import IContains
from django.dispatch import receiver


def _folded(text: object) -> str | None:
    return None if text is None else unicodedata.normalize("NFKC", str(text)).casefold()


@receiver(connection_created)
def _add_folding(connection: Any, **_: object) -> None:
    if connection.vendor == "sqlite":
        connection.connection.create_function("folded", 1, _folded, deterministic=True)


@CharField.register_lookup
@TextField.register_lookup
class ContainsInAnyCase(IContains):
    """An ASCII word is left to LIKE, which calls no Python for each row."""

    def as_sqlite(self, compiler: Any, connection: Any) -> Any:
        if not isinstance(self.rhs, str) or self.rhs.isascii():
            return self.as_sql(compiler, connection)
        column, parameters = self.process_lhs(compiler, connection)
        return f"instr(folded({column}), %s) > 0", [*parameters, _folded(self.rhs)]
