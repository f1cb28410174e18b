"""What a process remembers between requests. A key names everything that its value depends on, so none goes stale."""

from collections import OrderedDict
from collections.abc import Callable, Hashable, Mapping, Sequence
from threading import Lock
from typing import Generic, TypeVar

Key = TypeVar("Key", bound=Hashable)
Value = TypeVar("Value")


class VersionedCache(Generic[Key, Value]):
    """Unlike `lru_cache`, it fetches all that are missing at once, and keeps one version of each."""

    def __init__(self, size: int) -> None:
        self._size = size
        self._kept: OrderedDict[Key, tuple[Hashable, Value]] = OrderedDict()
        self._lock = Lock()

    def recall(
        self, versions: Mapping[Key, Hashable], fetch: Callable[[Sequence[Key]], Mapping[Key, Value]]
    ) -> dict[Key, Value]:
        with self._lock:
            kept = {key: self._kept[key] for key in versions if key in self._kept}
        found = {key: value for key, (version, value) in kept.items() if version == versions[key]}
        if missing := [key for key in versions if key not in found]:
            found.update(fetch(missing))
        with self._lock:
            for key, value in found.items():
                self._kept[key] = versions[key], value
                self._kept.move_to_end(key)
            while len(self._kept) > max(self._size, len(found)):
                self._kept.popitem(last=False)
        return found
