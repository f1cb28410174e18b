"""Datasets on the Hugging Face Hub, fetched into its usual cache."""

import os
import re
from functools import cached_property
from importlib import import_module
from pathlib import Path

from benchmark.formats.containers import SUFFIXES
from benchmark.simulation import InputError

PREFIX = "hf:"

_PART = r"\w[\w.-]*"
_NAME = re.compile(rf"({_PART}/{_PART})(?:/({_PART}))?")


def is_dataset(source: str) -> bool:
    """With no prefix, only `owner/name` counts, and not if it could be a mistyped path."""
    if source.startswith(PREFIX):
        return True
    is_like_a_path = os.path.lexists(source.partition("/")[0]) or source.lower().endswith(SUFFIXES)
    return source.count("/") == 1 and _NAME.fullmatch(source) is not None and not is_like_a_path


def fetch(source: str) -> Path:
    """The local folder of a dataset or one of its configs. The Hub's own settings, such as HF_TOKEN, apply."""
    if (named := _NAME.fullmatch(source.removeprefix(PREFIX))) is None:
        raise InputError("name a dataset as hf:owner/name or hf:owner/name/config")
    dataset, config = named.groups()
    patterns = [f"{config}/*{suffix}" if config else f"*{suffix}" for suffix in (".parquet", ".json")]
    folder = _snapshot(dataset, patterns, "there is no such path, and no Hugging Face dataset could be fetched by it: ")
    if config and not (folder / config).is_dir():
        raise InputError(f"the dataset, or its cached copy, has no config called {config!r}")
    return folder / (config or "")


class Download:
    """Gives the local folder of a whole dataset when called, or raises InputError. The Hub is asked only once."""

    def __init__(self, dataset: str) -> None:
        self._dataset = dataset

    def __call__(self) -> Path:
        if isinstance(self._outcome, str):
            raise InputError(self._outcome)
        return self._outcome

    @cached_property
    def _outcome(self) -> Path | str:
        try:
            return _snapshot(self._dataset)
        except InputError as error:
            return error.reason


def blob_folders(folder: Path) -> list[Path]:
    """Where the links in a folder lead, if it is in the Hub's cache: to its dataset's blobs, or to the shared ones."""
    datasets = [
        up.parent for up in folder.parents if up.name == "snapshots" and up.parent.name.startswith("datasets--")
    ]
    return [holder / "blobs" for dataset in datasets for holder in (dataset, dataset.parent)]


def _snapshot(dataset: str, patterns: list[str] | None = None, preface: str = "") -> Path:
    try:
        hub = import_module("huggingface_hub")
    except ImportError:
        raise InputError("fetching a dataset needs huggingface_hub: pip install 'rehearsal[datasets]'") from None
    try:
        return Path(hub.snapshot_download(dataset, repo_type="dataset", allow_patterns=patterns))
    except Exception as error:  # The Hub's client raises its HTTP library's errors as well as its own.
        raise InputError(preface + str(error).strip().partition("\n")[0]) from None
