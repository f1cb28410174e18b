"""The shop in a draft."""

from collections.abc import Iterable, Sequence
from datetime import datetime
from typing import Any

from benchmark.apps.shopping.records import Discounts, Order, Product, Variant
from benchmark.library.drafting.draft import After, Draft
from benchmark.library.drafting.evidence import Source
from benchmark.library.drafting.wording import Checked
from benchmark.library.worlds.personal.market import new_order
from benchmark.library.worlds.personal.vocabulary import words


class ShopDraft:
    """The cart starts empty."""

    def __init__(self, draft: Draft) -> None:
        self._draft = draft
        self._goods = draft.chance.shuffled(words("town")["spare_goods"])

    def new_kind(self) -> str:
        """A kind of product, such as "teapot", that the shop does not have yet."""
        return str(self._goods.pop().lower())

    def brands(self, count: int) -> list[str]:
        return self._draft.chance.sample(words("town")["brands"], count)

    def colours(self, count: int) -> list[str]:
        return self._draft.chance.sample(words("town")["options"]["colour"], count)

    def variant(self, price: float, *, available: bool = True, **options: str) -> Variant:
        return Variant(item_id=self._draft.chance.id(), price=price, available=available, options=options)

    def plant(self, name: str, variants: Iterable[Variant]) -> Product:
        mixed = tuple(self._draft.chance.shuffled(variants))
        return self._draft.put(
            "Shopping", "products", Product(name=name, product_id=self._draft.chance.id(), variants=mixed)
        )

    def plant_code(self, code: str, percent: float, items: Iterable[Variant]) -> list[Discounts]:
        planted = []
        for item in items:
            known = self._draft.records("Shopping", "discounts").get(item.item_id)
            codes = {**(known.codes if known else {}), code: float(percent)}
            planted.append(self._draft.put("Shopping", "discounts", Discounts(item_id=item.item_id, codes=codes)))
        return planted

    def plant_order(self, items: Sequence[tuple[Variant, int]], at: datetime, status: str = "delivered") -> Order:
        return self._draft.put("Shopping", "orders", new_order(self._draft.chance, items, at, status))

    def expect_add(self, item: Variant, quantity: int = 1, **timing: Any) -> str:
        return self._draft.expect("Shopping__add_to_cart", {"item_id": item.item_id, "quantity": quantity}, **timing)

    def expect_purchase(
        self,
        items: Iterable[tuple[Variant, int]],
        code: str | Checked | None = None,
        *,
        after: After = None,
        evidence: Sequence[Source] = (),
        **timing: Any,
    ) -> str:
        """Filling the cart, and then one checkout, whose id is returned."""
        added = [self.expect_add(item, quantity, after=after, evidence=evidence) for item, quantity in items]
        return self._draft.expect(
            "Shopping__checkout", {"discount_code": code}, after=added, evidence=evidence, **timing
        )

    def expect_cancel(self, order: Order | str, **timing: Any) -> str:
        order_id = order if isinstance(order, str) else order.order_id
        return self._draft.expect("Shopping__cancel_order", {"order_id": order_id}, **timing)
