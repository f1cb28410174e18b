import pytest

from benchmark.simulation import InputError
from tests.support.apps import Bench
from tests.support.gaia2 import START


def with_event(start, end="2024-10-15 10:00"):
    event = {"event_id": "e", "start_datetime": start, "end_datetime": end, "attendees": ["Ana Silva"]}
    user = {"contact_id": "me", "first_name": "Mia", "last_name": "Roy", "is_user": True}
    return Bench(Calendar={"events": [event]}, Contacts={"contacts": [user]})


@pytest.mark.parametrize("start", [START, int(START), "2024-10-15 07:00", "2024-10-15T09:00:00+02:00", str(START)])
def test_a_world_may_spell_a_time_in_several_ways(start):
    event = with_event(start).call("Calendar__get_calendar_event", event_id="e")
    assert (event["start_datetime"], event["start_strftime"]) == (START, "Tuesday, 2024-10-15 07:00:00")


@pytest.mark.parametrize(
    ("start", "fault"), [("01/02/2024", "neither"), (START * 1000, "milliseconds"), ("2025-01-01", "ends before")]
)
def test_a_time_that_is_unclear_or_impossible_is_refused(start, fault):
    with pytest.raises(InputError, match=fault):
        with_event(start)


def test_a_period_holds_what_overlaps_it_and_not_what_touches_it():
    def total(start):
        period = {"start_datetime": start, "end_datetime": "2024-10-16 00:00:00"}
        return with_event(START).call("Calendar__get_calendar_events_from_to", **period)["total"]

    assert (total("2024-10-15 09:59:59"), total("2024-10-15 10:00:00")) == (1, 0)


def test_an_event_lasts_an_hour_from_now_unless_told():
    bench = with_event(START)
    event = bench.call("Calendar__get_calendar_event", event_id=bench.call("Calendar__add_calendar_event"))
    assert (event["start_datetime"], event["end_datetime"]) == (START, START + 3600)
    bench.refused("Calendar__add_calendar_event", start_datetime="2024-10-16 09:00:00")
    assert bench.refused("Calendar__add_calendar_event", start_datetime="2024-10-15T07:00")["status"] == 400


def test_others_book_as_attendees_and_cancel_only_as_attendees():
    bench = with_event(START)
    booked = bench.call("Calendar__add_calendar_event_by_attendee", who_add="Bo", title="Tea")
    assert [event["attendees"] for event in bench.call("Calendar__search_events", query="tea")] == [["Bo"]]
    bench.refused("Calendar__delete_calendar_event_by_attendee", event_id="e", who_delete="Bo")
    bench.call("Calendar__delete_calendar_event_by_attendee", event_id=booked, who_delete="Bo")


def test_the_user_is_left_out_of_attendees_for_grading():
    calendar = with_event(START).simulator.world.open("Calendar")
    assert calendar.comparable({"attendees": ["mia  roy", "Bo"]}) == {"attendees": ["Bo"]}
