from tests.support.apps import Bench

RIDE = {"start_location": "Home", "end_location": "Station"}


def test_a_route_keeps_its_distance_and_the_same_seed_its_prices():
    quotes = Bench(Cabs={}).call("Cabs__list_rides", **RIDE)
    assert [quote["service_type"] for quote in quotes] == ["Default", "Premium", "Van"]
    assert len({quote["distance_km"] for quote in quotes}) == 1
    assert Bench(Cabs={}).call("Cabs__list_rides", **RIDE) == quotes


def test_one_ride_at_a_time():
    bench = Bench(Cabs={})
    bench.refused("Cabs__user_cancel_ride")
    bench.refused("Cabs__order_ride", **RIDE, service_type="van")
    booked = bench.call("Cabs__order_ride", **RIDE, service_type="Van")
    bench.refused("Cabs__order_ride", **RIDE, service_type="Van")
    bench.now = 120
    assert bench.call("Cabs__get_current_ride_status")["delay"] == booked["delay"] - 2
    bench.call("Cabs__cancel_ride")
    bench.call("Cabs__order_ride", **RIDE, service_type="Van")
    assert [ride["status"] for ride in bench.call("Cabs__get_ride_history")["rides"].values()] == [
        "CANCELLED",
        "BOOKED",
    ]


def test_a_price_is_in_whole_cents():
    bench = Bench(Cabs={})
    prices = [quote["price"] for _ in range(2) for quote in bench.call("Cabs__list_rides", **RIDE)]
    assert prices == [round(price, 2) for price in prices]
