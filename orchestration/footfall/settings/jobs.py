"""The sections of the settings that shape the reports and the jobs."""

import re
from datetime import date
from typing import Annotated, Literal, Self, get_args

from pydantic import AfterValidator, Field, model_validator

from footfall.entities import heading_key
from footfall.settings.environment import BROKER_PASSWORD_VARIABLE, default_memory_limit
from footfall.settings.section import Name, Section, Share


def _without_password(variable: str) -> AfterValidator:
    def check(url: str) -> str:
        if re.search(r"://[^@]*:.*@|password=", url):
            raise ValueError(f"take the password out of the URL, and put it in {variable}.")
        return url

    return AfterValidator(check)


class Dimension(Section):
    key: str
    where: str | None = None
    level: Literal["session", "event"] = "session"


class Traffic(Section):
    session_timeout_minutes: int = Field(30, ge=1, le=12 * 60)
    tracking_parameters: list[str] = []
    dimensions: dict[Name, Dimension] = {}


class PathMap(Section):
    goal: str | None = None
    reversed: bool = False
    filter: dict[str, str | list[str]] = {}
    depth: int | None = Field(None, ge=1, le=20)


class Paths(Section):
    depth: int = Field(5, ge=1, le=20)
    maps: dict[Name, PathMap] = {}


class Insights(Section):
    batch_by: str = "customer_group"
    batch_rows: int = Field(2_000_000, ge=1)
    segment: str = "customer_group"
    exclude: list[str] | dict[str, list[str]] = []
    sale_statuses: list[str] = []
    non_sale_statuses: list[str] = []
    tracker_sales: Literal["same", "separate"] | None = None
    stripe_sales: Literal["separate"] | None = None
    trend_thresholds: tuple[float, float, float] = (0.05, 0.15, 0.25)
    revenue_weight: Share = 0.5
    health_thresholds: tuple[float, float, float] = (25, 50, 75)
    min_active_months: int = Field(3, ge=0, le=12)
    revenue_class_shares: tuple[Share, Share, Share] = (0.2, 0.5, 0.95)
    volume_class_shares: tuple[Share, Share, Share] = (0.1, 0.2, 0.75)
    specialty_margin: float = 0.3
    min_costed_share: float = Field(0.5, gt=0, le=1)
    history_grace_days: int = Field(7, ge=0, le=366)
    history_gap_days: int = Field(28, ge=1)
    stray_sales_share: Share = 0.001
    goods: list[str] = []
    size_band_factor: float = Field(4, ge=1.1, allow_inf_nan=False)
    min_peers: int = Field(5, ge=2)
    benchmark_quantile: Share = 0.25
    bulk_factor: float = Field(10, ge=1, allow_inf_nan=False)
    cross_sell_products: int = Field(5, ge=1, le=1000)
    cross_sell_share: Share = 0
    opportunity_cap: float = Field(1, gt=0, allow_inf_nan=False)
    new_customer_days: int = Field(90, ge=0)
    at_risk_chance: Share = 0.05
    longest_pause_days: int = Field(30, ge=0)
    shrinking_share: Share = 0.25
    shrinking_standard_errors: float = Field(2, ge=0, allow_inf_nan=False)
    min_forecast_months: int = Field(6, ge=6, le=120)
    blend_weight: float = Field(0.5, gt=0, lt=1)

    @model_validator(mode="after")
    def _check_statuses(self) -> Self:
        sales = set(map(heading_key, self.sale_statuses))
        if both := [status for status in self.non_sale_statuses if heading_key(status) in sales]:
            raise ValueError(f'"{both[0]}" is in both sale_statuses and non_sale_statuses.')
        return self

    @model_validator(mode="after")
    def _check_steps_rise(self) -> Self:
        for name, field in type(self).model_fields.items():
            steps = getattr(self, name)
            if len(get_args(field.annotation)) == 3 and list(steps) != sorted(steps):
                raise ValueError(f"{name} must rise from left to right.")
        return self


class Export(Section):
    destination: str = "exports"
    client_key: str = "footfall"
    keep_days: int | None = Field(None, ge=1)
    personal_fields: Literal["keep", "hash", "omit"] = "keep"
    plain_columns: list[str] = []


class Processing(Section):
    memory_limit: str = Field(default_factory=default_memory_limit, pattern=r"(?i)^\d+(\.\d+)? ?[MGT]i?B$")
    threads: int | None = Field(None, ge=1)
    cursor_rows: int = Field(2_500_000, ge=1)
    lease_seconds: float = Field(120, gt=0)
    max_attempts: int = Field(5, ge=1)
    retry_seconds: float = Field(30, ge=0)
    grace_seconds: float = Field(60, ge=0)
    settle_seconds: float = Field(2, ge=0)


class Dagster(Section):
    first_day: date | None = None
    first_export_day: date | None = None
    max_backlog_minutes: float = Field(15, ge=0)
    max_silence_hours: float = Field(26, ge=0)


class Cluster(Section):
    ledger_url: Annotated[str, Field(pattern=r"^postgres(ql)?://"), _without_password("PGPASSWORD")] | None = None
    broker_url: Annotated[str, Field(pattern=r"^rediss?://"), _without_password(BROKER_PASSWORD_VARIABLE)] | None = None

    @property
    def server_url(self) -> str | None:
        """The ledger's, in the one spelling that SQLAlchemy takes."""
        return self.ledger_url and f"postgresql://{self.ledger_url.partition('://')[2]}"

    @model_validator(mode="after")
    def _check_ledger_is_shared(self) -> Self:
        if self.broker_url and not self.ledger_url:
            raise ValueError("workers need a ledger that they can all reach. Set ledger_url too.")
        return self


class Live(Section):
    max_body_mb: float = Field(16, gt=0, le=1024)


class Webhook(Section):
    url: str = Field(pattern=r"^https?://", repr=False)
    entities: list[str] | None = None
    timeout_seconds: float = Field(10, gt=0)


class Plugins(Section):
    modules: list[Name] = []
    webhook: Webhook | None = None


class Tasks(Section):
    modules: list[Name] = []
    schedules: dict[Name, str] = {}
