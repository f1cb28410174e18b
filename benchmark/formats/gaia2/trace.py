"""A trace's events hold the ids that one run made up, where the scenario had placeholders."""

import re

import orjson

from benchmark.formats.gaia2.document import Action, Gaia2Document, ScriptedEvent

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
    unfired = [(event, event.action) for event in events.values() if event.event_type != "AGENT" and event.action]
    if document.completed_events and unfired:
        in_world = set(_MADE_UP_ID.findall(orjson.dumps([app.app_state for app in document.apps or ()]).decode()))
        for event, action in unfired:
            _restore_unfired(document, event, action, in_world)


def _restore_unfired(document: Gaia2Document, event: ScriptedEvent, action: Action, in_world: set[str]) -> None:
    """An event that never fired keeps an id from the oracle's run, which the trace does not have.

    It is restored if only one event can have made it.
    """
    for argument in action.args or ():
        if not _MADE_UP_ID.fullmatch(argument.value or "") or argument.value in in_world:
            continue
        others = (other for other in document.events or () if other is not event)
        makers = [other for other in others if other.action and _can_make(other.action, action.app, argument.name)]
        if len(makers) == 1:
            argument.value = "{{" + makers[0].event_id + "}}"


def _can_make(action: Action, app: str | None, id_name: str) -> bool:
    """What takes such an id makes none, except for an e-mail that answers or passes on another."""
    takes_one = any(argument.name == id_name for argument in action.args or ())
    return action.app == app and (not takes_one or (action.function or "").startswith(("reply_", "forward_")))
