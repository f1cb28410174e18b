from tests.support.apps import Bench


def test_look_ups_pause_for_half_an_hour_at_the_limit():
    bench = Bench(City={"crime_rates": [{"zip_code": 10001, "violent_crime": 2}], "quota": {"api_call_limit": 2}})
    for _ in range(2):
        assert bench.call("City__get_crime_rate", zip_code="10001") == {"violent_crime": 2, "property_crime": 0}
    bench.now = 1799
    assert bench.refused("City__get_crime_rate", zip_code="10001")["details"] == {"retry_after": 1}
    bench.now = 1800
    bench.call("City__get_crime_rate", zip_code="10001")
    assert bench.call("City__get_api_call_count") == 1
