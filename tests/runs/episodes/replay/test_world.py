from datetime import date, datetime, time

import pytest

from benchmark.scenario import Scenario
from runs.episodes.replay.world.week import Entry, lay_out
from tests.support.replays import answered_late, moved_wrongly, recorded, text_of
from tests.support.small_scenarios import CART, UNBOOK, answer, call, scenario

pytestmark = pytest.mark.django_db


@pytest.fixture
def world(viewer_client):
    def world(episode, step, query=""):
        page = text_of(viewer_client.get(f"/episodes/{episode.pk}/step/?step={step}&{query}"))
        return page.partition("Raw exchange")[2]

    return world


def test_a_moved_event_shows_where_it_was_is_and_should_be_among_a_series(world):
    episode = moved_wrongly()
    assert "Design review 10:00" in world(episode, 1, "leaf=2027-03-01")
    moved = world(episode, 2)
    for shown in ("Was here 10:00", "Design review 15:00", "Expected 14:00", "America/New_York"):
        assert shown in moved
    assert "“2027-03-01T10:00:00-05:00” → “2027-03-03T15:00:00-05:00”" in moved
    assert moved.count("Stand-up 09:00") == 7
    assert "Stand-up" not in world(episode, 2, "app=CalendarApi&key=bob@example.com")


def test_a_thread_has_only_the_messages_sent_by_then(world):
    episode = answered_late()
    assert "at the door" not in world(episode, 1, "app=Messages")
    assert "I am at the door added now not told yet" in world(episode, 2)
    assert "Coming" not in world(episode, 2) and "Coming added now" in world(episode, 3)


def test_a_cart_has_names_and_a_total_and_a_removed_record_stays_in_sight(world):
    episode = recorded(scenario(answer()), call(CART, item_id="tea", quantity=3), call(UNBOOK, event_id="e1"))
    assert "Tea added now 3 4.00 12.00 In the cart 12.00" in world(episode, 1)
    assert "The cart is empty" in world(episode, 0, "app=Shopping&part=cart")
    assert "Dentist 10:00" in world(episode, 2) and "removed now" in world(episode, 2)
    assert "Dentist" not in world(episode, 2, "view=json").partition("in Calendar")[2]


def test_a_tree_opens_along_one_path_and_any_other_app_gets_a_paged_table(world):
    files = [{"path": f"{folder}/{n:03}.txt", "text": f"Text {n}"} for n in range(100) for folder in ("a/b", "c")]
    people = [{"contact_id": f"c{n}", "first_name": f"Ana{n}", "last_name": "Reis", "age": n + 1} for n in range(50)]
    apps = {"Files": {"files": files}, "Contacts": {"contacts": people}}
    document = {"name": "drive", "start": "2026-03-02T09:00:00Z", "task": "Look.", "world": {"apps": apps}}
    edit = call("Contacts__edit_contact", contact_id="c40", updates={"age": 7})
    episode = recorded(Scenario.from_json({**document, "reference": [answer()]}), edit)
    tree = world(episode, 0, "app=Files&key=a/b/050.txt")
    assert "a b 35 more… 035.txt" in tree and "065.txt 34 more… c a/b/050.txt Text 50" in tree
    table = world(episode, 1)
    assert "Age 41 → 7" in table and "Ana40 Reis changed now" in table and "1 to 10 of 50" in table
    assert "41 to 50 of 50" in world(episode, 1, "leaf=99")


@pytest.mark.parametrize("query", ["app=No", "part=no&key=%00", "leaf=9999-12-31", "leaf=0001-01-01", "leaf=-3&key=x"])
def test_a_look_at_nothing_falls_back_to_the_step(world, query):
    assert "Design review" in world(moved_wrongly(), 2, query)


def test_overlapping_events_stand_side_by_side_and_one_over_midnight_is_on_both_days():
    def on(day, hour):
        return datetime.combine(date(2027, 3, day), time(hour))

    def entry(title, start, end):
        return Entry(title, on(*start), on(*end))

    entries = [entry("a", (1, 9), (1, 11)), entry("b", (1, 10), (1, 12)), entry("night", (2, 22), (3, 2))]
    a, b, evening, morning = lay_out(date(2027, 3, 1), entries, on(1, 0))["boxes"]
    assert a.x + a.width == pytest.approx(b.x, abs=0.02) and a.width == pytest.approx(evening.width / 2, abs=0.02)
    assert evening.height == morning.height == a.height and morning.y < a.y < evening.y
