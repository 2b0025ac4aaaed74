"""The section `[attribution]`: which visits share in an order, and by how much."""

from typing import Self

from pydantic import Field, model_validator

from footfall.settings.section import Section, Share

_TEN_YEARS_IN_HOURS = 87_840


class Attribution(Section):
    window_hours: int = Field(720, ge=0, le=_TEN_YEARS_IN_HOURS)
    half_life_days: float = Field(7, gt=0, allow_inf_nan=False)
    first_share: Share = 0.4
    last_share: Share = 0.4
    max_devices_per_customer: int = Field(50, ge=1)
    shared_accounts: list[str] = []
    after_sale_words: list[str] = ["refund", "refunded", "cancel", "canceled", "cancelled"]

    @model_validator(mode="after")
    def _check_shares(self) -> Self:
        if round(self.first_share + self.last_share, 9) > 1:
            raise ValueError("first_share and last_share must not add up to more than 1.")
        return self
