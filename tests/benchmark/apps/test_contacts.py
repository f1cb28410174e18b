import pytest

from tests.support.apps import Bench


@pytest.fixture
def bench():
    return Bench(
        Contacts={"contacts": [{"contact_id": "ana", "first_name": "Ana", "last_name": "Silva", "job": "Cook"}]}
    )


def test_search_covers_names_in_either_order_but_not_jobs(bench):
    assert len(bench.call("Contacts__search_contacts", query="silva an")) == 1
    assert bench.call("Contacts__search_contacts", query="cook") == []


def test_a_full_name_is_added_only_once(bench):
    assert bench.refused("Contacts__add_new_contact", first_name="ANA", last_name="silva")["status"] == 409


def test_an_edit_shows_in_later_searches(bench):
    bench.call("Contacts__search_contacts", query="ana")
    bench.call("Contacts__edit_contact", contact_id="ana", updates={"phone": "555", "gender": "Gender.FEMALE"})
    [found] = bench.call("Contacts__search_contacts", query="555")
    assert (found["gender"], found["job"]) == ("Female", "Cook")


@pytest.mark.parametrize("update", [{"age": "41"}, {"age": 0}, {"shoe": 9}, {"contact_id": "x"}, {"first_name": None}])
def test_a_bad_edit_changes_nothing(bench, update):
    bench.refused("Contacts__edit_contact", contact_id="ana", updates={"job": "Chef", **update})
    assert bench.call("Contacts__get_contact", contact_id="ana")["job"] == "Cook"
