"""Datasets on the Hugging Face Hub, fetched into its usual cache."""

import os
import re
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
    try:
        hub = import_module("huggingface_hub")
    except ImportError:
        raise InputError("fetching a dataset needs huggingface_hub: pip install 'rehearsal[datasets]'") from None
    dataset, config = named.groups()
    patterns = [f"{config}/*{suffix}" if config else f"*{suffix}" for suffix in (".parquet", ".json")]
    try:
        folder = Path(hub.snapshot_download(dataset, repo_type="dataset", allow_patterns=patterns))
    except Exception as error:  # The Hub's client raises its HTTP library's errors as well as its own.
        cause = str(error).strip().partition("\n")[0]
        raise InputError(
            f"there is no such path, and no Hugging Face dataset could be fetched by it: {cause}"
        ) from None
    if config and not (folder / config).is_dir():
        raise InputError(f"the dataset, or its cached copy, has no config called {config!r}")
    return folder / (config or "")
