"""A funnel, whether it is saved in the settings, typed as a command or built on its page."""

import re
from typing import Annotated, Any, Literal, Self

from pydantic import AfterValidator, BeforeValidator, ValidationError, computed_field

from footfall.errors import UsageError
from footfall.settings.section import Section

MOST_STEPS = 20
USUAL_WITHIN = "7d"
_UNIT_SECONDS = {"s": 1, "m": 60, "min": 60, "h": 3600, "d": 86400, "w": 7 * 86400}
_DURATION = re.compile(rf"([0-9]{{1,10}}) ?({'|'.join(_UNIT_SECONDS)})")
_LONGEST_DAYS = 100_000
# SQL can hold neither a null character nor half a character.
_NO_TEXT = re.compile("[\0\ud800-\udfff]")


def parts_of(step: str) -> tuple[str, str]:
    """What stands before the first colon, in lower case as types are, and what stands after it."""
    kind, _, value = step.partition(":")
    return kind.strip().lower(), value.strip()


def seconds_in(duration: object) -> int:
    if not (found := isinstance(duration, str) and _DURATION.fullmatch(duration.strip())):
        raise ValueError(f'"{duration}" is not a length of time. Write a whole number and a unit: 30m, 12h, 7d or 2w.')
    if (seconds := int(found[1]) * _UNIT_SECONDS[found[2]]) > _LONGEST_DAYS * _UNIT_SECONDS["d"]:
        raise ValueError(f'"{duration}" is too long. The most is {_LONGEST_DAYS}d.')
    return seconds


def checked_step(step: Any) -> Any:
    if isinstance(step, str) and (not all(parts_of(step)) or _NO_TEXT.search(step) or _is_bare_url(step)):
        raise ValueError(f'"{step}" is not a step. Write it as page:/product/*, type:add_to_cart or goal:Checkout.')
    return step


def _is_bare_url(step: str) -> bool:
    kind, value = parts_of(step)
    return kind in ("http", "https") and value.startswith("//")


def _checked_count(steps: tuple[str, ...]) -> tuple[str, ...]:
    if not 1 <= len(steps) <= MOST_STEPS:
        raise ValueError(f"A funnel has 1 to {MOST_STEPS} steps, and this one has {len(steps)}.")
    return steps


def _checked_duration(duration: Any) -> Any:
    seconds_in(duration)
    return duration


class Funnel(Section):
    steps: Annotated[tuple[Annotated[str, BeforeValidator(checked_step)], ...], AfterValidator(_checked_count)]
    within: Annotated[str, BeforeValidator(_checked_duration)] = USUAL_WITHIN
    per: Literal["person", "session"] = "person"

    @classmethod
    def of(cls, **values: object) -> Self:
        """From what a user has typed."""
        try:
            return cls(**values)
        except ValidationError as error:
            raise UsageError(error.errors()[0]["msg"].removeprefix("Value error, ")) from None

    @computed_field  # type: ignore[prop-decorator]
    @property
    def parts(self) -> list[tuple[str, str]]:
        return list(map(parts_of, self.steps))

    @computed_field  # type: ignore[prop-decorator]
    @property
    def within_seconds(self) -> int:
        return seconds_in(self.within)
