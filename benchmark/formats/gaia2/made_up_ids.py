"""ARE makes up other ids than we do for what an episode creates. This learns which of its ids is which of ours."""

import re
from weakref import WeakKeyDictionary

import orjson

from benchmark.simulation import AppData, Json, World

_ID = re.compile(r"(?<![0-9a-f])[0-9a-f]{8}-?(?:[0-9a-f]{4}-?){3}[0-9a-f]{12}(?![0-9a-f])")

_ids_of_app: WeakKeyDictionary[AppData, frozenset[str]] = WeakKeyDictionary()


class MadeUpIds:
    def __init__(self, world: World) -> None:
        self._world = world
        self._ours: dict[str, str] = {}
        self._paired: set[str] = set()

    def learn(self, printed: str, result: Json) -> None:
        """From what one call returned in ARE and here. New ids pair off in order, if there are as many on each side."""
        theirs, ours = (dict.fromkeys(_ID.findall(text)) for text in (printed, orjson.dumps(result).decode()))
        new_theirs = [i for i in theirs if i not in ours and i not in self._ours and not self._is_in_world(i)]
        new_ours = [i for i in ours if i not in theirs and i not in self._paired and not self._is_in_world(i)]
        if len(new_theirs) == len(new_ours):
            self._ours.update(zip(new_theirs, new_ours, strict=True))
            self._paired.update(new_ours)

    def translated(self, value: Json) -> Json:
        """With our ids in place of ARE's, at any depth and inside any text."""
        if not self._ours:
            return value
        return orjson.loads(_ID.sub(lambda found: self._ours.get(found[0], found[0]), orjson.dumps(value).decode()))

    def _is_in_world(self, found: str) -> bool:
        for data in self._world.apps.values():
            if data not in _ids_of_app:
                _ids_of_app[data] = frozenset(_ID.findall(orjson.dumps(data.to_json()).decode()))
        return any(found in _ids_of_app[data] for data in self._world.apps.values())
