import pytest

from benchmark.scenario import Scenario
from benchmark.simulation import InputError
from scenarios.editor.snapshots import find_snapshot, publish, snapshot
from scenarios.loader import load_scenario
from scenarios.models import ScenarioVersion
from tests.support.drafts import draft
from tests.support.library import document, imported

pytestmark = pytest.mark.django_db
ANA = "Contacts.contacts/ana"


def resting_on(*evidence):
    written = document()
    written["reference"][0]["evidence"] = list(evidence)
    return written


def stored_evidence():
    return load_scenario(ScenarioVersion.objects.published().get()).document.evidence


@pytest.mark.parametrize(
    ("entry", "fault"),
    [
        ("nudge", "no event has the id 'nudge'"),
        ("reply", "'reply' is a write"),
        ("Contact.contacts/ana", "Contacts"),
        ("Contacts.people/ana", "no table"),
        ("Contacts.contacts/bo", "no record 'bo'"),
    ],
)
def test_evidence_must_exist(entry, fault):
    with pytest.raises(InputError, match=fault) as raised:
        Scenario.from_json(resting_on(ANA, "task", entry))
    assert [path for path, _ in raised.value.problems] == [("reference", 0, "evidence", 2)]


def test_a_stored_version_gains_evidence_and_a_file_without_any_takes_none_away():
    imported(document())
    assert stored_evidence() == {}
    imported(resting_on(ANA))
    assert stored_evidence() == {"delete": [ANA]}
    imported(document())
    assert stored_evidence() == {"delete": [ANA]}


def test_publishing_a_change_of_evidence_alone_saves_it_in_the_same_version(researcher):
    for evidence in ([ANA], ["task", ANA], []):
        publish(draft(), Scenario.from_json(resting_on(*evidence)), researcher, "No time.")
        assert stored_evidence().get("delete", []) == evidence


def test_other_evidence_needs_another_proof():
    own = draft()
    snapshot(own, Scenario.from_json(document()))
    assert find_snapshot(own, Scenario.from_json(resting_on(ANA))) is None
