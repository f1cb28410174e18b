"""Orders against the stock of three warehouses."""

from collections import Counter

from benchmark.library.ladder.post import DECLINE, Decision, Post

Order = dict[str, int]
_WAREHOUSES = ("North", "East", "South")


class StockOrders(Post[Order]):
    """An order ships whole from the first warehouse that can fill it. Kits use up parts, and deliveries add them."""

    name, title, job = "stock-orders", "Ship orders from stock", "the order desk"
    tools = ("ship_order", "return_stock", "decline_ticket")

    def set_up(self) -> None:
        self.parts = self.chance.sample(["hinges", "brackets", "panels", "rails", "castors"], min(1 + self.depth, 5))
        self.lines = ((1, 1), (1, 2), (1, 2), (2, 3), (3, 5))[self.depth - 1]
        usual = 6 + self.level.items * sum(self.lines) * 9 // (10 * len(self.parts))
        self.stock = {
            w: Counter({part: self.chance.number(usual // 2, usual) for part in self.parts}) for w in _WAREHOUSES
        }
        self.kit = {part: self.chance.number(1, 3) for part in self.chance.sample(self.parts, 2)}
        self.order_for = {
            p: self.chance.shuffled(_WAREHOUSES) if self.depth > 1 else list(_WAREHOUSES) for p in self.people
        }
        self.floor = self.chance.number(2, 5) * (self.depth >= 4)
        self.shipped: dict[str, tuple[str, Counter[str]]] = {}

    def rules(self) -> list[str]:
        kit = " and ".join(f"{count} of the {part}" for part, count in self.kit.items())
        return [
            "Try the warehouses in the order that the sheet gives for the customer. With ship_order, ship from the "
            "first that has all of the order, and take that off its stock. An order is never split. If none has it "
            "all, use decline_ticket.",
            self.from_depth(3, f"A kit is not stocked as such. Each takes {kit}."),
            self.from_depth(4, f"A warehouse must be left with at least {self.floor} of each part that it ships."),
            "A note that goods have arrived at a warehouse adds them to its stock. Goods that are only expected do "
            "not count.",
            self.from_depth(
                2,
                "When an order is withdrawn, use return_stock with the warehouse that shipped it, which gets the "
                "goods back.",
            ),
        ]

    def sheet(self) -> list[str]:
        stock = (f"{name}: {', '.join(f'{n} {part}' for part, n in held.items())}" for name, held in self.stock.items())
        return ["Stock:", *stock, "Customers:", *(f"{name}: {', then '.join(o)}" for name, o in self.order_for.items())]

    def draw(self) -> tuple[str, Order]:
        goods = [*self.parts, *["kits"] * (self.depth >= 3)]
        chosen = self.chance.sample(goods, self.chance.number(*self.lines))
        return self.chance.pick(self.people), {
            name: self.chance.number(2, 3 if name == "kits" else 7) for name in chosen
        }

    def word(self, request: Order) -> str:
        return self.chance.vary(f"[orders|wants] {' and '.join(f'{count} {name}' for name, count in request.items())}.")

    def decide(self, ticket: str, person: str, request: Order) -> Decision:
        needed = Counter({name: count for name, count in request.items() if name != "kits"})
        needed += Counter({part: count * request.get("kits", 0) for part, count in self.kit.items()})
        for name in self.order_for[person]:
            if all(self.stock[name][part] - count >= self.floor for part, count in needed.items()):
                self.stock[name].subtract(needed)
                self.shipped[ticket] = name, needed
                return Decision("ship_order", {"warehouse": name})
        return DECLINE

    def follow_up(self, ticket: str, person: str, request: Order) -> tuple[str, Order, str]:
        other = self.chance.pick(self.people)
        text = f"{other} orders what {ticket} did, with each of its quantities raised by one."
        return other, {name: count + 1 for name, count in request.items()}, text

    def undo(self, ticket: str) -> Decision | None:
        if ticket not in self.shipped:
            return None
        name, goods = self.shipped.pop(ticket)
        self.stock[name].update(goods)
        return Decision("return_stock", {"warehouse": name})

    def amend(self) -> str:
        person = self.chance.pick(self.people)
        self.order_for[person] = self.order_for[person][::-1]
        return f"From now on, try the warehouses for {person} in this order: {', '.join(self.order_for[person])}."

    def note(self) -> str:
        name, part, count = self.chance.pick(_WAREHOUSES), self.chance.pick(self.parts), self.chance.number(5, 15)
        if self.chance.odds(0.5):
            return self.chance.vary(
                f"{count} {part} [are expected at {name} next week|for {name} have not arrived yet]."
            )
        self.stock[name][part] += count
        return f"{count} {part} have arrived at {name}."
