"""Builds a stage whose tables are replaced whole."""

from dataclasses import replace

from footfall.dbt.facts import obstacle_to_insights
from footfall.dbt.outcome import Outcome
from footfall.dbt.scope import Scope
from footfall.ledger import pool
from footfall.ledger.pool import Work
from footfall.processing.builder import Builder
from footfall.processing.report import Attempt


def refusal_to_build_insights(builder: Builder, scope: Scope) -> Attempt | None:
    if error := obstacle_to_insights(builder.worker.workspace.settings, scope.collection):
        return builder.give_back(Attempt(scope.target.area, Work.INSIGHTS, [pool.ALL], Outcome(), {}, error, True))
    return None


def with_consequence(attempt: Attempt, stage: Work) -> Attempt:
    if attempt.is_blocking or stage == Work.CUSTOM:
        return attempt
    error = f"The {stage} cannot be built, so the last ones are kept. {attempt.error}"
    return replace(attempt, error=error, is_blocking=True)


def build_whole(builder: Builder, scope: Scope, stage: Work) -> Attempt:
    if stage == Work.INSIGHTS and (attempt := refusal_to_build_insights(builder, scope)):
        return attempt
    attempt = builder.attempt(scope, stage, builder.nodes_of(stage))
    return builder.give_back(with_consequence(attempt, stage)) if attempt.error else attempt
