"""The fitted models, held to their papers' closed forms and to data whose parameters are known."""

import tomllib
from dataclasses import astuple

import numpy as np
import pytest
from scipy.special import hyp2f1

from footfall.insights.not_goods import exclude_line
from footfall.reports.purchase_model import Spend, Timing

CDNOW = Timing(r=0.243, alpha=4.414, a=0.793, b=2.426)


def columns(*rows):
    return np.array(rows, dtype=float).T


def simulated(timing, customers, seed):
    """Repeats, span and age in days, of customers who behave as the model says."""
    chance, rows = np.random.default_rng(seed), []
    for _ in range(customers):
        age, rate = chance.integers(200, 700), chance.gamma(timing.r, 1 / timing.alpha) / 7
        times = np.sort(chance.uniform(0, age, chance.poisson(rate * age)))
        times = times[: chance.geometric(chance.beta(timing.a, timing.b))]
        rows.append((len(times), times.max(initial=0), age))
    return columns(*rows)


@pytest.mark.parametrize(("x", "t_x", "age"), [(0, 0, 38.86), (2, 30.43, 38.86), (7, 10, 30), (29, 37.71, 38)])
def test_expected_purchases_are_those_of_the_papers_closed_form(x, t_x, age):
    (r, alpha, a, b), t = astuple(CDNOW), 39
    z = t / (alpha + age + t)
    if_alive = (a + b + x - 1) / (a - 1) * (1 - (1 - z) ** (r + x) * hyp2f1(r + x, b + x, a + b + x - 1, z))
    expected = if_alive / (1 + (x > 0) * a / (b + x - 1) * ((alpha + age) / (alpha + t_x)) ** (r + x))
    assert CDNOW.expected_purchases(*columns((x, 7 * t_x, 7 * age)), 7 * t) == pytest.approx([expected], rel=1e-4)


def test_the_fits_find_the_parameters_that_made_the_data_in_any_order_and_currency():
    rhythm = simulated(Timing(0.8, 6, 0.9, 4), 8000, seed=1)
    fitted = Timing.fit(*rhythm)
    assert astuple(fitted) == pytest.approx((0.8, 6, 0.9, 4), rel=0.15)
    assert Timing.fit(*rhythm[:, ::-1]) == fitted

    chance, repeats = np.random.default_rng(2), rhythm[0]
    revenue = chance.gamma(6 * repeats, 1 / chance.gamma(4, 1 / 15, len(repeats)))
    spend = Spend.fit(repeats, revenue)
    # A sample fixes the product of p and gamma far better than either.
    assert (spend.p, spend.q, spend.p * spend.gamma) == pytest.approx((6, 4, 6 * 15), rel=0.1)
    assert Spend.fit(repeats[::-1], revenue[::-1]) == spend
    assert astuple(Spend.fit(repeats, revenue * 1e6)) == pytest.approx((spend.p, spend.q, spend.gamma * 1e6), rel=1e-3)


@pytest.mark.parametrize("timing", [Timing(2, 1, 1e-4, 1e-4), Timing(2, 1, 1, 1), Timing(1e4, 1e4, 1e-4, 3e4)])
def test_parameters_that_break_the_closed_form_still_give_a_forecast(timing):
    daily, gone, once = timing.expected_purchases(*columns((3000, 3650, 3650), (300, 400, 3650), (0, 0, 0)), 90)
    assert 10 < daily <= 90
    assert gone == pytest.approx(0)
    assert 0 < once < 26


def test_a_lone_customer_goes_on_as_before():
    rhythm = columns((52, 364, 364))
    assert Timing.fit(*rhythm).expected_purchases(*rhythm, 91) == pytest.approx([13], rel=0.01)
    spend = Spend.fit(*columns((52, 5200)))
    assert spend.expected_value(*columns((53, 5300))) == pytest.approx([100], rel=0.01)


def test_a_tail_so_heavy_that_it_has_no_mean_leaves_every_value_positive_and_finite():
    revenue = np.exp(np.random.default_rng(3).normal(3, 5, 500))
    purchases = np.ones(500)
    values = Spend.fit(purchases, revenue).expected_value(purchases, revenue)
    assert np.all((values > 0) & (values < 2 * revenue.max()))


def test_nothing_is_fitted_without_a_repeat_purchase():
    assert Timing.fit(*columns((0, 0, 100), (0, 0, 200))) is None
    assert Spend.fit(*columns((0, 0), (1, -5))) is None


@pytest.mark.parametrize(
    ("excluded", "expected"),
    [
        (["old"], ["old", 'a "b" \\ ü']),
        ({"category": ["Fees"]}, {"category": ["Fees"], "product_id": ['a "b" \\ ü']}),
    ],
)
def test_the_suggested_setting_keeps_what_is_excluded_already(excluded, expected):
    assert tomllib.loads(exclude_line(excluded, ['a "b" \\ ü'])) == {"exclude": expected}
