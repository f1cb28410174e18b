import json

import pytest

from benchmark.agents import (
    EndpointModel,
    Exchange,
    ModelConfig,
    Prices,
    Prompt,
    Usage,
    call_by_hand,
    cut,
    drive,
    estimate,
)
from benchmark.agents.providers import react
from benchmark.agents.providers.prices import cost_of
from benchmark.agents.providers.protocols import anthropic_messages, openai_chat
from benchmark.agents.providers.reply_checks import checked
from benchmark.episode import Episode, fold, verdict_of
from benchmark.simulation import InputError
from tests.support.agents import ADD, ANA, READ, scenario, two_turns
from tests.support.model_protocols import SIGNATURE, Reply

PROTOCOLS = ["openai", "anthropic"]
each_protocol = pytest.mark.parametrize("protocol", PROTOCOLS)
streamed_or_not = pytest.mark.parametrize("stream", [False, True])
OPENAI, ANTHROPIC = (ModelConfig(protocol=protocol, model="m") for protocol in PROTOCOLS)


def read(module, documents, config):
    return module.PROTOCOL.read(module.PROTOCOL.whole(documents), config)


@pytest.mark.parametrize("protocol", [*PROTOCOLS, "openai-responses"])
@streamed_or_not
@pytest.mark.parametrize("scaffold", ["tools", "react"])
def test_an_episode_is_solved_over_http(model_server, protocol, stream, scaffold):
    model_server.solve(made := two_turns())
    config = model_server.config(protocol, stream=stream, scaffold=scaffold, prices={"input": 1, "output": 5})
    episode = drive(Episode(made, seed=9), EndpointModel(config))
    assert verdict_of(episode).outcome == "pass"
    exchange = episode.steps[1].exchange
    assert (exchange.usage, exchange.cost, exchange.retries) == (Usage(100, 20), pytest.approx(0.0002), 0)
    body = model_server.requests[0].body
    assert (body.get("stream", False), "tools" in body) == (stream, scaffold == "tools")


@each_protocol
@streamed_or_not
@pytest.mark.parametrize("reasoning", ["First I add her.\u2028Then I look.", ""])
def test_reasoning_and_signatures_go_back_unchanged(model_server, protocol, stream, reasoning):
    model_server.script(Reply("On it.", [(ADD, ANA), (READ, {})], reasoning))
    episode = drive(Episode(scenario()), EndpointModel(model_server.config(protocol, stream=stream)))
    assert episode.steps[1].exchange.reasoning == reasoning
    sent = next(m for m in model_server.answered[1].body["messages"] if m["role"] == "assistant")
    if protocol == "anthropic":
        assert sent["content"][0] == {"type": "thinking", "thinking": reasoning, "signature": SIGNATURE}
    else:
        assert sent["reasoning_content"] == reasoning
        assert [call["extra_content"]["google"]["thought_signature"] for call in sent["tool_calls"]] == [SIGNATURE] * 2


@each_protocol
@streamed_or_not
def test_bad_calls_are_not_run_or_retried_and_go_back_well_formed(model_server, protocol, stream):
    model_server.script(Reply(calls=[(ADD, '{"first_name": "An'), (READ, "[1]"), ("no such.tool", {})]), Reply(" "))
    episode = drive(Episode(scenario()), EndpointModel(model_server.config(protocol, stream=stream)))
    errors = [step.error["error_type"] for step in episode.steps if step.error]
    assert errors == ["format_error", "format_error", "not_found", "format_error"]
    assert episode.steps[1].exchange.requests[0].raw == '{"first_name": "An'
    assert len(model_server.requests) == len(model_server.answered) == 3


def test_a_call_that_the_server_could_not_parse_is_the_models_step(model_server):
    model_server.fail((500, "Failed to parse tool call arguments as JSON", {}))
    episode = drive(Episode(scenario()), EndpointModel(model_server.config()))
    assert (episode.steps[1].error["error_type"], episode.ending) == ("format_error", "finished")


@pytest.mark.parametrize("after", ["openai tools", "anthropic tools", "openai react", "anthropic react"])
@pytest.mark.parametrize("before", ["openai tools", "anthropic tools", "openai react"])
def test_a_fork_may_change_the_protocol_or_the_scaffold(model_server, before, after):
    first, second = (
        EndpointModel(model_server.config(protocol, scaffold=scaffold))
        for protocol, scaffold in map(str.split, (before, after))
    )
    in_text = Reply(f"Action: {READ}\nAction Input: {{}}\n" * 2, reasoning="Hm.")
    model_server.script(in_text if "react" in before else Reply(calls=[(READ, {})] * 2, reasoning="Hm."))
    fork = fold(Episode(scenario()), cut(drive(Episode(scenario()), first).steps, 2))
    call_by_hand(fork, ADD, ANA)
    fork.tell("Now finish.")
    assert verdict_of(drive(fork, second)).outcome == "pass"
    last = model_server.requests[-1]
    assert len(last.results) == 2
    assert (SIGNATURE in json.dumps(last.body)) == (before == after and "tools" in after)


def test_streamed_calls_with_one_index_stay_apart():
    calls = [{"index": 0, "id": name, "function": {"name": name, "arguments": "{}"}} for name in "ab"]
    chunks = [
        {"choices": [{"delta": {"role": "assistant", "tool_calls": [c]}, "finish_reason": "stop"}]} for c in calls
    ]
    exchange = read(openai_chat, chunks, OPENAI)
    assert [request.tool for request in exchange.requests] == ["a", "b"]
    assert (exchange.native["message"]["role"], exchange.usage) == ("assistant", None)


def test_a_thought_in_the_text_is_not_said_to_the_user():
    exchange = read(openai_chat, [{"choices": [{"message": {"content": "<think>Hm.</think>\nHello."}}]}], OPENAI)
    assert (exchange.reasoning, exchange.text) == ("Hm.", "Hello.")


def test_anthropic_counts_cached_input_and_refuses_a_call_that_was_cut_off():
    usage = {"input_tokens": 5, "output_tokens": 7, "cache_read_input_tokens": 100, "cache_creation_input_tokens": 10}
    blocks = [{"type": "tool_use", "id": "a", "name": ADD, "input": {"first_name": "Ana"}}]
    exchange = read(anthropic_messages, [{"content": blocks, "stop_reason": "max_tokens", "usage": usage}], ANTHROPIC)
    assert exchange.usage == Usage(115, 7, cached=100, cache_writes=10)
    assert "token limit" in checked(exchange, Prompt("", [])).requests[0].fault


@pytest.mark.parametrize(
    ("text", "requests", "said"),
    [
        ('Thought: Look.\nAction: a\nAction Input: {"x": "}"}', [("a", {"x": "}"})], ""),
        ('**action:** `a`\r\n**Action Input:**\n```json\n{"x": 1}\n```', [("a", {"x": 1})], ""),
        ("Action: a\nAction Input: {}\nObservation: 3\nAction: b\nFinal Answer: 3", [("a", {})], ""),
        ("Action: a\nAction: b\nAction Input: {}", [("a", {}), ("b", {})], ""),
        ("Thought: Done.\nFinal Answer: Notes\nAction: call Bo", [], "Notes\nAction: call Bo"),
        ("It is 3.", [], "It is 3."),
        ("Action: a\nAction Input: {'x': 1}", [None], ""),
        ('Action: a({"x": 1})', [None], ""),
        ("Thought: I wonder.", [None], ""),
    ],
)
def test_react_text_is_read(text, requests, said):
    exchange = react.with_calls(Exchange(text=text))
    assert [None if r.fault else (r.tool, r.args) for r in exchange.requests] == requests
    assert exchange.text == said


def test_cost_is_unknown_unless_a_price_applies():
    usage, listed = Usage(1000, 100, cached=400), OPENAI.model_copy(update={"model": "gpt-4o"})
    assert 0 < cost_of(usage, listed) < cost_of(Usage(1000, 100), listed)
    assert cost_of(usage, listed.model_copy(update={"base_url": "http://127.0.0.1:1/v1"})) is None
    assert cost_of(usage, OPENAI) is cost_of(None, listed) is None
    own = listed.model_copy(update={"prices": Prices(input=10, output=20, cached=1)})
    assert cost_of(usage, own) == pytest.approx(0.0084)


def test_an_estimate_grows_with_the_scenario():
    priced = OPENAI.model_copy(update={"prices": Prices(input=1, output=1)})
    small, large = estimate(scenario(), priced), estimate(two_turns(), priced)
    assert 0 < small.cost < large.cost == pytest.approx((large.input_tokens + large.output_tokens) / 1e6)
    assert estimate(scenario(), OPENAI).cost is None


def test_a_configuration_round_trips_and_forgives_a_pasted_path():
    config = ModelConfig.from_json({"protocol": "OpenAI", "model": " m ", "base_url": "http://h/v1/chat/completions/"})
    assert config.to_json() == {"format": 1, "protocol": "openai", "model": "m", "base_url": "http://h/v1"}
    assert ModelConfig.from_json(config.to_json()) == config


@pytest.mark.parametrize(
    "given", [{"base_url": "localhost:8000"}, {"base_url": "http://me:secret@h/"}, {"parameters": {"messages": []}}]
)
def test_a_bad_configuration_names_its_field(given):
    with pytest.raises(InputError, match=next(iter(given))) as refused:
        ModelConfig.from_json({"protocol": "openai", "model": "m", **given})
    assert "secret" not in str(refused.value)
