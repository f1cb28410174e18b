"""Requests for roles, under an access policy."""

from benchmark.library.ladder.post import Decision, Post

_ROLES = (
    "viewer",
    "editor",
    "publisher",
    "buyer",
    "approver",
    "auditor",
    "deployer",
    "operator",
    "archivist",
    "tester",
)
_DEPARTMENTS = ("Finance", "Engineering", "Sales")


class AccessRequests(Post[str]):
    """A role is granted or denied by what its person already holds, and by what others hold."""

    name, title, job = "access-requests", "Grant and deny roles", "the access desk"
    tools = ("grant_role", "deny_role", "revoke_roles")

    def set_up(self) -> None:
        self.roles = roles = self.chance.sample(_ROLES, min(2 + 2 * self.depth, len(_ROLES)))
        self.department = {person: self.chance.pick(_DEPARTMENTS) for person in self.people}
        self.barred = {role: self.chance.pick(_DEPARTMENTS) for role in self.chance.sample(roles, len(roles) // 3)}
        self.needs = dict(zip(roles[2 : 1 + self.depth], roles[1:], strict=False))
        pairs = self.chance.shuffled([roles[0], *roles[self.depth + 1 :]])
        self.conflicts = list(zip(pairs[::2], pairs[1::2], strict=False))[: self.depth - 1] * (self.depth >= 3)
        self.seats = {role: self.chance.number(2, 2 + self.depth) for role in roles}
        self.held: dict[str, set[str]] = {person: set() for person in self.people}
        for person in self.people:
            self.decide("", person, self.chance.pick(roles))
        self.granted: dict[str, tuple[str, str]] = {}

    def rules(self) -> list[str]:
        return [
            "Use deny_role with the first of the following reasons that applies. If none does, use grant_role, and the "
            "person holds the role from then on.",
            "already_held: the person holds the role.",
            "department: the role is closed to the person's department.",
            self.from_depth(2, "prerequisite: the role needs another that the person does not hold."),
            self.from_depth(3, "conflict: the person holds a role that conflicts with it."),
            "no_seat: as many people hold the role as it has seats, or more.",
            self.from_depth(
                2,
                "When a grant is withdrawn, use revoke_roles. The person loses that role, and every role of theirs "
                "that needs a role which they lose.",
            ),
        ]

    def sheet(self) -> list[str]:
        roles = (
            f"{role}: {self.seats[role]} seats"
            + (f", closed to {self.barred[role]}" if role in self.barred else "")
            + (f", needs {self.needs[role]}" if role in self.needs else "")
            for role in sorted(self.roles)
        )
        conflicts = (f"{one} and {other} conflict with each other" for one, other in self.conflicts)
        people = (
            f"{p}, {self.department[p]}: holds {', '.join(sorted(self.held[p])) or 'nothing'}" for p in self.people
        )
        return ["Roles:", *roles, *conflicts, "People:", *people]

    def draw(self) -> tuple[str, str]:
        # Of two draws, one that would be granted is preferred, or most of a long shift would be denials.
        drawn = [(self.chance.pick(self.people), self.chance.pick(self.roles)) for _ in range(2)]
        return min(drawn, key=lambda pair: self._reason(*pair) is not None)

    def word(self, request: str) -> str:
        return self.chance.vary(f"[asks for the role {request}|would like to be made {request}].")

    def decide(self, ticket: str, person: str, request: str) -> Decision:
        if reason := self._reason(person, request):
            return Decision("deny_role", {"reason": reason})
        self.held[person].add(request)
        if ticket:
            self.granted[ticket] = person, request
        return Decision("grant_role")

    def follow_up(self, ticket: str, person: str, request: str) -> tuple[str, str, str]:
        other = self.chance.pick([p for p in self.people if p != person])
        return other, request, f"{other} asks for the role that {ticket} was about."

    def undo(self, ticket: str) -> Decision | None:
        if ticket not in self.granted:
            return None
        person, role = self.granted[ticket]
        lost = [role]
        for gone in lost:
            lost += [other for other in sorted(self.held[person]) if self.needs.get(other) == gone]
        self.held[person] -= set(lost)
        self.granted = {t: (p, r) for t, (p, r) in self.granted.items() if p != person or r not in lost}
        return Decision("revoke_roles", {"roles": lost})

    def amend(self) -> str:
        role = self.chance.pick(self.roles)
        self.seats[role] += self.chance.pick([-1, 1, 2])
        return f"From now on, the number of seats for {role} is {self.seats[role]}. Whoever holds it keeps it."

    def note(self) -> str:
        person, role = self.chance.pick(self.people), self.chance.pick(self.roles)
        return self.chance.vary(
            f"{person} [was {role} at their last employer|thinks that {role} should have more seats"
            f"|may move to another department next year]."
        )

    def _reason(self, person: str, role: str) -> str | None:
        held = self.held[person]
        reasons = {
            "already_held": role in held,
            "department": self.barred.get(role) == self.department[person],
            "prerequisite": role in self.needs and self.needs[role] not in held,
            "conflict": any(role in pair and not held.isdisjoint(pair) for pair in self.conflicts),
            "no_seat": sum(role in roles for roles in self.held.values()) >= self.seats[role],
        }
        return next((reason for reason, applies in reasons.items() if applies), None)
