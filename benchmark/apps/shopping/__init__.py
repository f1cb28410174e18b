"""An online shop."""

from benchmark.apps.shopping.app import Shopping
from benchmark.apps.shopping.records import Line, Order, Product, Variant

__all__ = ["Line", "Order", "Product", "Shopping", "Variant"]
