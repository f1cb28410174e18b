"""A damaged bundle is refused clearly, or else everything that it brought can be shown and exported."""

import gzip
import json
import random
from contextlib import suppress

import pytest
from django.db import transaction

from benchmark.library import bundled_scenario
from benchmark.simulation import InputError
from runs.agents.built_in import baseline
from runs.models import StoredEpisode
from runs.results.bundles.importer import import_bundle
from runs.results.bundles.writer import export_bundle
from runs.results.leaderboard.board import Choice
from tests.limits.mutating import EXAMPLES, mutated, mutated_bytes
from tests.support.playing import played, saved_model, suite_of


def damaged(chance, bundle):
    if chance.random() < 0.1:
        return mutated_bytes(chance, bundle)
    lines = [json.loads(line) for line in gzip.decompress(bundle).splitlines()]
    chosen = chance.randrange(len(lines))
    lines[chosen] = mutated(chance, lines[chosen])
    return gzip.compress("".join(f"{json.dumps(line)}\n" for line in lines).encode())


@pytest.mark.django_db
def test_bundles(model_server, viewer_client, tmp_path):
    suite, path = suite_of(bundled_scenario("lunch-moves")), tmp_path / "bundle"
    model_server.solve(bundled_scenario("lunch-moves"))
    played(suite, saved_model(model_server), baseline("careless"))
    bundle, accepted = b"".join(export_bundle(suite, Choice(), ())), 0
    for seed in range(EXAMPLES):
        path.write_bytes(damaged(random.Random(seed), bundle))
        with transaction.atomic():
            with suppress(InputError):
                runs = import_bundle(path, "theirs").runs
                accepted += 1
                pages = ["/leaderboard/?suite=theirs", f"/runs/{runs[0]}/", f"/runs/{runs[0]}/export/csv/"]
                for episode in StoredEpisode.objects.filter(run__in=runs):
                    pages += [f"/episodes/{episode.pk}/", f"/api/v1/episodes/{episode.pk}/export/atif/"]
                for page in pages:
                    response = viewer_client.get(page)
                    assert (response.status_code < 500, bool(response.getvalue())) == (True, True), (seed, page)
            transaction.set_rollback(True)
    assert 0 < accepted < EXAMPLES
