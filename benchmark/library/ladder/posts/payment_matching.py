"""Payments against open invoices."""

from typing import NamedTuple

from benchmark.library.ladder.post import Decision, Post

_LARGEST_PAYMENT = 300


class Payment(NamedTuple):
    amount: int
    by_card: bool
    invoice: str | None


class PaymentMatching(Post[Payment]):
    """Each payment is spread over its customer's open invoices, which earlier payments have partly settled."""

    name, title, job = "payment-matching", "Apply payments to invoices", "the payments desk"
    tools = ("record_payment", "reverse_payment")

    def set_up(self) -> None:
        # At the greatest depth invoices are small and odd, so a payment runs through several.
        each, *owed = (2, 50, 220, 1) if self.depth >= 5 else (1, 120, 420, 5)
        each = 4 + each * self.level.items // len(self.people)
        numbers = self.chance.numbers(each * len(self.people), 100, 999)
        self.owed = {p: {f"F{numbers.pop()}": self.chance.number(*owed) for _ in range(each)} for p in self.people}
        self.disputed = {self.chance.pick(list(own)[:-1]) for own in self.owed.values() if self.depth >= 4}
        self.fee = 2 * (self.depth >= 2)
        self.applied: dict[str, tuple[str, dict[str, int]]] = {}
        self.latest: dict[str, str] = {}

    def rules(self) -> list[str]:
        return [
            "A payment goes to its customer's oldest invoice that is not yet paid in full, and what is left over "
            "goes to the next oldest, and so on. Use record_payment with the last invoice that gets any of it, and "
            "what is then still owed on that invoice, which may be 0.",
            self.from_depth(2, f"A fee of {self.fee}% comes off a payment by card before it is applied."),
            self.from_depth(
                3, "A payment that names an invoice goes to that one first, and any rest goes to the oldest."
            ),
            self.from_depth(4, "A disputed invoice gets nothing."),
            self.from_depth(
                2,
                "When a payment is withdrawn, use reverse_payment with all the invoices that got any of it. They "
                "are owed that money again.",
            ),
        ]

    def sheet(self) -> list[str]:
        def listed(own: dict[str, int]) -> str:
            return ", ".join(f"{name} ${owed}{' (disputed)' * (name in self.disputed)}" for name, owed in own.items())

        return ["Open invoices, oldest first:", *(f"{person}: {listed(own)}" for person, own in self.owed.items())]

    def draw(self) -> tuple[str, Payment]:
        person = self.chance.pick([p for p in self.people if self._can_pay(p)] or [max(self.people, key=self._total)])
        amount = min(self.chance.number(50, _LARGEST_PAYMENT, 50), self._total(person))
        named = self.chance.pick(self._open(person)[:4]) if self.depth >= 3 and self.chance.odds(0.3) else None
        return person, Payment(amount, self.depth >= 2 and amount % 50 == 0 and self.chance.odds(0.4), named)

    def word(self, request: Payment) -> str:
        way, named = (
            "by card" if request.by_card else "[by transfer|in cash]",
            f" for {request.invoice}" * bool(request.invoice),
        )
        return self.chance.vary(f"[has paid|sent] ${request.amount} {way}{named}.")

    def decide(self, ticket: str, person: str, request: Payment) -> Decision:
        left, owed, parts = request.amount * (100 - self.fee * request.by_card) // 100, self.owed[person], {}
        for invoice in sorted(self._open(person), key=lambda name: name != request.invoice):
            if left:
                parts[invoice] = min(left, owed[invoice])
                left, owed[invoice] = left - parts[invoice], owed[invoice] - parts[invoice]
        self.applied[ticket], self.latest[person], last = (person, parts), ticket, list(parts)[-1]
        return Decision("record_payment", {"invoice": last, "still_owed": owed[last]})

    def follow_up(self, ticket: str, person: str, request: Payment) -> tuple[str, Payment, str] | None:
        text = f"The customer of {ticket} has sent the same sum again, in the same way, and names no invoice."
        return (person, request._replace(invoice=None), text) if self._can_pay(person) else None

    def undo(self, ticket: str) -> Decision | None:
        person, parts = self.applied[ticket]
        if self.latest[person] != ticket:
            return None
        for invoice, amount in parts.items():
            self.owed[person][invoice] += amount
        return Decision("reverse_payment", {"invoices": list(parts)})

    def amend(self) -> str:
        self.fee = self.chance.pick([fee for fee in (2, 4, 6, 8) if fee != self.fee])
        return f"From now on, the fee on a payment by card is {self.fee}%."

    def note(self) -> str:
        person = self.chance.pick(self.people)
        invoice = self.chance.pick(list(self.owed[person]))
        return self.chance.vary(
            f"{person} [promises to send $200 next week|asked for a copy of {invoice}|finds the card fee too high]."
        )

    def _open(self, person: str) -> list[str]:
        return [name for name, owed in self.owed[person].items() if owed and name not in self.disputed]

    def _total(self, person: str) -> int:
        return sum(self.owed[person][name] for name in self._open(person))

    def _can_pay(self, person: str) -> bool:
        """The rules do not say what becomes of an overpayment, so there is none."""
        return self._total(person) >= _LARGEST_PAYMENT
