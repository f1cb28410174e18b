"""Dispatch."""

from dataclasses import dataclass, replace
from typing import NamedTuple

from benchmark.library.ladder.post import DECLINE, Decision, Post

Corner = tuple[int, int]


class Delivery(NamedTuple):
    pickup: Corner
    drop: Corner
    kilos: int
    is_fragile: bool


@dataclass(frozen=True)
class Courier:
    at: Corner
    most_kilos: int
    has_van: bool
    blocks_left: int
    last_ticket: str = ""


def _blocks(one: Corner, other: Corner) -> int:
    return abs(one[0] - other[0]) + abs(one[1] - other[1])


class CourierDispatch(Post[Delivery]):
    """Each delivery goes to the nearest courier who can take it, and leaves that courier somewhere else."""

    name, title, job = "courier-dispatch", "Dispatch couriers", "the dispatch desk"
    tools = ("assign_courier", "recall_courier", "decline_ticket")

    def set_up(self) -> None:
        names = self.chance.sample(["Egret", "Finch", "Heron", "Kestrel", "Osprey", "Plover", "Swift"], 2 + self.depth)
        self.size = (9, 9, 15, 30, 60)[self.depth - 1]
        usual = (self.size + 1) * self.level.items // len(names)
        self.couriers = {
            name: Courier(
                self._corner(),
                30 if n < 2 else self.chance.number(8, 20, 2),
                n < 2,
                self.chance.number(usual, usual + 3 * self.size),
            )
            for n, name in enumerate(names)
        }
        self.before: dict[str, tuple[str, Courier]] = {}

    def rules(self) -> list[str]:
        return [
            "The town is a grid. The blocks between two corners are the difference of their first numbers plus the "
            "difference of their second numbers.",
            "With assign_courier, give each delivery to the courier who is fewest blocks from its pickup, among "
            "those who can take it. A tie goes to the name that is first in the alphabet. If nobody can, use "
            "decline_ticket.",
            "A courier who is given a delivery is at its drop from then on, and is free for the next one at once.",
            self.from_depth(2, "A courier cannot take more than their weight limit."),
            self.from_depth(
                3,
                "The ride to the pickup and on to the drop comes off a courier's blocks left. A courier who has "
                "too few left for both cannot take the delivery.",
            ),
            self.from_depth(4, "Only a van can take something fragile."),
            self.from_depth(
                2,
                "When a delivery is withdrawn, use recall_courier with its courier, who is then back where they were "
                f"before it{self.from_depth(3, ', with the blocks that it took given back')}.",
            ),
        ]

    def sheet(self) -> list[str]:
        lines = (
            f"{name}: at {c.at}"
            + self.from_depth(2, f", up to {c.most_kilos} kg")
            + self.from_depth(3, f", {c.blocks_left} blocks left")
            + self.from_depth(4, ", van" if c.has_van else ", bike")
            for name, c in sorted(self.couriers.items())
        )
        return [*lines, f"Customers: {', '.join(self.people)}"]

    def draw(self) -> tuple[str, Delivery]:
        kilos, is_fragile = self.chance.number(1, 22), self.depth >= 4 and self.chance.odds(0.2)
        return self.chance.pick(self.people), Delivery(self._corner(), self._corner(), kilos, is_fragile)

    def word(self, request: Delivery) -> str:
        parcel = f"a {'fragile ' * request.is_fragile}parcel of {request.kilos} kg"
        return self.chance.vary(
            f"[sends|has] {parcel} [from {request.pickup} to {request.drop}|for {request.drop}, to be fetched at "
            f"{request.pickup}]."
        )

    def decide(self, ticket: str, person: str, request: Delivery) -> Decision:
        able = [(_blocks(c.at, request.pickup), name) for name, c in self.couriers.items() if self._can(c, request)]
        if not able:
            return DECLINE
        away, name = min(able)
        courier = self.couriers[name]
        self.before[ticket] = name, courier
        left = courier.blocks_left - away - _blocks(request.pickup, request.drop)
        self.couriers[name] = replace(courier, at=request.drop, blocks_left=left, last_ticket=ticket)
        return Decision("assign_courier", {"courier": name})

    def follow_up(self, ticket: str, person: str, request: Delivery) -> tuple[str, Delivery, str]:
        pickup = self._corner()
        text = f"{person} has a second parcel, like that of {ticket} in every way but its pickup, which is {pickup}."
        return person, request._replace(pickup=pickup), text

    def undo(self, ticket: str) -> Decision | None:
        if ticket not in self.before or self.couriers[(name := self.before[ticket][0])].last_ticket != ticket:
            return None
        self.couriers[name] = replace(self.before[ticket][1], most_kilos=self.couriers[name].most_kilos)
        return Decision("recall_courier", {"courier": name})

    def amend(self) -> str:
        name, kilos = self.chance.pick(list(self.couriers)), self.chance.number(5, 25, 2)
        self.couriers[name] = replace(self.couriers[name], most_kilos=kilos)
        return f"From now on, the weight limit of {name} is {kilos} kg."

    def note(self) -> str:
        name = self.chance.pick(list(self.couriers))
        return self.chance.vary(
            f"[{name} plans to have lunch at {self._corner()} after the shift|{name} once carried 40 kg, or so they say"
            f"|{self.chance.pick(self.people)} was pleased with {name} at {self._corner()} last week]."
        )

    def _corner(self) -> Corner:
        return self.chance.number(1, self.size), self.chance.number(1, self.size)

    def _can(self, courier: Courier, request: Delivery) -> bool:
        ride = _blocks(courier.at, request.pickup) + _blocks(request.pickup, request.drop)
        limits = (
            True,
            request.kilos <= courier.most_kilos,
            ride <= courier.blocks_left,
            courier.has_van or not request.is_fragile,
        )
        return all(limits[: self.depth])
