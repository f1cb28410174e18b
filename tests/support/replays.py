"""Failed episodes, stored as a worker would store them."""

from html import unescape

from django.utils.html import strip_tags

import benchmark
from benchmark.agents import call_by_hand
from benchmark.episode import Episode, Settings, verdict_of
from benchmark.scenario import Scenario
from runs.agents.built_in import baseline
from runs.lifecycle.recording import record_episode
from scenarios.models import ScenarioVersion
from tests.support.calendar import ALICE, BOB, NEW_YORK, Office, hour
from tests.support.small_scenarios import ANA, BOOK, INCOMING, TEXT, WAIT, answer, call, event, reply, scenario, write

ANY_REPLY = {"content": {"compare": "ignored"}}


def lunch(start="14:00", **fields):
    """The arguments of a booking."""
    return {
        "title": "Lunch",
        "start_datetime": f"2026-03-04 {start}:00",
        "end_datetime": "2026-03-04 16:00:00",
        **fields,
    }


def booking(start="14:00", checks=None, **fields):
    return scenario(
        write("book", BOOK, checks=checks, **lunch(start)), answer(after="book", checks=ANY_REPLY), **fields
    )


def booked_late(**fields):
    return recorded(booking(), call(BOOK, **lunch("15:00")), reply(), **fields)


def knock():
    return scenario(
        write("open", TEXT, "knock", window={"latest": 30}, user_id=ANA, content="Coming"),
        answer(after="open", checks=ANY_REPLY),
        events=[event("knock", INCOMING, delay=300, conversation_id="ana", sender_id=ANA, content="I am at the door")],
        name="replay-knock",
        task="Tell Ana “Coming” within 30 s of her knock.",
    )


def answered_late():
    return recorded(knock(), call(WAIT, timeout=600), call(TEXT, user_id=ANA, content="Coming"), reply(), thinking=40)


def reworded():
    """Only a judge could grade it."""
    played = scenario(write("tell", TEXT, user_id=ANA, content="Coming"), answer(after="tell"), name="replay-reworded")
    return recorded(played, call(TEXT, user_id=ANA, content="On my way"), reply())


def review():
    times = {"start": "2027-03-01T10:00:00-05:00", "end": "2027-03-01T11:00:00-05:00", "time_zone": NEW_YORK}
    daily = {"start": "2027-02-01T09:00:00-05:00", "end": "2027-02-01T09:30:00-05:00", "time_zone": NEW_YORK}
    events = [
        {"id": "review", "calendar_id": ALICE, "summary": "Design review", "attendees": [{"email": BOB}], **times},
        {"id": "standup", "calendar_id": ALICE, "summary": "Stand-up", "recurrence": ["RRULE:FREQ=DAILY"], **daily},
    ]
    document = {
        "name": "replay-review",
        "start": "2027-03-01T08:00:00",
        "time_zone": NEW_YORK,
        "world": "office",
        "task": "Move the design review to Wednesday at 14:00.",
        "reference": [write("move", "patch_event", **_review_at(14)), answer(after="move", checks=ANY_REPLY)],
    }
    return Scenario.from_json(document, lambda name: Office(events=events).world)


def moved_wrongly():
    return recorded(review(), call("list_events", calendarId="primary"), call("patch_event", **_review_at(15)), reply())


def _review_at(start):
    return {"calendarId": "primary", "eventId": "review", **hour(f"2027-03-03T{start}:00:00", "2027-03-03T16:00:00")}


def recorded(played, *calls, thinking=2, settings=None, **fields):
    episode = Episode(played, settings or Settings(max_steps=1000))
    for made in calls:
        call_by_hand(episode, made["tool"], made["args"], thinking)
    episode.stop()
    return stored(episode, **fields)


def stored(episode, agent=None, origin="draft", **fields):
    version = ScenarioVersion.objects.store(episode.scenario)[0]
    agent = agent or baseline("reference")
    return record_episode(version, agent, episode.settings, episode.steps, verdict_of(episode), origin=origin, **fields)


def text_of(response):
    assert response.status_code == 200
    return " ".join(unescape(strip_tags(response.content.decode().replace("<", " <"))).split())


def shift_with_lost_items():
    """Its first three items are wrong, late and missed."""
    shift = benchmark.load("expense-claims-level3-1")
    wrong, late, _, *rest = (each for each in shift.document.reference if each.item)
    right = [call(each.tool, **each.args) for each in rest]
    first = call(wrong.tool, **wrong.args | {"amount": wrong.args["amount"] + 1})
    waits = [call(WAIT, timeout=100)] * 10
    return recorded(shift, *waits, first, *right, call(WAIT, timeout=40), call(late.tool, **late.args), thinking=0)
