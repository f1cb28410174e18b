"""kombu's SQLAlchemy transport on a SQLite file, made fit for several processes and long use."""

from contextlib import closing
from queue import Empty
from typing import Any

from django.conf import settings
from filelock import FileLock
from kombu.transport import sqlalchemy
from sqlalchemy import URL, create_engine, event
from sqlalchemy.engine import Engine


class Channel(sqlalchemy.Channel):
    def _engine_from_config(self) -> Engine:
        # Not from the broker's URL, in which a "?" or "%" in the folder's name would mean something else.
        file = URL.create("sqlite", database=str(settings.HOME / "broker.sqlite3"))
        engine = create_engine(file, connect_args={"timeout": 60}, max_overflow=-1)
        event.listen(engine, "connect", _skip_waiting_for_the_disk)
        return engine

    def _open(self) -> Any:
        if opened := self._engines.get(self.connection.client.hostname):
            return opened
        with _set_up_lock():
            return super()._open()

    def _new_queue(self, queue: str, **options: Any) -> None:
        self._open()
        with _set_up_lock():
            super()._new_queue(queue, **options)

    def _get(self, queue: str, timeout: float | None = None) -> Any:
        # kombu's own look takes the write lock, and at twenty a second it took a twentieth of a core.
        with closing(self._open()[0].raw_connection()) as connection:
            if not connection.execute(f"SELECT 1 FROM {self.message_tablename} WHERE visible LIMIT 1").fetchall():
                raise Empty
        message = super()._get(queue)
        # kombu only hides a delivered message, so the file would grow for ever.
        self.session.query(self.message_cls).filter_by(visible=False).delete(synchronize_session=False)
        self.session.commit()
        return message

    def close(self) -> None:
        super().close()
        if self._session is not None:
            self._session.close()


class Transport(sqlalchemy.Transport):
    Channel = Channel
    polling_interval = 0.05

    def drain_events(self, connection: Any, timeout: float | None = None, **_options: Any) -> None:
        # Celery sends acknowledgements and notices a shutdown only between these calls, and asks for 2 s each.
        super().drain_events(connection, timeout and min(timeout, self.polling_interval))


def _set_up_lock() -> FileLock:
    """kombu looks for a table or a queue and then creates it, which fails when two processes start together."""
    return FileLock(settings.HOME / "broker.lock", is_singleton=True)


def _skip_waiting_for_the_disk(connection: Any, _record: Any) -> None:
    # A message lost in a power cut is sent again: the database owns the state of every job.
    connection.executescript("PRAGMA journal_mode=WAL; PRAGMA synchronous=NORMAL")
