"""States a turn as a problem for the matcher."""

from bisect import bisect_right
from collections.abc import Callable, Iterable, Iterator, Sequence
from operator import attrgetter

from benchmark.grading.comparison import Difference
from benchmark.grading.matcher import Joint, Slot, assign, positions
from benchmark.grading.rules import Rules, Timing
from benchmark.grading.strict_arguments import ArgumentComparer
from benchmark.grading.turn import Assignment, Turn, results_for
from benchmark.scenario.graph import Node
from benchmark.scenario.placeholders import sources_in
from benchmark.simulation.step import Step

Accepting = Callable[[list[Difference]], bool]


class Problem:
    """Slot `i` is the turn's i-th reference write, and position `p` the agent's p-th write.

    candidates: for each slot, the positions to consider.
    """

    def __init__(
        self, rules: Rules, turn: Turn, comparer: Callable[[Node], ArgumentComparer], candidates: list[Sequence[int]]
    ) -> None:
        self.rules, self.turn, self.comparer = rules, turn, comparer
        self.slot_of = {node.id: index for index, node in enumerate(turn.expected)}
        self.everything = (1 << len(turn.made)) - 1
        self.needed = self._where(lambda step: not rules.is_free(step, turn))
        self.pending = [self._pending_arguments(node) for node in turn.expected]
        self.compared = [self._compare(index, node, candidates[index]) for index, node in enumerate(turn.expected)]

    def solve(self, accepting: Accepting, *, timed: bool = True, ordered: bool = True) -> Assignment | None:
        slots = [
            Slot(_mask(p for p, found in compared.items() if accepting(found)), self.rules.is_optional(node))
            for node, compared in zip(self.turn.expected, self.compared, strict=True)
        ]
        for index, node in enumerate(self.turn.expected):
            self._add_placeholders(slots, index, accepting)
            if ordered:
                self._add_order(slots, index)
            if timed and (timing := self.rules.timing(node)):
                self._add_timing(slots, index, timing)
        found = assign(slots, self.needed)
        return None if found is None else {self.turn.expected[i].id: self.turn.made[p] for i, p in found.items()}

    def differences_in(self, assignment: Assignment) -> Iterator[list[Difference]]:
        bound = self.turn.known | assignment
        for node in self.turn.expected:
            if node.id in assignment:
                yield self.rules.differences(node, assignment[node.id], bound)

    def _pending_arguments(self, node: Node) -> dict[str, tuple[int, ...]]:
        """The arguments whose placeholders wait for writes of this same turn, with the slots of those."""
        pending = {}
        for name, value in node.args.items() if node.sources else ():
            if sources := {self.slot_of[s] for s in sources_in(value, node.sources) if s in self.slot_of}:
                pending[name] = tuple(sorted(sources))
        return pending

    def _compare(self, index: int, node: Node, candidates: Sequence[int]) -> dict[int, list[Difference]]:
        comparer, results = self.comparer(node), results_for(node, self.turn.known)
        settled = comparer.tool.arguments.keys() - self.pending[index].keys()
        return {position: comparer.differences(self.turn.made[position], results, settled) for position in candidates}

    def _add_placeholders(self, slots: list[Slot], index: int, accepting: Accepting) -> None:
        for name, sources in self.pending[index].items():
            allowed = self._fitting(slots[index].candidates, index, name, sources, accepting)
            if len(sources) == 1 and not slots[sources[0]].optional:
                _link(slots, sources[0], index, lambda p, allowed=allowed: allowed([1 << p]))  # type: ignore[misc]
            else:
                slots[index].joints.append(Joint(sources, self._once_decided(sources, allowed)))

    def _fitting(
        self, candidates: int, index: int, name: str, sources: tuple[int, ...], accepting: Accepting
    ) -> Callable[[Sequence[int]], int]:
        """From the position of each source, as a mask, to the candidates whose argument then fits."""
        node, made = self.turn.expected[index], self.turn.made

        def allowed(masks: Sequence[int]) -> int:
            ids = (self.turn.expected[source].id for source in sources)
            taken = {id_: made[mask.bit_length() - 1] for id_, mask in zip(ids, masks, strict=True) if mask}
            results = results_for(node, self.turn.known | taken)
            differences = self.comparer(node).differences
            return _mask(p for p in positions(candidates) if accepting(differences(made[p], results, [name])))

        return allowed

    def _once_decided(
        self, sources: tuple[int, ...], allowed: Callable[[Sequence[int]], int]
    ) -> Callable[[Sequence[int]], int]:
        def narrowed(domains: Sequence[int]) -> int:
            masks = [domains[source] for source in sources]
            return allowed(masks) if all(mask.bit_count() <= 1 for mask in masks) else self.everything

        return narrowed

    def _add_order(self, slots: list[Slot], index: int) -> None:
        node, known = self.turn.expected[index], self.turn.known
        for earlier in self.rules.predecessors(node):
            if earlier in self.slot_of:
                _link(slots, self.slot_of[earlier], index, lambda p: self.everything >> (p + 1) << (p + 1))
            elif earlier in known:
                slots[index].candidates &= self._after(known[earlier])
            elif not self.rules.scenario.graph.nodes[earlier].is_write:
                slots[index].candidates = 0
        for event in node.children:
            if event in known:
                slots[index].candidates &= ~self._after(known[event])

    def _add_timing(self, slots: list[Slot], index: int, timing: Timing) -> None:
        made, fixed = self.turn.made, timing.origin(self.turn.known)
        anchors = tuple(self.slot_of[anchor] for anchor in timing.anchors if anchor in self.slot_of)

        def not_early(origin: float) -> int:
            return self._where(lambda step: timing.lateness(step.at, max(origin, fixed)) >= 0)

        def not_late(origin: float) -> int:
            return self._where(lambda step: timing.lateness(step.at, max(origin, fixed)) <= 0)

        def by_last_anchor(domains: Sequence[int]) -> int:
            last = max((domains[anchor].bit_length() for anchor in anchors), default=0)
            return not_late(made[last - 1].at if last else fixed)

        slots[index].candidates &= not_early(fixed)
        for anchor in anchors:
            _link(slots, anchor, index, lambda p: not_early(made[p].at))
        if len(anchors) == 1 and not slots[anchors[0]].optional:
            _link(slots, anchors[0], index, lambda p: not_late(made[p].at))
        elif anchors:
            slots[index].joints.append(Joint(anchors, by_last_anchor, latest_only=True))
        else:
            slots[index].candidates &= not_late(fixed)

    def _after(self, earlier: Step) -> int:
        first = bisect_right(self.turn.made, earlier.number, key=attrgetter("number"))
        return self.everything >> first << first

    def _where(self, holds: Callable[[Step], bool]) -> int:
        return _mask(position for position, step in enumerate(self.turn.made) if holds(step))


def _mask(members: Iterable[int]) -> int:
    return sum(1 << member for member in members)


def _link(slots: list[Slot], parent: int, child: int, allowed: Callable[[int], int]) -> None:
    table = slots[child].links.setdefault(parent, {})
    for position in positions(slots[parent].candidates):
        table[position] = table.get(position, -1) & allowed(position)
