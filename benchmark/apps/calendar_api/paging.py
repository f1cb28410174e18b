"""Page tokens and sync tokens. Both hold a position, so the app stores nothing for them."""

import base64
import hashlib
import re
from collections.abc import Callable, Iterable
from contextlib import suppress
from typing import TypeVar

import orjson

from benchmark.apps.calendar_api.errors import gone, invalid
from benchmark.simulation import Json

Item = TypeVar("Item")
Position = tuple[int, int, str]
"""Where an item sorts: its last change in milliseconds or 0, its start or 0, and its id."""
MOST_PAGE_BYTES = 4 * 2**20
"""As with Google, a page may hold fewer items than were asked for."""

# The seal catches a slip. It has no key, so what it seals may still be anything.
_FORMS = {"page": re.compile(r"(\d{1,20}) (-?\d{1,20}) (.*)", re.DOTALL), "sync": re.compile(r"\d+(\.\d+)?(e-\d+)?")}


class Pager:
    """`listing` names what is listed, so that a token of another listing is refused."""

    def __init__(self, listing: str, page_token: str | None, sync_token: str | None = None) -> None:
        self._listing = listing
        self.after: Position | None = None
        self.changed_after: float | None = None
        if page_token:
            if (position := self._opened("page", page_token)) is None:
                raise invalid("pageToken", "it is not a nextPageToken of this listing")
            self.after = int(position[1]), int(position[2]), position[3]
        if sync_token:
            if (since := self._opened("sync", sync_token)) is None:
                advice = "List again without syncToken, and keep the nextSyncToken of the last page."
                raise gone("fullSyncRequired", "The sync token is not valid for this listing.", advice)
            self.changed_after = float(since[0])

    def refuse_with_sync(self, **filters: Json) -> None:
        for name, value in filters.items():
            if self.changed_after is not None and value is not None:
                raise invalid(name, "it cannot be combined with syncToken")

    def is_new(self, updated: float) -> bool:
        return self.changed_after is None or updated > self.changed_after

    def page(
        self, ordered: Iterable[tuple[Position, Item]], size: int, show: Callable[[Item], Json], latest: float | None
    ) -> dict[str, Json]:
        """`items` and one token: for the next page, or on the last page for changes after `latest`."""
        rest = (pair for pair in ordered if self.after is None or pair[0] > self.after)
        items: list[Json] = []
        last, room = self.after or (), MOST_PAGE_BYTES
        for position, item in rest:
            if len(items) == size or room <= 0:
                return {"items": items, "nextPageToken": self._sealed("page", " ".join(map(str, last)))}
            items.append(show(item))
            last, room = position, room - len(orjson.dumps(items[-1]))
        return {"items": items} | ({} if latest is None else {"nextSyncToken": self._sealed("sync", str(latest))})

    def _sealed(self, kind: str, text: str) -> str:
        seal = hashlib.blake2b(f"{kind}/{self._listing}/{text}".encode(), digest_size=6).digest()
        return base64.urlsafe_b64encode(seal + text.encode()).decode().rstrip("=")

    def _opened(self, kind: str, token: str) -> re.Match[str] | None:
        with suppress(ValueError):
            text = base64.urlsafe_b64decode(token + "==")[6:].decode()
            if self._sealed(kind, text) == token:
                return _FORMS[kind].fullmatch(text)
        return None
