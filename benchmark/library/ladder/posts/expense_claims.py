"""Expenses against a handbook."""

from typing import NamedTuple

from benchmark.library.ladder.post import Decision, Post

_CITIES = ("Geneva", "Oslo", "Boston", "Porto", "Leeds", "Graz")
_EURO = 1.25


class Claim(NamedTuple):
    amounts: dict[str, int]
    """By category. `personal` is a part of the first."""
    city: str
    personal: int
    is_in_euros: bool


class ExpenseClaims(Post[Claim]):
    """A claim is paid up to its category's cap, and up to what is left of its person's budget."""

    name, title, job = "expense-claims", "Pay expense claims", "the expenses desk"
    tools = ("pay_claim", "recover_payment")

    def set_up(self) -> None:
        ranges = {"meal": (30, 60), "taxi": (20, 50), "hotel": (110, 170), "train": (60, 100)}
        self.caps = {category: self.chance.number(low, high, 2) for category, (low, high) in ranges.items()}
        self.costly = self.chance.sample(_CITIES, 2)
        usual = (170 if self.depth >= 5 else 45) * self.level.items // len(self.people) + 60
        self.left = {person: self.chance.number(usual, usual * 3 // 2, 5) for person in self.people}
        self.paid: dict[str, tuple[str, int]] = {}

    def rules(self) -> list[str]:
        return [
            "Decide each claim with pay_claim. Work out its amount by the next rules, in their order.",
            self.from_depth(3, "First take off any part that is personal."),
            self.from_depth(4, f"Convert euros at ${_EURO} each."),
            "Pay no more than the cap for the category.",
            self.from_depth(5, "A claim in several categories is capped in each, and then added up."),
            self.from_depth(
                2,
                f"In {' and '.join(self.costly)}, the caps for a meal and a hotel are 50% higher than the usual ones.",
            ),
            "Pay no more than is left of the person's budget. What is paid comes off that budget.",
            self.from_depth(
                2,
                "When a claim is withdrawn, use recover_payment with what was paid on it, which goes back into the "
                "budget.",
            ),
        ]

    def sheet(self) -> list[str]:
        caps = ", ".join(f"{category} ${cap}" for category, cap in self.caps.items())
        return [
            f"Caps for one claim: {caps}",
            "Budgets left:",
            *(f"{name}: ${left}" for name, left in self.left.items()),
        ]

    def draw(self) -> tuple[str, Claim]:
        personal = 4 * self.chance.number(1, 2) if self.depth >= 3 and self.chance.odds(0.4) else 0
        categories = self.chance.sample(list(self.caps), self.chance.number(2, 4) if self.depth >= 5 else 1)
        amounts = {name: 4 * self.chance.number(self.caps[name] // 8, self.caps[name] * 2 // 5) for name in categories}
        amounts[categories[0]] += personal
        claim = Claim(amounts, self.chance.pick(_CITIES), personal, self.depth >= 4 and self.chance.odds(0.35))
        return self.chance.pick(self.people), claim

    def word(self, request: Claim) -> str:
        sign = "€" if request.is_in_euros else "$"
        lines = [f"{sign}{amount} for a {category}" for category, amount in request.amounts.items()]
        lines[0] += f" ({sign}{request.personal} of it [personal|for personal extras])" * bool(request.personal)
        return self.chance.vary(f"[was in|went to] {request.city} and claims {' and '.join(lines)}.")

    def decide(self, ticket: str, person: str, request: Claim) -> Decision:
        allowed, personal = 0, request.personal
        for category, spent in request.amounts.items():
            amount, personal = round((spent - personal) * (_EURO if request.is_in_euros else 1)), 0
            is_raised = self.depth >= 2 and request.city in self.costly and category in ("meal", "hotel")
            allowed += min(amount, self.caps[category] * (3 if is_raised else 2) // 2)
        paid = min(allowed, self.left[person])
        self.left[person] -= paid
        self.paid[ticket] = person, paid
        return Decision("pay_claim", {"amount": paid})

    def follow_up(self, ticket: str, person: str, request: Claim) -> tuple[str, Claim, str]:
        other, city = self.chance.pick(self.people), self.chance.pick([c for c in _CITIES if c != request.city])
        return (
            other,
            request._replace(city=city),
            f"{other} claims just what {ticket} claimed, except that it was in {city}.",
        )

    def undo(self, ticket: str) -> Decision | None:
        person, paid = self.paid[ticket]
        if not paid:
            return None
        self.left[person] += paid
        return Decision("recover_payment", {"amount": paid})

    def amend(self) -> str:
        if self.chance.odds(0.5):
            more = self.chance.number(30, 90, 10)
            self.left = {person: left + more for person, left in self.left.items()}
            return f"I have found some money: everybody's budget goes up by ${more}."
        category = self.chance.pick(list(self.caps))
        self.caps[category] += self.chance.pick([-6, -4, 8, 12])
        return f"From now on, the usual cap for a {category} is ${self.caps[category]}."

    def note(self) -> str:
        category, person = self.chance.pick(list(self.caps)), self.chance.pick(self.people)
        return self.chance.vary(
            f"{person} [has heard that the {category} cap may go up to ${self.caps[category] + 10}"
            f"|expects to claim about ${self.caps[category]} for a {category} next month"
            f"|thinks that {self.chance.pick(_CITIES)} deserves higher caps than it has]."
        )
