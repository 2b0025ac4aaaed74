"""The tests behind an experiment's verdict: the dbt model's own code, on simulated and textbook data."""

import runpy

import numpy as np
import pytest
from scipy import stats

from footfall.settings.experiments import Experiments
from helpers import ROOT

MODEL = ROOT / "dbt_project/models/intermediate/experiments/int_experiment_statistics.py"
statistics_of = runpy.run_path(str(MODEL))["statistics_of"]
DAYS, TESTS = 30, 1000
DECIDED = ("better", "worse")


def judge(people, totals, squares, planned, is_share):
    """The sums have the axes experiment, metric and variant. Variant 0 is the baseline."""
    experiment, metric, variant = np.indices(totals.shape)
    columns = {
        "experience_id": experiment,
        "metric": metric,
        "is_baseline": variant == 0,
        "is_share": np.array(is_share)[metric],
        "people": people,
        "planned_share": np.array(planned),
        "total": totals,
        "total_of_squares": squares,
        **Experiments().model_dump(exclude={"planned_shares"}),
    }
    results = statistics_of({name: np.broadcast_to(values, totals.shape).ravel() for name, values in columns.items()})
    return {name: values.reshape(totals.shape) for name, values in results.items()}


def judge_values(*variants, planned=None, is_share=True):
    """One metric of one experiment, from each person's value. Gives the last variant's row."""
    sums = [[np.sum(np.array(values, float) ** power) for values in variants] for power in (0, 1, 2)]
    results = judge(*np.array(sums)[:, None, None], planned or 1 / len(variants), [is_share])
    return {name: values[0, 0, -1] for name, values in results.items()}


def converting(converted, people):
    return [1] * converted + [0] * (people - converted)


def read_daily(people_a_day, shares, goal_rates, order_rate, skew=1.0, lift=0.0, seed=1):
    """Results by test, day, metric and variant. The metrics are the goals, orders and revenue.

    People convert up to a week after they enter, some order again, and an order's amount is log-normal.
    """
    random = np.random.default_rng(seed)
    entered = random.multinomial(people_a_day, shares, (TESTS, DAYS))
    factor = np.where(np.arange(len(shares)) == len(shares) - 1, 1 + lift, 1)

    def converters(rate):
        test, day, variant = np.repeat(
            np.indices(entered.shape).reshape(3, -1), random.binomial(entered, rate * factor).ravel(), 1
        )
        return test, day + np.minimum(random.geometric(0.5, len(day)) - 1, 7), variant

    def so_far(places, values=None):
        shape = (TESTS, DAYS + 30, len(shares))
        return (
            np.bincount(np.ravel_multi_index(places, shape), values, np.prod(shape)).reshape(shape).cumsum(1)[:, :DAYS]
        )

    test, day, variant = buyers = converters(order_rate)
    first, second = random.lognormal(4, skew, (2, len(day)))
    second *= random.random(len(day)) < 0.3
    again = test, day + random.integers(0, 14, len(day)), variant
    counts = [*(so_far(converters(rate)) for rate in goal_rates), so_far(buyers)]
    revenue = so_far(buyers, first) + so_far(again, second)
    squares = so_far(buyers, first**2) + so_far(again, (first + second) ** 2 - first**2)
    sums = [entered.cumsum(1)[:, :, None], np.stack([*counts, revenue], 2), np.stack([*counts, squares], 2)]
    results = judge(*(each.reshape(-1, *each.shape[2:]) for each in sums), shares, [True] * len(counts) + [False])
    return {name: values.reshape(sums[1].shape) for name, values in results.items()}


def share_of_tests(flags):
    return flags.reshape(TESTS, -1).any(1).mean()


def has_verdict(results, *verdicts):
    return np.any([results["verdict"] == verdict for verdict in verdicts], 0)


NO_EFFECT = {
    "ordinary": (400, [0.5, 0.5], [0.1], 0.03),
    "four variants, five metrics": (200, [0.25] * 4, [0.2, 0.05, 0.01], 0.03),
    "a small variant, skewed revenue": (400, [0.9, 0.1], [0.05], 0.03, 2.0),
    "a small baseline, skewed revenue": (400, [0.1, 0.9], [0.05], 0.03, 2.0),
    "a handful of conversions": (100, [0.95, 0.05], [0.002], 0.001),
    "a handful of people": (4, [0.2, 0.8], [0.9], 0.3),
}


@pytest.mark.parametrize("design", NO_EFFECT.values(), ids=NO_EFFECT)
def test_at_most_one_in_twenty_tests_with_no_effect_ever_gets_any_verdict(design):
    results = read_daily(*design)
    assert share_of_tests(has_verdict(results, *DECIDED, "uneven split")) <= 0.05
    # Stopping at the first small p-value would have fooled far more.
    assert share_of_tests(results["p_value"] < 0.05) > 0.25


@pytest.mark.parametrize(("lift", "verdict"), [(0.3, "better"), (-0.3, "worse")])
def test_a_real_effect_is_found_and_its_interval_holds_it(lift, verdict):
    results = read_daily(400, [0.5, 0.5], [0.1], 0.03, lift=lift)
    assert np.mean(results["verdict"][:, -1, 0, 1] == verdict) > 0.9
    assert share_of_tests((results["lift_low"] > lift) | (results["lift_high"] < lift)) <= 0.05
    has_interval = ~np.isnan(results["lift_low"])
    assert has_interval[:, -1, :, 1].mean() > 0.95
    assert np.array_equal(results["lift_low"] > 0, has_verdict(results, "better") & has_interval)
    assert np.array_equal(results["lift_high"] < 0, has_verdict(results, "worse") & has_interval)


def test_the_p_value_of_a_share_is_that_of_the_chi_squared_test():
    # By hand: z = 0.03 / sqrt(0.115 * 0.885 * 2 / 1000) = 2.103.
    result = judge_values(converting(100, 1000), converting(130, 1000))
    assert result["p_value"] == pytest.approx(0.0355, abs=0.00005)
    assert result["verdict"] == "undecided"
    assert result["lift_low"] < 0 < 0.3 < result["lift_high"]
    unequal = judge_values(converting(90, 1800), converting(19, 200), planned=[0.9, 0.1])
    assert unequal["p_value"] == pytest.approx(stats.chi2_contingency([[90, 1710], [19, 181]], correction=False).pvalue)


def test_the_p_value_of_revenue_is_that_of_welchs_test_on_each_persons_amount():
    baseline, variant = [0] * 40 + [10, 25.5, 80, -5], [0] * 30 + [12, 40, 40, 95, 300, 18]
    expected = stats.ttest_ind(variant, baseline, equal_var=False).pvalue
    assert judge_values(baseline, variant, is_share=False)["p_value"] == pytest.approx(expected)


def test_more_variants_need_more_evidence():
    baseline, variant = converting(100, 1000), converting(150, 1000)
    assert judge_values(baseline, variant)["verdict"] == "better"
    assert judge_values(*[baseline] * 8, variant)["verdict"] == "undecided"


def test_one_huge_order_decides_nothing():
    result = judge_values([0] * 880 + [50] * 20, [0] * 97 + [50, 50, 1e6], planned=[0.9, 0.1], is_share=False)
    assert result["verdict"] == "undecided"


def test_a_side_with_no_conversions_can_lose():
    none, some = converting(0, 500), converting(40, 500)
    gain, loss, neither = judge_values(none, some), judge_values(some, none), judge_values(none, none)
    assert (gain["verdict"], loss["verdict"], neither["verdict"]) == ("better", "worse", "undecided")
    assert np.isnan([gain["lift_low"], gain["lift_high"], neither["p_value"]]).all()
    assert loss["lift_low"] == -1
    assert -1 < loss["lift_high"] < 0


@pytest.mark.parametrize(
    ("people", "planned", "verdict"),
    [
        # Chi-squared is 10.0 and 11.7, and 10.83 has a p-value of 0.001.
        ((5158, 4842), None, "undecided"),
        ((5171, 4829), None, "uneven split"),
        ((900, 100), [0.9, 0.1], "undecided"),
        ((500, 500), [0.9, 0.1], "uneven split"),
        ((500, 1), [1, 0], "uneven split"),
        ((500, 0), [0.5, 0.5], "uneven split"),
        ((0, 1), [0.99, 0.01], "undecided"),
        ((0, 0), None, "undecided"),
        ((500,), None, None),
    ],
)
def test_the_split_is_uneven_when_the_counts_contradict_the_plan(people, planned, verdict):
    assert judge_values(*(converting(count // 10, count) for count in people), planned=planned)["verdict"] == verdict
