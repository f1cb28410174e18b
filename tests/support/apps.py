"""Calls the tools of a small world directly, with no episode around them."""

from benchmark.scenario import WorldDocument
from benchmark.simulation.simulator import Simulator
from tests.support.gaia2 import START


class Bench:
    """`apps` are as in a world's YAML. `now` is seconds from the start, and `changes` are the last call's."""

    def __init__(self, **apps):
        self.simulator = Simulator(WorldDocument(apps=apps).build(), START)
        self.now, self.changes = 0.0, ()

    def call(self, tool, /, **args):
        outcome = self.simulator.call(tool, args, self.now)
        assert outcome.error is None, outcome.error
        self.changes = outcome.changes
        return outcome.result

    def refused(self, tool, /, **args):
        error = self.simulator.call(tool, args, self.now).error
        assert error is not None, f"{tool} accepted {args}"
        assert error["remediation"]
        return error
