"""A complete search for an assignment of positions (the agent's writes, in order) to slots (the reference's).

Sets of positions are bit masks. The problem is NP-hard in general, so the search prunes: it propagates constraints,
checks that a perfect matching is still possible, tries one of several interchangeable slots, and remembers dead ends.
"""

from collections.abc import Callable, Hashable, Iterator, Sequence
from dataclasses import dataclass, field

MAX_STATES = 5_000
_SYMMETRY_DEPTH = 40


class TooHard(Exception):
    """The search gave up, which says nothing about whether an assignment exists."""


@dataclass(frozen=True, eq=False)
class Joint:
    """A constraint that several slots put on one.

    `allowed` maps every slot's remaining positions to those that the one may still take, and is exact once each source
    has at most one. With `latest_only`, nothing matters but the last position that any source takes.
    """

    sources: tuple[int, ...]
    allowed: Callable[[Sequence[int]], int]
    latest_only: bool = False


@dataclass
class Slot:
    """`links[other][p]` are the positions that this slot may take when that other slot takes `p`."""

    candidates: int
    optional: bool = False
    links: dict[int, dict[int, int]] = field(default_factory=dict)
    joints: list[Joint] = field(default_factory=list)


def positions(mask: int) -> Iterator[int]:
    while mask:
        lowest = mask & -mask
        yield lowest.bit_length() - 1
        mask ^= lowest


def assign(slots: Sequence[Slot], needed: int) -> dict[int, int] | None:
    """A position for every slot that is not optional, using every `needed` position; None if there is no way."""
    return _Search(slots, needed).run()


_State = tuple[list[int], frozenset[int]]
"""Each slot's remaining positions, and the slots that are settled on theirs."""


class _Search:
    def __init__(self, slots: Sequence[Slot], needed: int) -> None:
        self.slots, self.needed = slots, needed
        self.links = [
            (parent, child, table) for child, slot in enumerate(slots) for parent, table in slot.links.items()
        ]
        self.joints = [(child, joint) for child, slot in enumerate(slots) for joint in slot.joints]
        self.children: list[list[int]] = [[] for _ in slots]
        for parent, child, _ in self.links:
            self.children[parent].append(child)

    def run(self) -> dict[int, int] | None:
        waiting: list[_State] = [([slot.candidates for slot in self.slots], frozenset())]
        visited: set[Hashable] = set()
        for _ in range(MAX_STATES):
            if not waiting:
                return None
            domains, settled = waiting.pop()
            certain = [not slot.optional or index in settled for index, slot in enumerate(self.slots)]
            if not self._narrow(domains, certain) or not self._can_pair(domains, certain):
                continue
            if all(mask.bit_count() == sure for mask, sure in zip(domains, certain, strict=True)):
                return {index: mask.bit_length() - 1 for index, mask in enumerate(domains) if mask}
            if (key := self._key(domains, settled)) not in visited:
                visited.add(key)
                waiting += reversed(list(self._choices(domains, settled)))
        raise TooHard

    def _narrow(self, domains: list[int], certain: list[bool]) -> bool:
        """Drop the positions that no longer have support. An optional slot binds others only once it is settled."""
        before = None
        while before != domains:
            before = domains.copy()
            for parent, child, table in (*self.links, *reversed(self.links)):
                supported = reachable = 0
                for position in positions(domains[parent]):
                    if allowed := table[position] & domains[child]:
                        supported |= 1 << position
                        reachable |= allowed
                if certain[parent]:
                    domains[child] = reachable
                if certain[child]:
                    domains[parent] = supported
            for child, joint in self.joints:
                domains[child] &= joint.allowed(domains)
            if any(sure and not mask for mask, sure in zip(domains, certain, strict=True)):
                return False
        return True

    def _can_pair(self, domains: list[int], certain: list[bool]) -> bool:
        """If the certain slots and the needed positions can each be paired off, one pairing does both."""
        takers = dict.fromkeys(positions(self.needed), 0)
        for index, mask in enumerate(domains):
            for position in positions(mask & self.needed):
                takers[position] |= 1 << index
        certain_domains = [mask for mask, sure in zip(domains, certain, strict=True) if sure]
        return _has_distinct_choices(certain_domains) and _has_distinct_choices(list(takers.values()))

    def _choices(self, domains: list[int], settled: frozenset[int]) -> Iterator[_State]:
        """The ways to decide the earliest open position, the most urgent slot first."""
        unsettled = [index for index, mask in enumerate(domains) if mask and index not in settled]
        earliest = min(domains[index] & -domains[index] for index in unsettled)
        takers = sorted((index for index in unsettled if domains[index] & earliest), key=domains.__getitem__)
        without = [mask & ~earliest for mask in domains]
        tried = set()
        for index in takers:
            shape = self._shape(index, domains, settled, 0) if len(takers) > 1 else None
            if shape not in tried:
                tried.add(shape)
                yield [*without[:index], earliest, *without[index + 1 :]], settled | {index}
        if not earliest & self.needed:
            yield without, settled

    def _shape(self, index: int, domains: list[int], settled: frozenset[int], depth: int) -> Hashable:
        """Equal for two slots that can swap places, each taking along the slots that depend on it alone."""
        slot = self.slots[index]

        def open_parents(of: int) -> int:
            return sum(1 for parent in self.slots[of].links if domains[parent] and parent not in settled)

        if slot.joints or depth > _SYMMETRY_DEPTH or open_parents(index) > bool(depth):
            return index
        roles = tuple((joint, joint.latest_only or index) for _, joint in self.joints if index in joint.sources)
        below: dict[Hashable, int] = {}
        for child in self.children[index]:
            table = tuple(self.slots[child].links[index][p] & domains[child] for p in positions(domains[index]))
            is_own = child not in settled and open_parents(child) == 1
            edge = (table, self._shape(child, domains, settled, depth + 1) if is_own else child)
            below[edge] = below.get(edge, 0) + 1
        return domains[index], slot.optional, roles, frozenset(below.items())

    def _key(self, domains: list[int], settled: frozenset[int]) -> Hashable:
        """All that the rest of the search depends on. Links from settled slots already show in the domains."""
        past = []
        for _, joint in self.joints:
            if any(domains[source] and source not in settled for source in joint.sources):
                taken = [domains[source] if source in settled else 0 for source in joint.sources]
                past.append((joint, max(taken) if joint.latest_only else tuple(taken)))
        return tuple(-1 if index in settled else mask for index, mask in enumerate(domains)), tuple(past)


def _has_distinct_choices(masks: list[int]) -> bool:
    """Whether each mask can be given a bit of its own, by augmenting paths."""
    owner: dict[int, int] = {}
    chosen: dict[int, int] = {}
    taken = 0
    for start in range(len(masks)):
        reached_from: dict[int, int] = {}
        frontier, seen = [start], 0
        for index in frontier:
            if free := masks[index] & ~taken:
                bit = (free & -free).bit_length() - 1
                break
            for bit in positions(masks[index] & ~seen):
                reached_from[bit] = index
                frontier.append(owner[bit])
            seen |= masks[index]
        else:
            return False
        taken |= 1 << bit
        while True:
            owner[bit], released, chosen[index] = index, chosen.get(index), bit
            if released is None:
                break
            bit, index = released, reached_from[released]
    return True
