from django.template.loader import render_to_string

from benchmark.library import bundled_scenario
from scenarios.wording.graph_layout import draw
from scenarios.wording.sentences import Sentences


def test_each_step_is_drawn_with_its_status_and_an_edge_from_each_parent():
    scenario = bundled_scenario("lunch-moves")
    drawing = draw(Sentences.of(scenario), {"book": "matched", "cancel": "missing", "rebook": "late"})
    tones = {mark.sketch.id: mark.tone for mark in drawing.marks if mark.tone}
    assert tones == {"book": "good", "cancel": "bad", "rebook": "warn"}
    assert [mark.sketch.id for mark in drawing.marks] == list(scenario.graph.nodes)
    assert len(drawing.edges) == sum(len(node.parents) for node in scenario.graph.nodes.values())
    assert len(drawing.turn_ends) == 1
    assert ">Missing</tspan>" in render_to_string("scenarios/editor/partials/graph.html", {"drawing": drawing})
