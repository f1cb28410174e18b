import pytest

from tests.support.apps import Bench


@pytest.fixture
def bench():
    loft = {"apartment_id": "loft", "name": "River loft", "price": 900, "amenities": ["Gym", "Pool"]}
    barn = {"apartment_id": "barn", "name": "Barn", "price": 500, "pet_policy": "No pets", "square_footage": 800}
    return Bench(RentAFlat={"apartments": [loft, barn]})


@pytest.mark.parametrize(
    ("filters", "found"),
    [
        ({"max_price": 0, "name": ""}, ["loft", "barn"]),
        ({"name": "RIVER", "amenities": ["gym"]}, ["loft"]),
        ({"amenities": ["gym", "sauna"]}, []),
        ({"square_footage": 700}, ["barn"]),
        ({"pet_policy": "Pets allowed"}, ["loft"]),
    ],
)
def test_search(bench, filters, found):
    assert list(bench.call("RentAFlat__search_apartments", **filters)) == found


def test_saving_twice_changes_nothing_and_removing_twice_fails(bench):
    for changes in (1, 0):
        bench.call("RentAFlat__save_apartment", apartment_id="loft")
        assert len(bench.changes) == changes
    bench.call("RentAFlat__remove_saved_apartment", apartment_id="loft")
    bench.refused("RentAFlat__remove_saved_apartment", apartment_id="loft")
