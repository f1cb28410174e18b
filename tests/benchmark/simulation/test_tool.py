from dataclasses import dataclass
from typing import Annotated, Required, Unpack

from typing_extensions import TypedDict

from benchmark.simulation import OMITTED, App, AppData, Arg, Caller, Setting, Table, ToolError, World, tool
from benchmark.simulation import simulator as simulating
from benchmark.simulation.schema import for_models
from benchmark.simulation.simulator import Simulator


@dataclass(frozen=True)
class Note:
    note_id: str
    text: str = ""


class Place(TypedDict, total=False):
    zipCode: Required[Annotated[str, Arg("Its postcode.", example="1000")]]


class Fields(TypedDict, total=False):
    place: Required[Place]


class Notes(App):
    bare_tool_names = True
    notes = Table(Note, key="note_id", noun="note", label=lambda note: note.text)

    @tool("write")
    def replace_note(self, old: Annotated[str, Arg(refers="notes")], text: str) -> None:
        """Replace a note."""
        self.notes.delete(old)
        self.notes.put(Note(self.new_id(), text))
        if not text:
            raise ToolError("validation_error", "A note needs text.")

    @tool("read")
    def echo(self, colour: str | None = OMITTED, **fields: Unpack[Fields]) -> list[object]:
        """Say what was given,
        and by whom."""
        return ["omitted" if colour is OMITTED else colour, fields, self.caller.identity]


def simulator():
    return Simulator(World({"Notes": AppData.of(Notes, notes=[Note("a"), Note("b")])}))


def test_the_signature_gives_the_schema():
    place = Notes.tools["echo"].schema["properties"]["place"]
    assert for_models(place)["properties"] == {"zipCode": {"type": "string", "description": "Its postcode."}}
    assert Notes.tools["echo"].description == "Say what was given, and by whom."
    assert Notes.tools["replace_note"].schema["properties"]["old"]["x-refers"] == "notes"


def test_omitted_is_not_null_and_the_caller_is_known():
    args = {"place": {"zipCode": "1"}}
    assert simulator().call("echo", args, caller=Caller("ana")).result == ["omitted", args, "ana"]
    assert simulator().call("echo", {"colour": None, **args}).result[0] is None


def test_nested_arguments_are_checked_and_the_example_is_correct():
    details = simulator().call("echo", {"place": {"zip": 1}}).error["details"]
    assert (details["missing"], details["invalid"][0]["field"]) == (["place.zipCode"], "place.zip")
    assert simulator().call("echo", details["example"]["args"]).error is None


def test_a_failed_call_leaves_nothing_behind():
    running = simulator()
    assert running.call("replace_note", {"old": "a", "text": ""}).error["status"] == 400
    assert list(running.store.tables["Notes", "notes"]) == ["a", "b"]


def test_a_call_reports_each_record_before_and_after():
    removed, added = simulator().call("replace_note", {"old": "a", "text": "New"}).changes
    assert (removed.before, removed.after) == ({"note_id": "a", "text": ""}, None)
    assert (added.before, added.after["text"]) == (None, "New")


def test_annotations_may_be_text():
    class Later(App):
        @tool("read")
        def echo(self, **fields: "Unpack[Fields]") -> None:
            """Take the fields."""

        @tool("read")
        def ignore(self, **anything) -> None:
            """Take anything."""

    running = Simulator(World({"Later": AppData.of(Later)}))
    assert running.call("Later__echo", {"place": {"zipCode": "1"}, "colour": "red"}).error["status"] == 400
    assert running.call("Later__ignore", {"colour": "red"}).error is None


def test_a_call_that_would_make_the_episode_too_large_is_refused_and_undone(monkeypatch):
    monkeypatch.setattr(simulating, "MAX_EPISODE_BYTES", 1500)
    running = simulator()
    assert running.call("replace_note", {"old": "a", "text": "x" * 1000}).error is None
    running = running.clone()
    assert running.call("replace_note", {"old": "b", "text": "x" * 1000}).error["status"] == 413
    assert running.call("replace_note", {"old": "b", "text": "Short"}).error is None


def test_a_flood_of_wrong_values_is_counted_and_not_listed():
    error = simulator().call("echo", {f"key{number}": 0 for number in range(20_000)}).error
    assert "20,001 values are wrong" in error["message"]


def test_an_integer_default_of_a_float_field_keeps_its_digest_when_stored_and_read_again():
    @dataclass(frozen=True)
    class Jar:
        name: str = "tips"
        amount: float = 0

    class Jars(App):
        jars = Table(Jar, key="name", noun="jar", label=str)
        main = Setting(Jar)

    data = AppData.of(Jars, jars=[{"name": "swearing"}])
    assert AppData.of(Jars, **data.to_json()).digest == data.digest
