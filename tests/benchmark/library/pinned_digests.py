"""The digests of the bundled worlds and suites. Run this module to pin the present ones."""

import json
from pathlib import Path

from benchmark import library

PINS = Path(__file__).with_name("digests.json")


def digest_of(entry):
    kind, name = entry.split()
    return (library.bundled_world if kind == "world" else library.bundled_suite)(name).digest


if __name__ == "__main__":
    entries = [f"world {name}" for name in library.world_names()] + [f"suite {name}" for name in library.SUITE_NAMES]
    PINS.write_text(json.dumps({entry: digest_of(entry) for entry in entries}, indent=2) + "\n")
