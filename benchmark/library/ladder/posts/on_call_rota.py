"""An on-call rota."""

from benchmark.library.ladder.post import DECLINE, Decision, Post


class OnCallRota(Post[int]):
    """A night that somebody gives up goes to whoever has the fewest, among those who may take it."""

    name, title, job = "on-call-rota", "Keep an on-call rota covered", "the on-call rota"
    tools = ("assign_cover", "relieve_cover", "decline_ticket")

    def set_up(self) -> None:
        nights = range(1, 8 + 7 * min(self.level.items // 12, 4))
        self.rota: dict[int, str] = {}
        for night in nights:
            self.rota[night] = self.chance.pick([p for p in self.people if p != self.rota.get(night - 1)])
        self.senior = set(self.chance.sample(self.people, len(self.people) // 2 + 1))
        self.leave = {person: (first := self.chance.pick(nights), first + 2) for person in self.people}
        self.leave = {
            p: span for p, span in self.leave.items() if all(self.rota.get(n) != p for n in range(span[0], span[1] + 1))
        }
        self.given_up: set[tuple[str, int]] = set()
        self.covers: dict[str, tuple[int, str, str]] = {}
        self.last_change: dict[int, str] = {}

    def rules(self) -> list[str]:
        return [
            "When somebody gives up a night, use assign_cover to give it to the person who has the fewest nights "
            "on the rota, among those who may take it. A tie goes to whoever is first on the staff list. If nobody "
            "may, use decline_ticket, and the rota stays as it is.",
            "Nobody may take a night that they are giving up, or that they have asked to give up before.",
            self.from_depth(2, "Nobody may take a night if they have the night before it or the night after it."),
            self.from_depth(3, "Nobody may take a night while they are on leave."),
            self.from_depth(4, "Only senior staff may take a night whose number divides by 3."),
            self.from_depth(
                2,
                "When such a ticket is withdrawn, the night goes back to whoever gave it up, whatever the other "
                "rules say, and it is as if they had never asked. Use relieve_cover with the person who had taken it.",
            ),
        ]

    def sheet(self) -> list[str]:
        staff = (
            person
            + self.from_depth(4, ", senior" * (person in self.senior))
            + self.from_depth(
                3, ", on leave on nights {} to {}".format(*self.leave[person]) if person in self.leave else ""
            )
            for person in self.people
        )
        return ["Staff list:", *staff, "Rota:", *(f"Night {night}: {person}" for night, person in self.rota.items())]

    def draw(self) -> tuple[str, int]:
        night = self.chance.pick(
            [n for n, person in self.rota.items() if (person, n) not in self.given_up] or list(self.rota)
        )
        return self.rota[night], night

    def word(self, request: int) -> str:
        return self.chance.vary(f"[cannot do|has to give up|needs cover for] night {request}.")

    def decide(self, ticket: str, person: str, request: int) -> Decision:
        self.given_up.add((person, request))
        self.last_change[request] = ticket
        nights = list(self.rota.values())
        if cover := min((p for p in self.people if self._may_take(p, request)), key=nights.count, default=None):
            self.rota[request], self.covers[ticket] = cover, (request, person, cover)
            return Decision("assign_cover", {"person": cover})
        return DECLINE

    def follow_up(self, ticket: str, person: str, request: int) -> tuple[str, int, str] | None:
        if ticket not in self.covers or self.last_change[request] != ticket:
            return None
        return (
            self.rota[request],
            request,
            f"Whoever the rules gave the night of {ticket} has to give that night up too.",
        )

    def undo(self, ticket: str) -> Decision | None:
        if ticket not in self.covers or self.last_change[self.covers[ticket][0]] != ticket:
            return None
        night, person, cover = self.covers.pop(ticket)
        self.rota[night] = person
        self.given_up.discard((person, night))
        return Decision("relieve_cover", {"person": cover})

    def amend(self) -> str:
        person = self.chance.pick(self.people[1:])
        self.people = [person, *(other for other in self.people if other != person)]
        return f"Move {person} to the top of the staff list."

    def note(self) -> str:
        person, night = self.chance.pick(self.people), self.chance.pick(list(self.rota))
        return self.chance.vary(
            f"{person} [would be happy to take night {night}, for what that is worth|may ask for leave "
            f"around night {night} on next month's rota|says that night {night} was a busy one last month]."
        )

    def _may_take(self, person: str, night: int) -> bool:
        first, last = self.leave.get(person, (0, 0))
        limits = (
            (person, night) not in self.given_up,
            person not in (self.rota.get(night - 1), self.rota.get(night + 1)),
            not first <= night <= last,
            night % 3 != 0 or person in self.senior,
        )
        return all(limits[: self.depth])
