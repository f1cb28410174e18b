"""The tools over the cart and orders."""

from collections.abc import Mapping
from dataclasses import replace
from typing import Annotated, Literal

from benchmark.apps.shopping.catalogue import ItemId, _Catalogue
from benchmark.apps.shopping.records import Line, Order
from benchmark.simulation import Arg, Json, Notice, Table, ToolError, tool

_MOST_OF_ONE_ITEM = 10**12

OrderId = Annotated[str, Arg("The order's id.", refers="orders")]
OrderStatus = Literal["processed", "shipped", "delivered", "cancelled"]


class Shopping(_Catalogue):
    """A shop with products in variants, discount codes, the user's cart and their orders."""

    cart = Table(Line, key="item_id", noun="item in the cart", label=lambda line: f"{line.quantity} of {line.item_id}")
    orders = Table(Order, key="order_id", noun="order", label=lambda order: f"{order.order_id}, {order.order_status}")

    def is_private(self, table: str, record: Mapping[str, Json]) -> bool:
        return table == "cart"

    @tool("read")
    def list_cart(self) -> dict[str, Line]:
        """Show what is in the cart, by item_id."""
        return dict(self.cart.items())

    @tool("write", additive="quantity", sentence="puts {quantity} of the item {item_id} in the cart")
    def add_to_cart(self, item_id: ItemId, quantity: Annotated[int, Arg("How many to add.")] = 1) -> str:
        """Put an available variant in the cart, on top of any already there. Nothing is bought until checkout."""
        _, item = self._item(item_id)
        if not item.available:
            raise ToolError("conflict", f"The item {item_id!r} is out of stock.", remediation="Choose another variant.")
        line = self.cart.get(item_id) or Line(item_id=item_id, quantity=0, price=item.price, options=item.options)
        _check_quantity(quantity, 1, _MOST_OF_ONE_ITEM - line.quantity)
        return self.cart.put(replace(line, quantity=line.quantity + quantity)).item_id

    @tool("write", additive="quantity", sentence="takes {quantity} of the item {item_id} out of the cart")
    def remove_from_cart(self, item_id: ItemId, quantity: Annotated[int, Arg("How many to take out.")] = 1) -> str:
        """Take some or all of an item out of the cart."""
        line = self.cart.need(item_id)
        _check_quantity(quantity, 0, line.quantity)
        if quantity == line.quantity:
            return self.cart.delete(item_id).item_id
        return self.cart.put(replace(line, quantity=line.quantity - quantity)).item_id

    @tool("write", sentence="checks out")
    def checkout(
        self, discount_code: Annotated[str | None, Arg("A code that is valid for every item in the cart.")] = None
    ) -> str:
        """Buy everything in the cart, which empties it. Returns the order's id."""
        lines = tuple(self.cart.values())
        if not lines:
            raise ToolError("conflict", "The cart is empty.", remediation="Put something in it with add_to_cart.")
        total = sum(line.price * line.quantity * (1 - self._percent_off(line, discount_code) / 100) for line in lines)
        for line in lines:
            self.cart.delete(line.item_id)
        order = Order(order_id=self.new_id(), order_date=self.now, order_total=total, order_items=lines)
        return self.orders.put(order).order_id

    @tool("read")
    def list_orders(self) -> dict[str, Json]:
        """List all of the user's orders, by id."""
        return {key: order.shown() for key, order in self.orders.items()}

    @tool("read")
    def get_order_details(self, order_id: OrderId) -> dict[str, Json]:
        """Show an order's status, date, total and items."""
        return self.orders.need(order_id).shown()

    @tool(
        "write",
        by="both",
        notice=Notice("medium", "{app}: the order {order_id} was cancelled."),
        sentence="cancels the order {order_id}",
    )
    def cancel_order(self, order_id: OrderId) -> str:
        """Cancel an order that is processed or shipped. Returns its id."""
        status = self.orders.need(order_id).order_status
        if status not in ("processed", "shipped"):
            raise ToolError(
                "conflict",
                f"The order is already {status}.",
                remediation="Only an order that is processed or shipped can be cancelled.",
            )
        self.update_order_status(order_id, "cancelled")
        return order_id

    @tool(
        "write",
        by="world",
        notice=Notice("medium", "{app}: the status of the order {order_id} changed."),
        sentence="marks the order {order_id} {status}",
    )
    def update_order_status(
        self, order_id: OrderId, status: Annotated[OrderStatus, Arg("The order's new status.")] = "shipped"
    ) -> None:
        """An order moves on, or is cancelled by the shop."""
        self.orders.put(replace(self.orders.need(order_id), order_status=status))

    def _percent_off(self, line: Line, code: str | None) -> float:
        if not code:
            return 0.0
        if code not in self._codes(line.item_id):
            raise ToolError(
                "validation_error",
                f"The code {code!r} is not valid for the item {line.item_id!r}.",
                details={"field": "discount_code", "item_id": line.item_id},
                remediation="A code must be valid for the whole cart; get_discount_code_info shows where it is.",
            )
        return self._codes(line.item_id)[code]


def _check_quantity(quantity: int, least: int, most: int) -> None:
    if not least <= quantity <= most:
        raise ToolError(
            "validation_error",
            f"The quantity cannot be {quantity}.",
            details={"field": "quantity"},
            remediation=f"Give at least {least}." if quantity < least else f"Give at most {most}.",
        )
