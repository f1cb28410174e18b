import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import benchmark
from benchmark.scenario.text import parse_yaml, write_yaml

SCENARIO = """name: small
start: 2026-03-02 09:00
task: Say café.
reference:
  - id: reply
    tool: AgentUserInterface__send_message_to_user
    args: {content: café}
"""
LEAVES = st.none() | st.booleans() | st.integers(-(10**17), 10**17) | st.floats(allow_nan=False, allow_infinity=False)
TEXTS = st.text() | st.sampled_from(["no", "10:30", "+351", "007", "1e3", "1.0", "~", "<<", "2026-01-01", " a\n b \n"])


@settings(derandomize=True, max_examples=200, deadline=None)
@given(st.recursive(LEAVES | TEXTS, lambda inner: st.lists(inner) | st.dictionaries(TEXTS, inner), max_leaves=8))
def test_any_value_survives_a_round_trip(value):
    assert parse_yaml(write_yaml({"value": value})) == {"value": value}


def test_what_people_type_stays_text():
    typed = "[no, 10:30, +15550101, 01234, 2026-03-02, 2026-03-02 09:00:00, 1_000]"
    assert parse_yaml(typed) == typed.strip("[]").split(", ")


def test_a_byte_order_mark_and_crlf_change_nothing(tmp_path):
    (tmp_path / "clean.yaml").write_text(SCENARIO, encoding="utf-8")
    (tmp_path / "SAVED.YML").write_text(SCENARIO, encoding="utf-8-sig", newline="\r\n")
    assert benchmark.load(tmp_path / "SAVED.YML").digest == benchmark.load(tmp_path / "clean.yaml").digest


BOMB = "a0: &a0 [boom]\n" + "".join(f"a{n + 1}: &a{n + 1} [{', '.join([f'*a{n}'] * 9)}]\n" for n in range(12))


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (SCENARIO.replace("content:", "contnet:").encode(), r"reference.0.args.contnet: no such argument \(line 7\)"),
        ((SCENARIO + "task: Again\n").encode(), "line 8 repeats the key 'task'"),
        (SCENARIO.replace("    args", "\targs").encode(), "line 7 is not valid YAML"),
        (SCENARIO.encode("cp1252"), "save the file as UTF-8"),
        (BOMB.encode(), "aliases expand"),
        (b"a: " + b"[" * 100_000, "nest"),
        (b"a: &a [*a]", "plain data"),
        (b"a: !!python/object/apply:os.getcwd []", "line 1"),
    ],
    ids=range(8),
)
def test_a_bad_file_is_refused_with_its_name_and_the_cause(tmp_path, content, message):
    (tmp_path / "bad.yaml").write_bytes(content)
    with pytest.raises(benchmark.InputError, match=f"bad.yaml: .*{message}"):
        benchmark.load(tmp_path / "bad.yaml")
