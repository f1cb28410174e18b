import pytest

import benchmark
from benchmark import library
from tests.support.small_scenarios import WORLD, event, scenario


def reordered(value, kept=()):
    """With the keys of every object reversed, but for those under the `kept` keys."""
    if isinstance(value, list):
        return [reordered(item, kept) for item in value]
    if not isinstance(value, dict):
        return value
    inner = {key: reordered(item, kept) for key, item in reversed(value.items())}
    return inner | {key: dict(reversed(inner[key].items())) for key in kept if key in inner}


@pytest.mark.parametrize("name", ["text-a-friend", "lunch-moves", "calendar-sandbox", "spare-ticket-1"])
def test_the_order_of_keys_is_no_part_of_the_digest(name):
    original = library.bundled_scenario(name)
    document = reordered(original.to_json(), kept=["records", "options", "codes"])
    assert benchmark.load(document).digest == original.digest


def test_an_order_that_the_agent_sees_is_part_of_it():
    def digests(make, value):
        return {make(value).digest, make(dict(reversed(value.items()))).digest}

    def with_apps(records):
        return benchmark.load({"name": "a", "start": "2026-03-02", "records": records})

    def with_variant(options):
        product = next(iter(WORLD.tables["Shopping", "products"]))
        return scenario(
            events=[event("e", "Shopping__add_item_to_product", product_id=product, price=1, options=options)]
        )

    assert len(digests(with_apps, {"Emails": {}, "City": {}})) == 2
    assert len(digests(with_variant, {"colour": "red", "size": "S"})) == 2


def test_a_default_does_not_change_the_digest_once_it_is_written_out():
    world = {"apps": {"Cabs": {"services": [{"name": "Bike"}]}}}
    original = benchmark.load({"name": "a", "start": "2026-03-02", "world": world})
    assert benchmark.load(original.to_json()).digest == original.digest
