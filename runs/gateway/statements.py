"""Plain SQL for the queries of every call. Building them through the ORM cost twice as much as all the rest."""

from collections.abc import Mapping, Sequence
from functools import cache
from typing import Any

from django.db import DEFAULT_DB_ALIAS, connections, models

from runs.models import GatewaySession
from scenarios.models.fields import CompressedJSONField

_URL_WORKS = """
    SELECT 1 FROM runs_gatewayurl AS url LEFT JOIN accounts_user AS author ON author.id = url.author_id
    WHERE url.digest = %s AND url.revoked_at IS NULL AND (author.id IS NULL OR author.is_active)
"""


def url_works(digest: str) -> bool:
    """A URL stops with its maker's account, as an API token does."""
    with connections[DEFAULT_DB_ALIAS].cursor() as cursor:
        cursor.execute(_URL_WORKS, [digest])
        return cursor.fetchone() is not None


def find_session(url_id: int, name: str) -> GatewaySession | None:
    fields = _fields(GatewaySession)
    with connections[DEFAULT_DB_ALIAS].cursor() as cursor:
        statement = f"SELECT id, {_columns(GatewaySession)} FROM runs_gatewaysession WHERE url_id = %s AND name = %s"
        cursor.execute(statement, [url_id, name])
        if (row := cursor.fetchone()) is None:
            return None
    session = GatewaySession.from_db(DEFAULT_DB_ALIAS, ["id", *fields], row)
    session.attempt = fields["attempt"].to_python(session.attempt)
    session.is_shared, session.end = bool(session.is_shared), CompressedJSONField().from_db_value(session.end)
    return session


def update_session(session: GatewaySession, values: Mapping[str, Any]) -> bool:
    """Only if its stored revision is still the one that was read."""
    connection, fields = connections[DEFAULT_DB_ALIAS], _fields(GatewaySession)
    assignments = ", ".join(f'"{fields[name].column}" = %s' for name in values)
    prepared = [fields[name].get_db_prep_save(value, connection) for name, value in values.items()]
    with connection.cursor() as cursor:
        statement = f"UPDATE runs_gatewaysession SET {assignments} WHERE id = %s AND revision = %s"
        cursor.execute(statement, [*prepared, session.pk, session.revision])
        return bool(cursor.rowcount)


def insert(rows: Sequence[models.Model]) -> None:
    """Rows of one model, which do not learn their ids."""
    connection = connections[DEFAULT_DB_ALIAS]
    with connection.cursor() as cursor:
        for row in rows:
            fields = _fields(type(row))
            columns, blanks = _columns(type(row)), ", ".join(["%s"] * len(fields))
            prepared = [field.get_db_prep_save(getattr(row, name), connection) for name, field in fields.items()]
            cursor.execute(f"INSERT INTO {row._meta.db_table} ({columns}) VALUES ({blanks})", prepared)


@cache
def _fields(model: type[models.Model]) -> dict[str, "models.Field[Any, Any]"]:
    return {field.attname: field for field in model._meta.concrete_fields if not field.primary_key}


@cache
def _columns(model: type[models.Model]) -> str:
    return ", ".join(f'"{field.column}"' for field in _fields(model).values())
