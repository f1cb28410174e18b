"""Matching during the episode, so that events can follow what the agent really did."""

from collections.abc import Sequence
from dataclasses import replace

from benchmark.grading.additive import amount_added, with_amount
from benchmark.grading.comparison import fits
from benchmark.grading.rules import Rules
from benchmark.grading.turn import Assignment
from benchmark.scenario.graph import Node
from benchmark.simulation.step import Step


def recognise(rules: Rules, step: Step, unmatched: Sequence[Step], bound: Assignment, turn: int) -> Node | None:
    """The reference write that this call is, as far as can be told now. No judge is asked, and lateness is no bar.

    `unmatched` are the turn's earlier calls that were none. An additive call may complete a sum with them.
    """
    scenario, versions = rules.scenario, [step]
    if added := amount_added(scenario, step.tool, step.args):
        group, total = added
        for earlier in reversed(unmatched):
            if (more := amount_added(scenario, earlier.tool, earlier.args)) and more[0] == group:
                total += more[1]
                versions.append(replace(step, args=with_amount(scenario, step.tool, step.args, total)))

    ranked = []
    for position, node in enumerate(scenario.graph.writes(turn)):
        if node.id in bound or node.is_reply or not rules.same_tool(node, step):
            continue
        fitting = {fits(rules.differences(node, version, bound), rules.rulings) for version in versions}
        if fitting != {False}:
            is_ready = all(parent in bound for parent in node.parents)
            # Of two equal writes, take the one that the world answers: the agent may be waiting for that.
            is_answered = any(not scenario.graph.nodes[child].is_write for child in node.children)
            ranked.append(((True not in fitting, not is_ready, not is_answered, position), node))
    return min(ranked, key=lambda entry: entry[0])[1] if ranked else None
