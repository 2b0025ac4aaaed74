"""Builds leased days. A session that makes a model fail is set aside, and the rest of its day goes ahead."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from datetime import date

from footfall.dbt.outcome import Outcome
from footfall.dbt.scope import Scope
from footfall.ledger import pool
from footfall.ledger.pool import Item, Work
from footfall.processing.builder import Builder, unstored
from footfall.processing.isolated import Isolated, set_aside
from footfall.processing.report import Attempt
from footfall.processing.suspects import Sessions, fails_on_nothing, nodes_to_blame
from footfall.storage.damage import known_damage
from footfall.storage.faults import is_machine_fault

MOST_ISOLATED_AT_ONCE = 20
_FAILED_DAYS_THAT_MEAN_BROKEN = 3
_SAMPLES, _SESSIONS_PER_SAMPLED = 4, 50


class DayWork:
    def __init__(self, builder: Builder, scope: Scope) -> None:
        self._builder = builder
        self._workspace = builder.worker.workspace
        self._scope = _without_damaged_days(builder, scope)
        self._target = scope.target.area
        self._nodes = builder.nodes_of(Work.DAY, scope.only)
        self._failed_days = 0
        self._has_checked_the_models = False

    def run(self) -> Iterator[Attempt]:
        """Yields each commit as it is made, and each failure once it has been given back to the pool."""
        waiting = [sorted(self._scope.leases[Work.DAY])]
        while waiting:
            keys = waiting.pop()
            try:
                attempt = self._build_or_look_into(keys)
            except Exception as error:
                if not is_machine_fault(error):
                    raise
                attempt = unstored(self._target, Work.DAY, keys, Outcome(), error)
            if attempt.error and not attempt.is_blocking and len(keys) > 1:
                waiting += [keys[: len(keys) // 2], keys[len(keys) // 2 :]]
                continue
            if attempt.is_blocking:
                yield self._builder.give_back(
                    replace(attempt, keys=[*keys, *(key for rest in waiting for key in rest)])
                )
                return
            yield self._builder.give_back(attempt) if attempt.error else attempt

    def retry_sessions(self, items: Sequence[Item]) -> None:
        """Try isolated sessions of the scope's day alone. One that passes now has its day queued."""
        try:
            self._retry(items)
        except Exception as error:
            if not is_machine_fault(error):
                raise
            with self._builder.worker.commit() as tx:
                for item in items:
                    policy = self._workspace.settings.processing
                    pool.postpone(tx, self._target, Work.SESSION, [item.key], item.error or "", policy)

    def _retry(self, items: Sequence[Item]) -> None:
        sessions = Sessions.of(self._builder, self._scope)
        found = sessions.holding([item.details["row_id"] for item in items]) if sessions else {}
        for item in items:
            key, day = found.get(item.details["row_id"], (None, item.details["day"]))
            error = (
                sessions.try_only([key], self._nodes).error if sessions and key else None if sessions else item.error
            )
            with self._builder.worker.commit() as tx:
                if error:
                    pool.fail(tx, self._target, Work.SESSION, [item.key], error, self._workspace.settings.processing)
                else:
                    pool.remove(tx, self._target, Work.SESSION, [item.key])
                    pool.queue(tx, Work.DAY, [str(day)], self._target)

    def _build_or_look_into(self, keys: Sequence[str]) -> Attempt:
        attempt = self._attempt(keys)
        if not attempt.error or attempt.is_blocking:
            return attempt
        if not self._has_checked_the_models:
            self._has_checked_the_models = True
            nodes = nodes_to_blame(self._builder, attempt.outcome)
            if not keys or fails_on_nothing(self._builder, self._part(keys), nodes):
                return self._as_broken(attempt)
        return self._isolate(attempt) if len(keys) == 1 else attempt

    def _part(self, keys: Sequence[str]) -> Scope:
        return replace(self._scope, leases={Work.DAY: keys}, days=[date.fromisoformat(key) for key in keys])

    def _attempt(self, keys: Sequence[str], sessions: Sessions | None = None) -> Attempt:
        scope = self._part(keys)
        isolated = Isolated.near(self._builder, scope, sessions)
        attempt = self._builder.attempt(scope, Work.DAY, self._nodes, isolated.withheld)
        if isolated.vanished and not attempt.error:
            with self._builder.worker.commit() as tx:
                pool.remove(tx, self._target, Work.SESSION, [item.key for item in isolated.vanished])
        return attempt

    def _isolate(self, attempt: Attempt) -> Attempt:
        """For one failing day. Nothing is set aside unless the rest of the day then builds."""
        scope = self._part(list(attempt.keys))
        sessions = Sessions.of(self._builder, scope)
        culprits = self._find_culprits(sessions, attempt) if sessions else None
        if sessions and culprits:
            set_aside(sessions, culprits)
            return self._attempt(list(attempt.keys), sessions)
        self._failed_days += 1
        if self._failed_days >= _FAILED_DAYS_THAT_MEAN_BROKEN and not self._have_the_models_worked():
            return self._as_broken(attempt)
        return replace(attempt, error=f"A day cannot be built, and no single session is to blame. {attempt.error}")

    def _find_culprits(self, sessions: Sessions, attempt: Attempt) -> dict[int, str] | None:
        suspects = sorted(set(sessions.keys()) - Isolated.near(self._builder, sessions.scope, sessions).keys)
        nodes = nodes_to_blame(self._builder, attempt.outcome)
        samples = [suspects[start::_SESSIONS_PER_SAMPLED] for start in range(_SAMPLES)]
        if len(suspects) > _SESSIONS_PER_SAMPLED and all(sessions.try_only(each, nodes).failures for each in samples):
            return None
        culprits: dict[int, str] = {}
        while len(culprits) < MOST_ISOLATED_AT_ONCE and (culprit := sessions.find_one(suspects, nodes)):
            culprits[culprit[0]] = culprit[1]
            suspects.remove(culprit[0])
            if not suspects:
                return culprits if self._have_the_models_worked() else None
            if not (outcome := sessions.try_only(suspects, self._nodes)).failures:
                own = sessions.holding(suspects).values()
                # Sessions in the margins skip most models, so their passing says nothing of those.
                has_passed = any(day in (sessions.scope.days or ()) for _, day in own)
                return culprits if has_passed or self._have_the_models_worked() else None
            nodes = nodes_to_blame(self._builder, outcome)
        return None

    def _have_the_models_worked(self) -> bool:
        """Whether this version of them has built any day that has sessions."""
        version = self._builder.parsed.graph.version(Work.DAY, self._workspace.settings)
        with self._workspace.ledger.read() as tx:
            built = pool.built(tx, self._target, Work.DAY)
            with_rows = Scope.take(tx, self._workspace.store, self._target).target.parts("fct_sessions")
        return any(built[day].version == version for day in with_rows & built.keys())

    def _as_broken(self, attempt: Attempt) -> Attempt:
        error = f"A model is broken, so the last reports are kept. {attempt.error}"
        failed = [node for node in self._nodes if node.id in attempt.outcome.failures]
        names = self._workspace.settings.traffic.dimensions
        if names and any("traffic.dimensions" in node.settings for node in failed):
            error += f" That model holds the SQL of {', '.join(f'traffic.dimensions.{name}' for name in names)}."
        return replace(attempt, error=error, is_blocking=True)


def _without_damaged_days(builder: Builder, scope: Scope) -> Scope:
    """A day reads only its own sessions, so one damaged day need not keep another from being built."""
    with builder.worker.workspace.ledger.read() as tx:
        damaged = known_damage(tx)
    sound = {
        node.name: [file for file in scope.target.files(node.name) if file.path not in damaged]
        for node in builder.parsed.graph.stored_by(Work.DAY)
    }
    return replace(scope, target=replace(scope.target, tables={**scope.target.tables, **sound}))
