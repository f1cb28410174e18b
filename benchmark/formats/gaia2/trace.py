"""A trace's events hold the ids that one run made up, where the scenario had placeholders."""

import re

from benchmark.formats.gaia2.document import Gaia2Document

_MADE_UP_ID = re.compile(r"[0-9a-f]{32}")


def restore_placeholders(document: Gaia2Document) -> None:
    """Wherever an event was given an id that an earlier one returned, refer to that event again."""
    events = {event.event_id: event for event in document.events or ()}
    placeholders: dict[str | None, str] = {}
    for completed in document.completed_events or ():
        if (event := events.pop(completed.event_id, None)) is None:
            continue
        if event.event_type != "AGENT" and event.action:
            for argument in event.action.args or ():
                argument.value = placeholders.get(argument.value, argument.value)
        result = completed.metadata.return_value if completed.metadata else None
        if isinstance(result, str) and _MADE_UP_ID.fullmatch(result):
            placeholders.setdefault(result, "{{" + event.event_id + "}}")
