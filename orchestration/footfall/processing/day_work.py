"""Builds leased days. A session that makes a model fail is set aside, and the rest of its day goes ahead."""

from dataclasses import replace
from datetime import date
from functools import partial
from itertools import islice
from operator import attrgetter

from footfall.dbt.builder import Builder
from footfall.dbt.graph import Node
from footfall.dbt.outcome import Outcome
from footfall.dbt.report import Attempt
from footfall.dbt.scope import Scope
from footfall.dbt.versions import Versions
from footfall.halving import in_halves
from footfall.ledger import builds, files
from footfall.ledger.pool import Work
from footfall.processing.failing_sessions import NO_EVENTS, Sessions, withheld_from
from footfall.reports.facts import hint_at_settings
from footfall.storage.damage import known_damage

_MOST_SET_ASIDE_AT_ONCE = 20
_FAILED_DAYS_THAT_MEAN_BROKEN = 3
_SAMPLES, _SESSIONS_PER_SAMPLED = 4, 50


class DayWork:
    def __init__(self, builder: Builder) -> None:
        self._builder, self._graph = builder, builder.graph
        self._failed_days = 0
        self._has_checked_the_models = False

    def attempt(self, scope: Scope) -> Attempt:
        keys, every_model = scope.leases[Work.DAY], self._graph.stored_by(Work.DAY)
        models = self._models_for(scope)
        scope = _without_damaged_days(replace(scope, days=list(map(date.fromisoformat, keys)), models=models))
        attempt = self._build(scope)
        if attempt.error and len(keys) == 1 and models != every_model:
            # A session can be set aside only from all the models at once.
            attempt = self._build(scope := replace(scope, models=every_model))
        if attempt.error and not self._has_checked_the_models:
            self._has_checked_the_models = True
            nodes = self._to_blame(replace(attempt.outcome, passed=dict.fromkeys(self._graph.nodes, 0.0)))
            with self._builder.run(scope, nodes, NO_EVENTS) as (_, outcome):
                if outcome.failures or not keys:
                    return self._as_broken(attempt)
        return self._isolate(scope, attempt) if attempt.error and len(keys) == 1 else attempt

    def _models_for(self, scope: Scope) -> list[Node]:
        """Those that the days are queued for, those that read them, and their parents that lack the days."""
        graph, keys, models = self._graph, scope.leases[Work.DAY], self._graph.stored_by(Work.DAY)
        queued = [item for item in scope.queued(Work.DAY) if item.key in keys]
        if not queued or not all(item.details for item in queued):
            return models
        models = graph.with_readers((n for n in models if any(item.is_for(n.name) for item in queued)), Work.DAY)
        with scope.workspace.ledger.read() as tx:
            parents = [node for node in Versions(graph, scope).lacking(tx, keys) if node in graph.ancestors(models)]
        return graph.with_readers(models + parents, Work.DAY)

    def _build(self, scope: Scope) -> Attempt:
        return self._builder.attempt(scope, withheld=withheld_from(self._builder, scope))

    def _isolate(self, scope: Scope, attempt: Attempt) -> Attempt:
        """For one failing day. Nothing is set aside unless the rest of the day then builds."""
        sessions = Sessions.of(self._builder, scope)
        if sessions and (culprits := self._find_culprits(sessions, attempt.outcome)):
            sessions.set_aside(culprits)
            return self._build(scope)
        self._failed_days += 1
        if self._failed_days >= _FAILED_DAYS_THAT_MEAN_BROKEN and not self._have_the_models_worked(scope):
            return self._as_broken(attempt)
        return replace(attempt, error=f"A day cannot be built, and no single session is to blame. {attempt.error}")

    def _find_culprits(self, sessions: Sessions, outcome: Outcome) -> dict[int, str] | None:
        suspects, culprits = sessions.suspects(), dict[int, str]()
        while suspects and outcome.failures:
            attempt = partial(sessions.try_only, nodes=self._to_blame(outcome))
            samples = (suspects[start::_SESSIONS_PER_SAMPLED] for start in range(_SAMPLES))
            if len(suspects) > _SESSIONS_PER_SAMPLED and all(attempt(sample).failures for sample in samples):
                return None
            halves = in_halves(suspects, attempt, attrgetter("error"))
            found = dict(islice(((keys[0], r.error) for keys, r in halves if r.error), _MOST_SET_ASIDE_AT_ONCE + 1))
            culprits |= found
            if not found or len(culprits) > _MOST_SET_ASIDE_AT_ONCE:
                return None
            suspects = [key for key in suspects if key not in found]
            outcome = sessions.try_only(suspects, self._graph.to_run(sessions.scope.models, Work.DAY))
        # Sessions in the margins skip most models, so their passing says nothing of those.
        has_passed = any(day in (sessions.scope.days or ()) for _, day in sessions.holding(suspects).values())
        return culprits if has_passed or self._have_the_models_worked(sessions.scope) else None

    def _to_blame(self, outcome: Outcome) -> list[Node]:
        """The least that has to run to see the same failure again."""
        failed = self._graph.where(lambda node: node.id in outcome.failures)
        return self._graph.ancestors(failed, lambda parent: parent.id in outcome.passed)

    def _have_the_models_worked(self, scope: Scope) -> bool:
        """Whether this version of them has built any day that has rows."""
        with scope.workspace.ledger.read() as tx:
            outdated = Versions(self._graph, scope).outdated_days(tx).values()
            with_rows = {file.part for found in files.live(tx, scope.target.area).values() for file in found}
            return bool(with_rows.intersection(builds.days(tx, scope.target.area)).difference(*outdated))

    def _as_broken(self, attempt: Attempt) -> Attempt:
        error = f"A model is broken, so the last reports are kept. {attempt.error}"
        failed = self._graph.where(lambda node: node.id in attempt.outcome.failures)
        error += hint_at_settings(self._builder.workspace.settings, {name for node in failed for name in node.settings})
        return replace(attempt, error=error, is_blocking=True)


def _without_damaged_days(scope: Scope) -> Scope:
    """A day reads only its own sessions, so one damaged day need not keep another from being built."""
    with scope.workspace.ledger.read() as tx:
        damaged = known_damage(tx)
    sound = {n.name: [file for file in scope.target.files(n.name) if file.path not in damaged] for n in scope.models}
    return replace(scope, target=replace(scope.target, tables={**scope.target.tables, **sound}))
