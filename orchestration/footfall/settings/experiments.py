"""The sections of the settings for experiments and retention."""

from typing import Annotated

from pydantic import Field

from footfall.settings.section import Section, Share

Chance = Annotated[float, Field(gt=0, lt=1)]
Positive = Annotated[float, Field(gt=0, allow_inf_nan=False)]


class Experiments(Section):
    planned_shares: dict[str, Annotated[dict[str, Positive], Field(min_length=1)]] = {}
    """For an experiment's id, each variant's share of the people, on any scale."""
    false_verdict_rate: Chance = 0.05
    uneven_split_p_value: Chance = 0.001
    min_people: int = Field(10, ge=2)
    lift_scale: Positive = 0.5


class Retention(Section):
    stray_share: Share = 0.05
