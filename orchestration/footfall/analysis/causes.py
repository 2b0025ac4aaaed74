"""Decides which segments explain a change, from their sums in the two periods.

A cause must have changed beyond chance, must have moved differently from the other visits, and must matter.
"""

from dataclasses import dataclass, fields
from statistics import NormalDist

_FALSE_ALARMS = 0.01
"""The chance of naming any segment when nothing has happened."""
_LEAST_PART_OF_CHANGE, _LEAST_PART_OF_LEVEL = 0.1, 0.002
FEWEST_ROWS = 10


@dataclass(frozen=True)
class Sums:
    """Over the rows of a segment in one period. A metric is the sum of x, or that over the sum of y."""

    rows: float = 0
    rows_with_x: float = 0
    x: float = 0
    xx: float = 0
    y: float = 0
    xy: float = 0
    yy: float = 0

    def __add__(self, other: "Sums") -> "Sums":
        return Sums(*(getattr(self, name) + getattr(other, name) for name in SUMS))

    def __sub__(self, other: "Sums") -> "Sums":
        return Sums(*(getattr(self, name) - getattr(other, name) for name in SUMS))

    @property
    def rate(self) -> float:
        return self.x / self.y if self.y else 0

    @property
    def rate_variance(self) -> float:
        return max(self.xx - 2 * self.rate * self.xy + self.rate**2 * self.yy, 0) / self.y**2 if self.y else 0


SUMS = [field.name for field in fields(Sums)]


@dataclass(frozen=True)
class Periods:
    before: Sums
    now: Sums

    def __sub__(self, other: "Periods") -> "Periods":
        return Periods(self.before - other.before, self.now - other.now)

    @property
    def both(self) -> Sums:
        return self.before + self.now

    def values(self, is_ratio: bool) -> tuple[float | None, float | None]:
        before, now = ((each.rate if each.y else None) if is_ratio else each.x for each in (self.before, self.now))
        return before, now

    def change(self, is_ratio: bool) -> float:
        return self.now.rate - self.before.rate if is_ratio else self.now.x - self.before.x

    @property
    def rates(self) -> tuple[float, float]:
        """A period in which the segment has no visits takes the other's rate."""
        return (self.before if self.before.y else self.now).rate, (self.now if self.now.y else self.before).rate


def mix_and_rate(segment: Periods, whole: Periods) -> tuple[float, float]:
    """The parts of a ratio's change that come from the segment's share of the whole, and from its own rate.

    With the rate part of the other visits, they add up to the change exactly.
    """
    before, now = segment.before.y / whole.before.y, segment.now.y / whole.now.y
    rest = whole - segment
    gap = (sum(segment.rates) - sum(rest.rates)) / 2 if rest.both.y else 0
    return (now - before) * gap, (before + now) / 2 * (segment.rates[1] - segment.rates[0])


def threshold(candidates: int) -> float:
    """The evidence that a cause needs. It rises with the number of segments, since each is a chance to be wrong."""
    return NormalDist().inv_cdf(_FALSE_ALARMS / (4 * max(candidates, 1))) ** 2


def least_effect(whole: Periods, is_ratio: bool) -> float:
    level = max(abs(value or 0) for value in whole.values(is_ratio))
    return max(_LEAST_PART_OF_CHANGE * abs(whole.change(is_ratio)), _LEAST_PART_OF_LEVEL * level)


def is_beyond_chance(whole: Periods, is_ratio: bool) -> bool:
    found = _rate_gap(whole.before, whole.now) if is_ratio else max(_own(whole, *each) for each in _MEASURES)
    return found > NormalDist().inv_cdf(0.025) ** 2


def evidence(segment: Periods, whole: Periods, is_ratio: bool, least: float, needed: float) -> float:
    """The square of a z-score, or 0 if the segment is no cause."""
    rest = whole - segment
    if not rest.both.rows:
        return 0
    if is_ratio:
        found = max(_rate_evidence(segment, whole, least), _mix_evidence(segment, whole, least, needed))
    else:
        change = segment.change(is_ratio)
        growth = rest.now.x / rest.before.x if rest.before.x > 0 and rest.now.x >= 0 else 1
        excess = segment.now.x - segment.before.x * growth
        matters = change * excess > 0 and min(abs(change), abs(excess)) >= least
        found = max(_moved_alone(segment, rest, *each) for each in _MEASURES) if matters else 0
    return found if found > needed else 0


# A few large amounts hide any change in a sum, so the number of amounts is tested too.
_MEASURES = (("x", "xx"), ("rows_with_x", "rows_with_x"))


def _own(segment: Periods, total: str, squares: str) -> float:
    """Visits arrive at random, so the variance of a sum is the sum of the squares."""
    return _squared(getattr(segment.now, total) - getattr(segment.before, total), getattr(segment.both, squares))


def _moved_alone(segment: Periods, rest: Periods, total: str, squares: str) -> float:
    """The weaker of two findings: that the sum has changed, and that it has not changed as the rest's did."""
    inside, outside = getattr(segment.both, total), getattr(rest.both, total)
    now = getattr(segment.now, total)
    if inside + outside <= 0 or not 0 < (share_now := (now + getattr(rest.now, total)) / (inside + outside)) < 1:
        return _own(segment, total, squares) if min(inside, outside) < 0 else 0
    size = inside / (inside + outside)
    spread = getattr(segment.both, squares) * (1 - size) ** 2 + getattr(rest.both, squares) * size**2
    return min(_own(segment, total, squares), _squared(now - share_now * inside, share_now * (1 - share_now) * spread))


def _rate_evidence(segment: Periods, whole: Periods, least: float) -> float:
    rest = whole - segment
    if min(segment.before.rows, segment.now.rows) < FEWEST_ROWS or not (segment.before.y and segment.now.y):
        return 0
    change, (rest_before, rest_now) = segment.change(is_ratio=True), rest.rates
    # The rest may have moved by a factor or by an amount. The segment must differ from both.
    scale = segment.before.rate / rest_before if rest_before > 0 else 1
    excesses = [change - (rest_now - rest_before) * factor for factor in (1, scale)]
    weight = (segment.before.y / whole.before.y + segment.now.y / whole.now.y) / 2
    if any(each * change <= 0 or abs(each) * weight < least for each in (change, *excesses)):
        return 0
    own, others = _gap_variance(segment.before, segment.now), _gap_variance(rest.before, rest.now)
    return min(
        _squared(change, own), _squared(excesses[0], own + others), _squared(excesses[1], own + others * scale**2)
    )


def _mix_evidence(segment: Periods, whole: Periods, least: float, needed: float) -> float:
    rest = whole - segment
    differs = _rate_gap(segment.both, rest.both) > needed / 2
    return _moved_alone(segment, rest, "y", "yy") if differs and abs(mix_and_rate(segment, whole)[0]) >= least else 0


def _rate_gap(one: Sums, other: Sums) -> float:
    return _squared(one.rate - other.rate, _gap_variance(one, other))


def _gap_variance(one: Sums, other: Sums) -> float:
    """Of the difference of two rates. A small group with no conversion, or with one large one, is not trusted."""
    if not (one.y and other.y):
        return 0
    both = one + other
    return max(one.rate_variance + other.rate_variance, both.rate_variance * both.y**2 / (one.y * other.y))


def _squared(difference: float, variance: float) -> float:
    return difference**2 / variance if variance > 0 else 0
