"""Tests each variant against its baseline. docs/experiments.md explains the method.

The functions work on whole columns of `int_experiment_totals`. NaN stands for null.
"""

from typing import Any

import numpy as np
import pyarrow as pa

Column = np.ndarray[Any, Any]
Columns = dict[str, Column]

KEYS = ["experience_id", "metric", "variant"]
RESULTS = pa.schema(
    [(name, pa.float64()) for name in ("lift_low", "lift_high", "p_value", "split_p_value")]
    + [("verdict", pa.string())]
)


def model(dbt: Any, session: Any) -> pa.Table:
    dbt.config(schema="internal")
    totals = dbt.ref("int_experiment_totals").order(", ".join(KEYS)).to_arrow_table()
    results = statistics_of({name: totals[name].to_numpy() for name in totals.column_names}) if totals else {}
    table = totals.select(KEYS)
    for field in RESULTS:
        # `pa.array` loads pandas, which a workspace with no experiment is spared.
        column = pa.array(results[field.name], field.type, from_pandas=True) if results else pa.nulls(0, field.type)
        table = table.append_column(field, column)
    return table


def statistics_of(totals: Columns) -> Columns:
    experiment = codes_of(totals["experience_id"])
    metric = codes_of(experiment * len(experiment) + codes_of(totals["metric"]))
    is_baseline = totals["is_baseline"]
    baseline_row = sum_within(metric, is_baseline * np.arange(len(metric))).astype(int)
    with np.errstate(divide="ignore", invalid="ignore"):
        variant = Sample(totals["people"], totals["total"], totals["total_of_squares"])
        baseline = Sample(*(totals[name][baseline_row] for name in ("people", "total", "total_of_squares")))
        # A metric that nobody has met cannot get a verdict, so it takes no share of the error rate.
        is_compared = ~is_baseline & (sum_within(metric, totals["total_of_squares"]) > 0)
        error_rate = totals["false_verdict_rate"] / sum_within(experiment, is_compared)
        margin, low, high = sequential_test(variant, baseline, error_rate, totals["lift_scale"])
        p_value = fixed_sample_p_value(variant, baseline, totals["is_share"])
        split_p_value = p_value_of_split(metric, totals["people"], totals["planned_share"])
        difference = variant.mean - baseline.mean
    is_uneven = split_p_value < totals["uneven_split_p_value"]
    is_judged = is_compared & ~is_uneven & (np.minimum(variant.people, baseline.people) >= totals["min_people"])
    verdict = np.select(
        [is_uneven, is_baseline, is_judged & (difference > margin), is_judged & (difference < -margin)],
        [np.array(word, dtype=object) for word in ("uneven split", None, "better", "worse")],
        "undecided",
    )
    return {
        "lift_low": np.where(is_judged, low, np.nan),
        "lift_high": np.where(is_judged, high, np.nan),
        "p_value": np.where(is_baseline, np.nan, p_value),
        "split_p_value": split_p_value,
        "verdict": verdict,
    }


class Sample:
    """Some people's values of a metric: 0 or 1 for a share, else an amount."""

    def __init__(self, people: Column, total: Column, total_of_squares: Column) -> None:
        self.people, self.total, self.total_of_squares = people, total, total_of_squares
        self.mean = total / people
        self.variance = np.maximum(total_of_squares / people - self.mean**2, 0)

    def __add__(self, other: "Sample") -> "Sample":
        return Sample(
            self.people + other.people, self.total + other.total, self.total_of_squares + other.total_of_squares
        )


def sequential_test(variant: Sample, baseline: Sample, error_rate: Column, lift_scale: Column) -> tuple[Column, ...]:
    """A mixture sequential probability ratio test: the difference that decides, and the bounds of the lift."""
    both = variant + baseline
    # With unequal groups and skewed values, either estimate alone is too small in one tail: the pooled one when a rare
    # large value falls in the small group, and the separate one when none does.
    variance = np.maximum(
        both.variance * (1 / variant.people + 1 / baseline.people),
        variant.variance / variant.people + baseline.variance / baseline.people,
    )
    information = (lift_scale * both.mean) ** 2 / variance
    z_squared = (1 + 1 / information) * (np.log1p(information) - 2 * np.log(error_rate))

    # Wilson's interval for the variant's part of the total. With this number of trials, it leaves out a lift of zero
    # exactly when the test decides. It also holds when one side has nothing, where one for a ratio would break down.
    trials = both.total**2 / (variance * variant.people * baseline.people)
    part, spread = variant.total / both.total, z_squared / trials
    reach = np.sqrt(spread * part * (1 - part) + spread**2 / 4)
    has_lift = (baseline.total > 0) & (variant.total >= 0)
    bounds = [(part + spread / 2 + side) / (1 + spread) for side in (-reach, reach)]
    low, high = (bound / (1 - bound) * baseline.people / variant.people - 1 for bound in bounds)
    return np.sqrt(z_squared * variance), np.where(has_lift, low, np.nan), np.where(has_lift, high, np.nan)


def fixed_sample_p_value(variant: Sample, baseline: Sample, is_share: Column) -> Column:
    """Two-sided: the pooled z-test for a share, and Welch's t-test for an amount."""
    # SciPy takes half a second to load, which a workspace with no experiment is spared.
    from scipy import stats

    error = np.sqrt((variant + baseline).variance * (1 / variant.people + 1 / baseline.people))
    of_shares = 2 * stats.norm.sf(np.abs(variant.mean - baseline.mean) / error)
    summaries = [
        (each.mean, np.sqrt(each.variance * each.people / (each.people - 1)), each.people)
        for each in (variant, baseline)
    ]
    of_amounts = stats.ttest_ind_from_stats(*summaries[0], *summaries[1], equal_var=False).pvalue
    return np.where(is_share, of_shares, np.where(variant.variance + baseline.variance > 0, of_amounts, np.nan))


def p_value_of_split(group: Column, people: Column, planned_share: Column) -> Column:
    """Pearson's test and the G-test agree on large counts. On small ones each errs on one side, so both must hold."""
    from scipy import special, stats

    expected = planned_share * sum_within(group, people)
    pearson = sum_within(group, np.where(people == expected, 0, (people - expected) ** 2 / expected))
    g = 2 * sum_within(group, special.rel_entr(people, expected))
    p_value: Column = stats.chi2.sf(np.minimum(pearson, g), sum_within(group, np.ones(len(group))) - 1)
    return p_value


def codes_of(values: Column) -> Column:
    return np.unique(values, return_inverse=True)[1]


def sum_within(group: Column, values: Column) -> Column:
    """For each row, the sum over its group."""
    return np.bincount(group, weights=values)[group]
