"""Plain SQL for the queries of every call. Building them through the ORM cost twice as much as all the rest."""

from django.db import DEFAULT_DB_ALIAS

from runs.models import GatewaySession
from runs.statements import columns_of, fields_of, select
from scenarios.models.fields import CompressedJSONField

_URL_WORKS = """
    SELECT 1 FROM runs_gatewayurl AS url LEFT JOIN accounts_user AS author ON author.id = url.author_id
    WHERE url.digest = %s AND url.revoked_at IS NULL AND (author.id IS NULL OR author.is_active)
"""


def url_works(digest: str) -> bool:
    """A URL stops with its maker's account, as an API token does."""
    return bool(select(_URL_WORKS, digest))


def find_session(url_id: int, name: str) -> GatewaySession | None:
    fields = fields_of(GatewaySession)
    statement = f"SELECT id, {columns_of(GatewaySession)} FROM runs_gatewaysession WHERE url_id = %s AND name = %s"
    if not (rows := select(statement, url_id, name)):
        return None
    session = GatewaySession.from_db(DEFAULT_DB_ALIAS, ["id", *fields], rows[0])
    session.attempt = fields["attempt"].to_python(session.attempt)
    session.is_shared, session.end = bool(session.is_shared), CompressedJSONField().from_db_value(session.end)
    return session
