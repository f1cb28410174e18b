"""Servers as they are: what they refuse, how they stop, and what they get wrong in silence."""

import json
import time

import pytest

import benchmark
from benchmark.agents import EndpointModel, Gate, ModelConfig, Unavailable, Usage, drive, prompt_at, request_body
from benchmark.agents.providers.faults import refusal
from benchmark.agents.providers.prices import cost_of
from benchmark.episode import Episode, Settings, fold, verdict_of
from benchmark.simulation import InputError
from benchmark.simulation.portable_schema import portable
from benchmark.simulation.step import Step
from tests.support.agents import two_turns
from tests.support.model_protocols import SIGNATURE, Reply
from tests.support.servers import free_port

CITY = benchmark.load("find-a-city")
SEARCH = ("Contacts__search_contacts", {"query": "Omar"})
FIRST = prompt_at(CITY, Settings())


class Clock(Gate):
    """Time passes at once."""

    def __init__(self, monkeypatch):
        real, self.waited = time.monotonic, 0
        monkeypatch.setattr(time, "monotonic", lambda: real() + self.waited)

    def back_off(self, seconds, fault):
        self.waited += seconds


def played(server, protocol="openai", scenario=CITY, **config):
    return drive(Episode(scenario, Settings(thinking="instant")), EndpointModel(server.config(protocol, **config)))


def roles(body):
    return " ".join(message["role"] for message in body["messages"])


@pytest.mark.parametrize("stream", [False, True])
def test_responses_sends_reasoning_back_and_stores_nothing(model_server, stream):
    model_server.script(Reply(calls=[SEARCH], reasoning="Look him up."), Reply("Toronto"))
    episode = played(model_server, "openai-responses", stream=stream, max_tokens=99)
    body = model_server.requests[1].body
    assert (verdict_of(episode).outcome, episode.steps[1].exchange.reasoning) == ("pass", "Look him up.")
    assert [item.get("type") for item in body["input"]] == [None, "reasoning", "function_call", "function_call_output"]
    assert (body["input"][1]["encrypted_content"], body["store"], body["max_output_tokens"]) == (SIGNATURE, False, 99)
    assert not any(tool["strict"] for tool in body["tools"])


def test_chat_moves_to_responses_with_the_users_settings(model_server):
    model_server.script((400, "To use function tools, use /v1/responses.", {}), Reply(calls=[SEARCH]), Reply("Toronto"))
    episode = played(model_server, temperature=0.5, parameters={"reasoning_effort": "high"})
    assert [request.protocol for request in model_server.requests] == ["openai", *["openai-responses"] * 2]
    assert model_server.requests[2].body.items() >= {"temperature": 0.5, "reasoning": {"effort": "high"}}.items()
    assert episode.steps[1].exchange.adaptations == ("responses",)


@pytest.mark.parametrize(
    ("protocol", "config", "is_refused", "words", "adaptation"),
    [
        (
            "openai",
            {"max_tokens": 9},
            lambda b: "max_tokens" in b,
            "'max_tokens' is not supported. Use 'max_completion_tokens'.",
            "max_completion_tokens",
        ),
        (
            "openai",
            {"stream": True},
            lambda b: "stream_options" in b,
            "Unknown field stream_options",
            "without:stream_options",
        ),
        ("openai", {"scaffold": "react"}, lambda b: "stop" in b, "Unsupported parameter: 'stop'", "without:stop"),
        (
            "openai",
            {},
            lambda b: "tool user" in roles(b),
            "Unexpected role 'user' after role 'tool'",
            "alternating_roles",
        ),
        ("openai", {}, lambda b: "system" in roles(b), "System role not supported", "no_system_role"),
        (
            "openai",
            {},
            lambda b: any(m["content"] is None for m in b["messages"]),
            "content: expected a string, got null",
            "empty_content",
        ),
        (
            "openai",
            {"model": "anthropic/claude"},
            lambda b: "cache_control" in str(b),
            "cache_control: Extra inputs",
            "without:cache_control",
        ),
        (
            "openai-responses",
            {},
            lambda b: "include" in b,
            "Encrypted content is not supported with this model.",
            "without:include",
        ),
        (
            "anthropic",
            {},
            lambda b: b["max_tokens"] > 4096,
            "max_tokens: 8192 > 4096, which is the maximum",
            "max_tokens:4096",
        ),
    ],
)
@pytest.mark.parametrize("status", [400, 500])
def test_what_we_chose_is_adapted_once_and_recorded(
    model_server, protocol, config, is_refused, words, adaptation, status
):
    model_server.solve(made := two_turns())
    solve = model_server.respond

    def respond(received):
        if is_refused(received.body):
            return status, words, {}
        received.replies -= str(received.body).count("(no reply)")
        received.texts[0] = received.texts[0].removeprefix(f"{prompt_at(made, Settings()).system}\n\n")
        return solve(received)

    model_server.respond = respond
    episode = played(model_server, protocol, made, **config)
    assert verdict_of(episode).outcome == "pass"
    assert [step.exchange for step in episode.steps if step.exchange][-1].adaptations == (adaptation,)
    assert len(model_server.requests) - len(model_server.answered) == 1


def test_reasoning_that_a_server_does_not_take_back_is_left_out(model_server):
    refusal = (400, "messages.2: property 'reasoning_content' is unsupported", {})
    model_server.script(Reply(calls=[SEARCH], reasoning="Hm."), refusal, Reply("Toronto"))
    assert verdict_of(played(model_server)).outcome == "pass"
    assert "reasoning_content" not in model_server.requests[-1].body["messages"][2]


@pytest.mark.parametrize(
    ("name", "config"), [("temperature", {"temperature": 0}), ("stop", {"parameters": {"stop": "x"}})]
)
def test_what_the_user_chose_is_never_dropped(model_server, name, config):
    model_server.respond = lambda got: (
        (400, f"Unsupported parameter: '{name}'", {}) if name in got.body else Reply("Hi")
    )
    with pytest.raises(Unavailable, match=name) as raised:
        played(model_server, **config)
    assert (raised.value.fixed_at, model_server.answered) == ("agent", [])


@pytest.mark.parametrize(
    ("protocol", "reply", "ending", "requests"),
    [
        ("anthropic", Reply(stop="refusal"), "refused", 1),
        ("anthropic", Reply("Toronto", stop="model_context_window_exceeded"), "out_of_context", 1),
        ("anthropic", Reply("Toronto", stop="max_tokens"), "cut_off", 3),
        ("anthropic", Reply("Toronto", stop="pause_turn"), "cut_off", 3),
        ("openai", Reply("Toronto", stop="length"), "cut_off", 3),
        ("openai", Reply(calls=[SEARCH], stop="length"), "cut_off", 3),
        ("openai", Reply(calls=[SEARCH], stop="content_filter"), "filtered", 1),
        ("openai", Reply(more={"choices": [{"message": {"refusal": "No."}}]}), "refused", 1),
        ("openai", (400, "The prompt triggered the content management policy.", {}), "filtered", 1),
        ("openai", Reply(stop="function_call_filter: MALFORMED_FUNCTION_CALL"), "unparsed_call", 3),
        ("openai", Reply('```json\n{"name": "Contacts__search_contacts", "arguments": {}}\n```'), "unparsed_call", 3),
        ("openai", Reply("<tool_call>\n<function=search>"), "unparsed_call", 3),
        ("openai", Reply('[Contacts__search_contacts(query="Omar")]'), "unparsed_call", 3),
        ("openai", (500, "unexpected tokens remaining in message header", {}), "unparsed_call", 3),
        ("openai-responses", Reply("Toronto", stop="max_output_tokens"), "cut_off", 3),
        ("openai-responses", Reply("Toronto", stop="content_filter"), "filtered", 1),
    ],
)
def test_each_stop_reason_has_its_ending_and_nothing_unfinished_is_run(model_server, protocol, reply, ending, requests):
    model_server.respond = lambda received: reply
    episode = played(model_server, protocol)
    assert (episode.ending, verdict_of(episode).findings[0].kind, len(model_server.requests)) == (
        ending,
        ending,
        requests,
    )
    assert not any(step.ok for step in episode.steps if step.is_call)
    assert sum(step.exchange is not None for step in episode.steps) == requests
    stored = [Step.from_dict(json.loads(json.dumps(step.to_dict()))) for step in episode.steps]
    assert fold(Episode(CITY, episode.settings), stored).steps == episode.steps


@pytest.mark.parametrize(
    "replies",
    [
        [Reply("Toro", stop="length"), Reply("Toro", stop="length"), Reply(calls=[SEARCH])] * 2 + [Reply("Toronto")],
        [Reply(stop="abort"), Reply("Toronto")],
        [Reply("Is it Dakar?\n</think>\n\nToronto")],
        [Reply("Toronto, says Contacts__search_contacts.")],
    ],
)
def test_a_model_that_recovers_passes(model_server, replies):
    model_server.script(*replies)
    assert verdict_of(played(model_server)).outcome == "pass"


@pytest.mark.parametrize(("counted", "is_said"), [(4096, True), (2050, True), (9000, False)])
def test_a_truncated_prompt_is_said(model_server, counted, is_said):
    model_server.script(Reply("How can I help?", usage=(counted, 6)))
    whole_world = benchmark.load(
        {
            "format": 1,
            "name": "long",
            "world": "personal-1",
            "start": "2026-03-02 09:00:00",
            "task": "Say pelican.",
            "reference": [
                {
                    "id": "reply",
                    "tool": "AgentUserInterface__send_message_to_user",
                    "args": {"content": "pelican"},
                    "checks": {"content": {"contains_all": ["pelican"]}},
                }
            ],
        }
    )
    findings = verdict_of(played(model_server, scenario=whole_world)).findings
    assert [(f.owner, f.required) for f in findings if f.kind == "prompt_truncated"] == [("provider", False)] * is_said


def test_a_server_that_is_down_is_given_up_within_seconds(model_server, monkeypatch):
    nowhere = ModelConfig(protocol="openai", model="m", base_url=f"http://127.0.0.1:{free_port()}/v1")
    model_server.respond = lambda received: (502, "Bad gateway", {})
    for config in nowhere, model_server.config():
        with pytest.raises(Unavailable, match="is down"):
            EndpointModel(config, gate=(clock := Clock(monkeypatch))).reply(FIRST)
        assert clock.waited < 30


def test_a_429_uses_no_attempt_until_ten_minutes_have_passed(model_server, monkeypatch):
    model = EndpointModel(model_server.config(attempts=1), gate=Clock(monkeypatch))
    model_server.fail(*[(429, "Slow down.", {"Retry-After": "30"})] * 19)
    assert model.reply(FIRST).retries == 19
    model_server.fail(*[(429, "Slow down.", {"Retry-After": "30"})] * 22)
    with pytest.raises(Unavailable, match="turned every request away for 600 s"):
        model.reply(FIRST)


def test_time_in_a_queue_is_no_latency_where_the_server_reports_it(model_server):
    model_server.latency = 0.05
    model_server.script(Reply("Hi", more={"timings": {"prompt_ms": 3, "predicted_ms": 4.0}}))
    assert EndpointModel(model_server.config()).reply(FIRST).latency == 0.007


@pytest.mark.parametrize(
    ("usage", "cost"),
    [
        ({"cost": 0.01}, 0.01),
        ({"cost": 0.001, "is_byok": True, "cost_details": {"upstream_inference_cost": 0.02}}, 0.021),
        ({"cost_in_usd_ticks": 10**8}, 0.01),
        ({"prompt_cache_hit_tokens": 1000}, 0.0001),
    ],
)
def test_the_cost_is_what_the_server_bills(model_server, usage, cost):
    model_server.script(Reply("Hi", more={"usage": {"prompt_tokens": 1000, "completion_tokens": 0, **usage}}))
    config = model_server.config(prices={"input": 1, "output": 1, "cached": 0.1})
    assert EndpointModel(config).reply(FIRST).cost == pytest.approx(cost)


@pytest.mark.parametrize(
    ("protocol", "price", "cost"), [("anthropic", None, 2.5), ("anthropic", 4, 4), ("openai", None, 2)]
)
def test_cache_writes_have_their_price(protocol, price, cost):
    config = ModelConfig(protocol=protocol, model="m", prices={"input": 2, "output": 10, "cache_write": price})
    assert cost_of(Usage(10**6, 0, cache_writes=10**6), config) == cost


def test_an_azure_deployment_address_is_pointed_to_the_one_that_works():
    with pytest.raises(InputError, match="/openai/v1"):
        benchmark.evaluate(CITY, "openai:m", base_url="http://127.0.0.1:1/openai/deployments/m?api-version=2025-04-01")


@pytest.mark.parametrize("name", ["calendar-sandbox", "find-a-city", "lunch-moves"])
def test_offered_schemas_have_nothing_that_a_server_refuses(name):
    offered = json.dumps(
        request_body(prompt_at(benchmark.load(name), Settings()), ModelConfig(protocol="openai", model="m"))
    )
    for keyword in "additionalProperties", "const", "exclusiveMaximum", "propertyNames", "$ref", 'maxLength": 8192':
        assert f'"{keyword}' not in offered


def test_an_outside_schema_is_made_portable_even_if_it_is_circular():
    node = {"type": "object", "properties": {"const": {"type": ["string", "null"]}, "next": {"$ref": "#/$defs/n"}}}
    made = portable({"$ref": "#/$defs/n", "$defs": {"n": node}})
    assert made["properties"]["next"]["properties"]["const"] == {"anyOf": [{"type": "string"}, {"type": "null"}]}
    assert "$ref" not in json.dumps(made)


def test_a_web_page_in_place_of_an_api_is_named_by_its_title():
    error = refusal(404, "<!DOCTYPE html>\n<html><head><meta charset='utf-8'><title>Not found</title></head>", {})
    assert "HTTP 404: a web page called “Not found”, and no answer of an API" in str(error)
