"""This process's cache of live episodes, and its locks on sessions. Losing either does no harm."""

import threading
from typing import Any
from uuid import UUID
from weakref import WeakValueDictionary

from benchmark.episode import Episode, fold
from runs.gateway import session_log
from runs.gateway.served_url import Gateway
from runs.models import GatewaySession

EPISODES_KEPT = 2048

_guard = threading.Lock()
_locks: WeakValueDictionary[tuple[int, str], Any] = WeakValueDictionary()
_episodes: dict[UUID | None, Episode] = {}


def lock_of(url_id: int, name: str) -> Any:
    """So that parallel calls within one process take turns, and do not race through the database."""
    with _guard:
        return _locks.setdefault((url_id, name), threading.RLock())


def take(gateway: Gateway, session: GatewaySession) -> Episode:
    """The session's episode, up to date. It leaves the cache, so that a change that is never saved is dropped."""
    with _guard:
        episode = _episodes.pop(session.attempt, None)
    if episode is None:
        episode = fold(gateway.episode(session.place, session.seed), session_log.read(session))
    elif len(episode.steps) < session.steps:
        fold(episode, [*episode.steps, *session_log.read(session, len(episode.steps))])
    # Whoever saved these steps also passed on their notifications.
    episode.news()
    return episode


def keep(session: GatewaySession, episode: Episode) -> None:
    if session.is_playing:
        with _guard:
            _episodes[session.attempt] = episode
            if len(_episodes) > EPISODES_KEPT:
                del _episodes[next(iter(_episodes))]


def drop(attempt: UUID | None) -> None:
    with _guard:
        _episodes.pop(attempt, None)
