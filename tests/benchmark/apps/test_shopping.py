import pytest

from tests.support.apps import Bench


@pytest.fixture
def bench():
    teas = [{"item_id": "green", "price": 10}, {"item_id": "white", "price": 20, "available": False}]
    products = [
        {"product_id": "tea", "name": "Tea", "variants": teas},
        {"product_id": "mug", "name": "Mug for tea", "variants": [{"item_id": "blue", "price": 5}]},
    ]
    return Bench(Shopping={"products": products, "discounts": [{"item_id": "green", "codes": {"TEN": 10}}]})


def test_products_are_listed_by_name_and_searched_by_page(bench):
    assert list(bench.call("Shopping__list_all_products")["products"].values()) == ["mug", "tea"]
    [found] = bench.call("Shopping__search_product", product_name="TEA", offset=1, limit=2**63)
    assert list(found["variants"]) == ["blue"]


def test_the_cart_takes_available_variants_in_positive_quantities(bench):
    assert "product's id" in bench.refused("Shopping__add_to_cart", item_id="tea")["message"]
    bench.refused("Shopping__add_to_cart", item_id="white")
    bench.refused("Shopping__add_to_cart", item_id="green", quantity=0)
    bench.refused("Shopping__add_to_cart", item_id="green", quantity="2")
    bench.refused("Shopping__checkout")


def test_a_code_must_be_valid_for_the_whole_cart(bench):
    for item_id in ("green", "green", "blue"):
        bench.call("Shopping__add_to_cart", item_id=item_id)
    bench.refused("Shopping__checkout", discount_code="TEN")
    bench.call("Shopping__remove_from_cart", item_id="blue")
    order = bench.call("Shopping__get_order_details", order_id=bench.call("Shopping__checkout", discount_code="TEN"))
    assert (order["order_total"], order["order_date"]) == (18, "2024-10-15 07:00:00+00:00")
    assert bench.call("Shopping__list_cart") == {}


def test_a_delivered_order_cannot_be_cancelled(bench):
    bench.call("Shopping__add_to_cart", item_id="blue")
    order_id = bench.call("Shopping__checkout")
    bench.call("Shopping__update_order_status", order_id=order_id, status="delivered")
    assert bench.refused("Shopping__cancel_order", order_id=order_id)["error_type"] == "conflict"
