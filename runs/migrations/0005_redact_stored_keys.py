import os
from contextlib import suppress
from functools import reduce
from typing import Any

from django.db import migrations
from django.db.backends.base.schema import BaseDatabaseSchemaEditor

from accounts.encryption import KeyUnavailable, decrypt
from benchmark.agents.providers.redaction import SHORTEST_SECRET, redacted

SERVERS_WORDS = {
    "runs.Run": ["pause_reason"],
    "runs.StoredEpisode": ["error", "finding_message", "held_reply"],
    "runs.StoredStep": ["body", "changes"],
    "runs.StoredVerdict": ["body"],
    "runs.JudgeAnswer": ["answer"],
    "runs.Regraded": ["message", "verdict"],
    "scenarios.Job": ["result", "fault"],
}
ROWS_AT_ONCE = 500


def redact(apps: Any, schema_editor: BaseDatabaseSchemaEditor) -> None:
    """Take every endpoint's key out of all that may quote a server. Release 0.1 missed a key that had been escaped."""
    database = schema_editor.connection.alias
    keys = set()
    for endpoint in apps.get_model("runs.Endpoint").objects.using(database):
        keys |= {
            os.environ.get(name, "").strip() for name in (endpoint.key_variable, f"{endpoint.protocol.upper()}_API_KEY")
        }
        with suppress(KeyUnavailable):
            keys.add(decrypt(endpoint.encrypted_key))
    secrets = sorted((key for key in keys if len(key) >= SHORTEST_SECRET), key=len, reverse=True)
    for model, fields in SERVERS_WORDS.items() if secrets else ():
        rows, last = apps.get_model(model).objects.using(database).order_by("pk"), 0
        while batch := list(rows.filter(pk__gt=last).values("pk", *fields)[:ROWS_AT_ONCE]):
            last = batch[-1]["pk"]
            for row in batch:
                if (clean := reduce(redacted, secrets, row)) != row:
                    rows.filter(pk=clean.pop("pk")).update(**clean)


class Migration(migrations.Migration):
    dependencies = [("runs", "0004_prompts_and_model_usage")]

    operations = [migrations.RunPython(redact, migrations.RunPython.noop)]
