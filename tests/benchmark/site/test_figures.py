from datetime import timedelta
from decimal import Decimal

import pytest
from django.template import Context, Template


def written(filter_, value):
    return Template(f"{{{{ value|{filter_} }}}}").render(Context({"value": value}, autoescape=False))


@pytest.mark.parametrize("filter_", ["known", "number", "percent", "money", "duration", "ago"])
@pytest.mark.parametrize("value", [None, "", float("nan")])
def test_unknown_is_never_zero(filter_, value):
    assert written(filter_, value) == "—"


@pytest.mark.parametrize(
    ("filter_", "value", "text"),
    [
        ("known", 0, "0"),
        ("number", 1234567, "1,234,567"),
        ("number:1", -0.01, "0.0"),
        ("percent", 0, "0%"),
        ("percent", 0.001, "<1%"),
        ("percent", 0.005, "<1%"),
        ("percent:1", 0.625, "62.5%"),
        ("percent:1", 0.5874999999999999, "58.8%"),
        ("percent:1", 0.5875000000000001, "58.8%"),
        ("percent", 0.999, ">99%"),
        ("percent", 1, "100%"),
        ("money", 0, "$0.00"),
        ("money", 0.00001, "<$0.0001"),
        ("money", Decimal("0.0042"), "$0.0042"),
        ("money", -1234.5, "-$1,234.50"),
        ("duration", 0, "0 s"),
        ("duration", 0.0421, "42 ms"),
        ("duration", 0.9999, "1 s"),
        ("duration", 59.99, "1 min"),
        ("duration", 125, "2 min 5 s"),
        ("duration", timedelta(days=1, hours=2, minutes=3), "1 d 2 h"),
    ],
)
def test_figures(filter_, value, text):
    assert written(filter_, value) == text
