"""Scenarios from wherever users keep them, in any format that we know."""

import gc
import os
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from datetime import datetime
from pathlib import Path, PurePosixPath
from typing import IO

from benchmark.formats import calendar_gym, gaia2, hugging_face
from benchmark.formats.containers import SUFFIXES, Found, in_file, in_path
from benchmark.scenario import Scenario, WorldDocument, Worlds
from benchmark.scenario.text import decode, parse_json, parse_yaml, with_lines
from benchmark.simulation import AppData, InputError, Json

Source = str | os.PathLike[str] | IO[bytes]
"""A file, a folder or a dataset's name; or an open file, such as an upload, whose `name` has its usual ending."""

_APPS_KEPT = 400


@dataclass(frozen=True)
class Read:
    """`source` names the file, and the member or row within it."""

    source: str
    scenario: Scenario


@dataclass(frozen=True)
class Refusal:
    source: str
    reason: str


def load(
    source: str | os.PathLike[str],
    *,
    files: Path | None = None,
    start: datetime | None = None,
    worlds: Worlds | None = None,
    bundled: Callable[[str], Scenario] | None = None,
) -> Scenario:
    """The one scenario in a file. `bundled` finds one by name if there is no such file, or raises InputError."""
    name, path = os.fspath(source), Path(source)
    is_bare_name = isinstance(source, str) and name == path.name and not name.lower().endswith(SUFFIXES)
    if bundled and is_bare_name and not os.path.isfile(path):  # noqa: PTH113 - Path.is_file raises on a long name
        return bundled(name)
    documents = _or_fault(in_path(path, name), name)
    found = next(documents)
    if found.fault:
        raise InputError(found.fault, source=found.source)
    try:
        return read_document(found.content, found.source, files=files, start=start, worlds=worlds, beside=found.beside)
    finally:
        # Asked last, because it closes the zip file that `beside` reads.
        if next(documents, None):
            raise InputError("it holds more than one scenario; import it, or load one of its files", source=name)


def read_all(
    sources: Iterable[Source], *, files: Path | None = None, start: datetime | None = None, worlds: Worlds | None = None
) -> Iterator[Read | Refusal]:
    """Every scenario in the sources, one at a time. A bad one is refused, and the rest go on.

    files:  the folder with the contents of Gaia2's files.
    start:  the start time of scenarios whose format has none.
    worlds: finds the worlds that our own documents name.
    """
    # Holding the latest apps lets later scenarios of a world share them, though the caller drops each scenario.
    latest_apps: dict[AppData, None] = {}
    for found in (found for source in sources for found in documents_in(source)):
        try:
            if found.fault:
                raise InputError(found.fault)
            scenario = read_document(
                found.content, found.source, files=files, start=start, worlds=worlds, beside=found.beside
            )
        except InputError as error:
            yield Refusal(found.source, error.reason)
            continue
        used = [*scenario.base.apps.values(), *scenario.base.pools.values()]
        latest_apps = dict.fromkeys([*used, *latest_apps][:_APPS_KEPT])
        yield Read(found.source, scenario)


@contextmanager
def _collector_paused() -> Iterator[None]:
    """A world is tens of thousands of new objects and no cycles. Scanning them as they come only costs time."""
    was_running = gc.isenabled()
    gc.disable()
    try:
        yield
    finally:
        if was_running:
            gc.enable()


@_collector_paused()
def read_document(
    content: bytes,
    source: str,
    *,
    files: Path | None = None,
    start: datetime | None = None,
    worlds: Worlds | None = None,
    beside: Callable[[str], bytes] | None = None,
) -> Scenario:
    """One file's scenario. Its content says which format it is in, and `source` names it in errors."""
    path = PurePosixPath(source)
    try:
        text = decode(content)
        is_yaml = path.suffix.lower() in (".yaml", ".yml") or not (
            path.suffix.lower() == ".json" or text.lstrip().startswith(("{", "["))
        )
        document = parse_yaml(text) if is_yaml else parse_json(text)
        if gaia2.is_gaia2(document):
            return gaia2.read_scenario(document, files=files)
        if calendar_gym.is_calendar_gym(document):
            return calendar_gym.read_scenario(document, name=_named_after(path), start=start, beside=beside)
        return _read_our_own(document, text if is_yaml else None, worlds)
    except InputError as error:
        raise error.in_file(source) from None


def _named_after(path: PurePosixPath) -> str:
    """The Calendar Gym gives every scenario's file the same name, so that its folder tells them apart."""
    name = path.stem if path.suffix.lower() in SUFFIXES else path.name
    return f"{path.parent.name}-{name}".lstrip(".-") if name == "scenario_config" else name


def _read_our_own(document: Json, yaml_text: str | None, worlds: Worlds | None) -> Scenario:
    if isinstance(document, dict) and "apps" in document and document.keys() <= WorldDocument.model_fields.keys():
        raise InputError("it is a world and not a scenario; import it on the Worlds page")
    if not isinstance(document, dict) or not document.keys() & {"format", "name", "start", "task", "reference"}:
        raise InputError("it is not a scenario in Rehearsal's, Gaia2's or the Calendar Gym's format")
    try:
        return Scenario.from_json(document, worlds)
    except InputError as error:
        raise (error if yaml_text is None else with_lines(error, yaml_text)) from None


def documents_in(source: Source) -> Iterator[Found]:
    if not isinstance(source, str | os.PathLike):
        return _or_fault(in_file(source, str(source.name)), str(source.name))
    name = os.fspath(source)
    try:
        is_dataset = isinstance(source, str) and hugging_face.is_dataset(source)
        path = hugging_face.fetch(name) if is_dataset else Path(name)
    except InputError as error:
        return iter([Found(name, fault=error.reason)])
    return _or_fault(in_path(path, name), name)


def _or_fault(documents: Iterator[Found], source: str) -> Iterator[Found]:
    """An import that finds nothing must say so."""
    yield next(documents, Found(source, fault=f"it holds no scenarios; only {', '.join(SUFFIXES)} files are read"))
    yield from documents
