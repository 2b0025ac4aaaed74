"""Builds a stage whose tables are replaced whole."""

from dataclasses import replace

from footfall.dbt.scope import Scope
from footfall.ledger.pool import Work
from footfall.processing.builder import Builder
from footfall.processing.report import Attempt


def build_whole(builder: Builder, scope: Scope, stage: Work) -> Attempt:
    attempt = builder.attempt(scope, stage, builder.nodes_of(stage))
    if attempt.error and not attempt.is_blocking and stage != Work.CUSTOM:
        attempt = replace(
            attempt, error=f"The {stage} cannot be built, so the last ones are kept. {attempt.error}", is_blocking=True
        )
    return builder.give_back(attempt) if attempt.error else attempt
