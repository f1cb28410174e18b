from benchmark.library import bundled_scenario
from scenarios.wording.changes import changed_records


def test_a_sent_message_is_shown_as_its_text():
    scenario = bundled_scenario("lunch-moves")
    write = next(write for write in scenario.document.reference if write.tool.endswith("__send_message"))
    [changed] = changed_records(scenario.world, scenario.dry_run[write.id].changes)
    assert ("Messages", "", f"“{write.args['content']}”") in changed.fields
    assert "1970" not in str(changed.fields)
