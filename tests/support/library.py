"""Small scenarios and worlds, stored as the product stores them."""

import json
from io import BytesIO

from benchmark.scenario import Scenario
from scenarios.imports import Destination, import_scenarios
from scenarios.lookup import find_world
from scenarios.models import ScenarioVersion

PEOPLE = [
    {"contact_id": "me", "first_name": "Mia", "last_name": "Moss", "is_user": True, "email": "mia@example.com"},
    {"contact_id": "ana", "first_name": "Ana", "last_name": "Araújo", "job": "Baker", "email": "ana@example.com"},
]
WORLD = {"apps": {"Contacts": {"contacts": PEOPLE}, "Calendar": {}}}


def document(name="forget-ana", **changes):
    return {
        "name": name,
        "capability": "execution",
        "start": "2027-03-01T09:00:00",
        "world": WORLD,
        "task": "Delete Ana from my contacts.",
        "reference": [
            {"id": "delete", "tool": "Contacts__delete_contact", "args": {"contact_id": "ana"}},
            {"id": "reply", "after": "delete", "tool": "AgentUserInterface__send_message_to_user"},
        ],
        **changes,
    }


def stored(name="forget-ana", **changes):
    return ScenarioVersion.objects.store(Scenario.from_json(document(name, **changes), find_world))[0]


def as_file(content, name=None):
    file = BytesIO(content if isinstance(content, bytes) else json.dumps(content).encode())
    file.name = name or f"{content['name']}.json"
    return file


def imported(*documents, suite="mine", **options):
    files = [given if isinstance(given, BytesIO) else as_file(given) for given in documents]
    return import_scenarios(files, Destination(suite, **options)).to_dict()


def names_by_split(suite_version):
    found = {}
    for entry in suite_version.entries.select_related("split", "version__scenario"):
        found.setdefault(entry.split.name, []).append(str(entry.version))
    return found
