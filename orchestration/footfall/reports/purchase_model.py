"""Fits how often customers buy (BG/NBD) and how much they spend (Gamma-Gamma), and forecasts both.

The letters are those of Fader, Hardie and Lee (2005), and of Fader and Hardie's note on the Gamma-Gamma model.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Self

import numpy as np
from numpy.typing import NDArray
from scipy import optimize, special

Floats = NDArray[np.float64]

_LEAST, _MOST = 1e-4, 1e4
"""Where the data pushes a parameter to 0 or to infinity, it stops here. The forecast no longer moves by then."""
_QUADRATURE_POINTS = 48
_WEEK = 7


@dataclass(frozen=True)
class Timing:
    """BG/NBD, in weeks. Purchase rates are gamma(r, alpha), and the chance to leave after a purchase is beta(a, b)."""

    r: float
    alpha: float
    a: float
    b: float

    @classmethod
    def fit(cls, repeats: Floats, span_days: Floats, age_days: Floats) -> Self | None:
        """The span runs from the first purchase to the last, and the age to the end. None without a repeat purchase."""
        if not repeats.any():
            return None
        (x, span, age), _, counts = _distinct(repeats, span_days, age_days)
        t_x, t, weights = span / _WEEK, age / _WEEK, counts / counts.sum()
        (each_x,), of_row, _ = _distinct(x)
        x_weights = np.bincount(of_row, weights).astype(np.float64)

        def log_likelihood(r: float, alpha: float, a: float, b: float) -> tuple[float, Sequence[float]]:
            b_at_last = b + np.maximum(x - 1, 0)
            log_age, log_span = np.log(alpha + t), np.log(alpha + t_x)
            stayed = -(r + x) * log_age
            either = np.logaddexp(stayed, np.where(x > 0, np.log(a / b_at_last) - (r + x) * log_span, -np.inf))
            w_stayed = weights * np.exp(stayed - either)
            w_left = weights - w_stayed
            (of_r, by_r), (of_b, by_b), (of_ab, by_ab) = (_log_rising(z, each_x, x_weights) for z in (r, b, a + b))
            return of_r + of_b - of_ab + r * np.log(alpha) + np.sum(weights * either), (
                by_r + np.log(alpha) - np.sum(w_stayed * log_age + w_left * log_span),
                r / alpha - np.sum((r + x) * (w_stayed / (alpha + t) + w_left / (alpha + t_x))),
                np.sum(w_left) / a - by_ab,
                by_b - by_ab - np.sum(w_left / b_at_last),
            )

        return cls(*_maximize(log_likelihood, (1, np.sum(weights * t) / np.sum(weights * x), 1, 3)))

    def expected_purchases(self, repeats: Floats, span_days: Floats, age_days: Floats, horizon_days: float) -> Floats:
        r, alpha, a, b = self.r, self.alpha, self.a, self.b
        (x, age), of_customer, _ = _distinct(repeats, age_days)
        (each_x,), of_row, _ = _distinct(x)
        # The paper's closed form divides by a - 1, and overflows for frequent buyers. This is the integral that it
        # solves, over the quantiles of the chance to leave.
        points, weights = special.roots_sh_legendre(_QUADRATURE_POINTS)
        leaving = np.maximum(special.betaincinv(a, b + each_x[:, None], points), 1e-12)[of_row]
        reach = horizon_days / (_WEEK * alpha + age)
        if_staying = np.sum(-np.expm1(-(r + x)[:, None] * np.log1p(leaving * reach[:, None])) / leaving * weights, 1)
        silence = np.log((_WEEK * alpha + age_days) / (_WEEK * alpha + span_days))
        odds_of_gone = np.log(a / (b + np.maximum(repeats - 1, 0))) + (r + repeats) * silence
        expected: Floats = if_staying[of_customer] * np.where(repeats > 0, special.expit(-odds_of_gone), 1)
        # A customer has at most one purchase a day.
        return np.minimum(expected, horizon_days)


@dataclass(frozen=True)
class Spend:
    """Gamma-Gamma. A purchase's value is gamma with the shape p, at a customer's own rate that is gamma(q, gamma)."""

    p: float
    q: float
    gamma: float

    @classmethod
    def fit(cls, repeats: Floats, repeat_revenue: Floats) -> Self | None:
        """None if nobody's repeat purchases are worth anything."""
        if not (is_known := (repeats > 0) & (repeat_revenue > 0)).any():
            return None
        (x, total), _, counts = _distinct(repeats[is_known], repeat_revenue[is_known])
        # In units of a typical purchase, so that the bounds suit any currency.
        unit = float(np.median(total / x))
        total, weights = total / unit, counts / counts.sum()
        (each_x,), of_row, _ = _distinct(x)
        x_weights = np.bincount(of_row, weights)

        def log_likelihood(p: float, q_above_one: float, gamma: float) -> tuple[float, Sequence[float]]:
            q, shapes = 1 + q_above_one, p * each_x
            own, prior = -np.log1p(gamma / total), -np.log1p(total / gamma)
            both = special.digamma(shapes + q)
            return np.sum(weights * (p * x * own + q * prior)) - np.sum(x_weights * special.betaln(shapes, q)), (
                np.sum(weights * x * own) + np.sum(x_weights * each_x * (both - special.digamma(shapes))),
                np.sum(weights * prior) + np.sum(x_weights * both) - special.digamma(q),
                q / gamma - np.sum(weights * (p * x + q) / (gamma + total)),
            )

        # With q at or below 1, the average purchase would be infinite.
        p, q_above_one, gamma = _maximize(log_likelihood, (2, 2, 1))
        return cls(p, 1 + q_above_one, gamma * unit)

    def expected_value(self, purchases: Floats, revenue: Floats) -> Floats:
        """The customer's own average, drawn towards everybody's the more, the fewer purchases it rests on."""
        return self.p * (self.gamma + revenue) / (self.p * purchases + self.q - 1)


def _distinct(*columns: Floats) -> tuple[list[Floats], NDArray[np.intp], NDArray[np.intp]]:
    """The distinct rows, which of them each row is, and their counts. They are sorted, so that sums repeat exactly."""
    order = np.lexsort(columns)
    rows = np.array(columns)[:, order]
    is_first = np.append(True, (rows[:, 1:] != rows[:, :-1]).any(axis=0))
    of_row = np.empty_like(order)
    of_row[order] = np.cumsum(is_first) - 1
    return list(rows[:, is_first]), of_row, np.bincount(of_row)


def _log_rising(z: float, x: Floats, weights: Floats) -> tuple[float, float]:
    """The weighted mean of ln(Gamma(z + x) / Gamma(z)), and its derivative by z."""
    return (
        np.sum(weights * (special.gammaln(z + x) - special.gammaln(z))),
        np.sum(weights * (special.digamma(z + x) - special.digamma(z))),
    )


def _maximize(with_gradient: Callable[..., tuple[float, Sequence[float]]], start: Sequence[float]) -> list[float]:
    """Searches over the logarithms, since every parameter is positive. The start sets the scale of the bounds."""

    def loss(logs: Floats) -> tuple[float, Floats]:
        value, gradient = with_gradient(*np.exp(logs))
        return -value, -np.exp(logs) * gradient

    bounds = [(np.log(each * _LEAST), np.log(each * _MOST)) for each in start]
    # L-BFGS-B finds the same maximum, but wakes BLAS's threads, which then spin for longer than the fit takes.
    options = {"ftol": 1e-13, "maxiter": 200}
    found = optimize.minimize(loss, np.log(start), jac=True, method="SLSQP", bounds=bounds, options=options)
    return [float(each) for each in np.exp(found.x)]
