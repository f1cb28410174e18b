from itertools import pairwise
from math import log10

import pytest

from benchmark.site.charts import Axis, Chart, Point, Series


def chart_of(*prices):
    series = [Series(f"=model {n}", [Point(price, 0.5, low=0.25, high=0.75)]) for n, price in enumerate(prices)]
    return Chart("cost", "What does it cost?", Axis("Dollars"), Axis("pass@1", "share"), series)


@pytest.mark.parametrize("free", [(), (0,)])
@pytest.mark.parametrize("prices", [(0.0001, 0.0021), (0.00013, 0.9), (0.3, 45), (1e-7, 2000), (4, 99)])
def test_a_wide_axis_has_a_few_labels_far_apart_and_a_place_for_zero(prices, free):
    figure = chart_of(*free, *prices).figure
    axis = figure["layout"]["xaxis"]
    start, end = axis["range"]
    assert (axis["type"], axis["ticktext"][0] == "0") == ("log", bool(free))
    assert len(axis["tickvals"]) >= 2
    assert all(log10(right / left) / (end - start) > 0.13 for left, right in pairwise(axis["tickvals"]))
    assert all(start < log10(trace["x"][0]) < end for trace in figure["data"])


def test_the_csv_has_the_true_values_and_keeps_names_as_text():
    assert chart_of(0, 0.001, 1).figure["csv"].splitlines()[:2] == [
        'Agent,Dollars,pass@1,"pass@1, low","pass@1, high"',
        "'=model 0,0,0.5,0.25,0.75",
    ]


def test_no_two_of_many_series_look_alike():
    assert len({(key["colour"], key["symbol"]) for key in chart_of(*range(80)).legend}) == 80
