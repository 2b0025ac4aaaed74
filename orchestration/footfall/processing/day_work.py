"""Builds leased days. A session that makes a model fail is set aside, and the rest of its day goes ahead."""

from collections.abc import Collection, Iterator, Sequence
from dataclasses import replace
from datetime import date

from footfall import days
from footfall.dbt.scope import Scope
from footfall.entities import EVENTS, ROW_ID
from footfall.ledger import pool
from footfall.ledger.pool import Item, Work
from footfall.processing.builder import Builder
from footfall.processing.report import Attempt
from footfall.processing.suspects import Sessions, fails_on_nothing, nodes_to_blame
from footfall.storage import engine

MOST_ISOLATED_AT_ONCE = 20
_FAILED_DAYS_THAT_MEAN_BROKEN = 3
_SAMPLES, _SESSIONS_PER_SAMPLED = 4, 50


class DayWork:
    def __init__(self, builder: Builder, scope: Scope, only: Collection[str] | None = None) -> None:
        self._builder = builder
        self._workspace = builder.worker.workspace
        self._scope = scope
        self._target = scope.target.area
        self._nodes = builder.nodes_of(Work.DAY, only)
        self._failed_days = 0

    def run(self) -> Iterator[Attempt]:
        """Yields each commit as it is made, and each failure once it has been given back to the pool."""
        waiting = [sorted(self._scope.leases[Work.DAY])]
        has_checked_the_models = False
        while waiting:
            keys = waiting.pop()
            attempt = self._attempt(keys)
            if attempt.error and not attempt.is_blocking and not has_checked_the_models:
                has_checked_the_models = True
                if not keys or fails_on_nothing(self._builder, self._part(keys), nodes_to_blame(self._builder, attempt.outcome)):
                    attempt = _as_broken(attempt)
            if attempt.error and not attempt.is_blocking:
                if len(keys) > 1:
                    waiting += [keys[: len(keys) // 2], keys[len(keys) // 2 :]]
                    continue
                attempt = self._isolate(attempt)
            if attempt.is_blocking:
                yield self._builder.give_back(replace(attempt, keys=[*keys, *(key for rest in waiting for key in rest)]))
                return
            yield self._builder.give_back(attempt) if attempt.error else attempt

    def retry_sessions(self, items: Sequence[Item]) -> None:
        """Try isolated sessions of the scope's day alone. One that passes now has its day queued."""
        sessions = Sessions.of(self._builder, self._scope)
        found = sessions.holding([item.details["row_id"] for item in items]) if sessions else {}
        for item in items:
            key, day = found.get(item.details["row_id"], (None, item.details["day"]))
            error = sessions.try_only([key], self._nodes).error if sessions and key else None if sessions else item.error
            with self._builder.worker.commit() as tx:
                if error:
                    pool.fail(tx, self._target, Work.SESSION, [item.key], error, self._workspace.settings.processing)
                else:
                    pool.remove(tx, self._target, Work.SESSION, [item.key])
                    pool.queue(tx, Work.DAY, [str(day)], self._target)

    def _part(self, keys: Sequence[str]) -> Scope:
        return replace(self._scope, leases={Work.DAY: keys}, days=[date.fromisoformat(key) for key in keys])

    def _attempt(self, keys: Sequence[str], sessions: Sessions | None = None) -> Attempt:
        scope = self._part(keys)
        isolated = self._isolated_near(scope)
        sessions = sessions or (Sessions.of(self._builder, scope) if isolated else None)
        if not sessions:
            return self._builder.attempt(scope, Work.DAY, self._nodes)
        found = sessions.holding([item.details["row_id"] for item in isolated])
        attempt = self._builder.attempt(scope, Work.DAY, self._nodes, sessions.without([key for key, _ in found.values()]))
        replaced = [item.key for item in isolated if item.details["day"] in keys and item.details["row_id"] not in found]
        if replaced and not attempt.error:
            with self._builder.worker.commit() as tx:
                pool.remove(tx, self._target, Work.SESSION, replaced)
        return attempt

    def _isolated_near(self, scope: Scope) -> list[Item]:
        with self._workspace.ledger.read() as tx:
            items = pool.items(tx, self._target, Work.SESSION)
        parts = days.parts_to_read(scope.days or (), self._workspace.zone) if items else set()
        return [item for item in items if item.details["part"] in parts]

    def _isolate(self, attempt: Attempt) -> Attempt:
        """For one failing day. Nothing is set aside unless the rest of the day then builds."""
        scope = self._part(list(attempt.keys))
        sessions = Sessions.of(self._builder, scope)
        culprits = self._find_culprits(sessions, attempt) if sessions else None
        if sessions and culprits:
            self._set_aside(sessions, culprits)
            return self._attempt(list(attempt.keys), sessions)
        self._failed_days += 1
        if self._failed_days >= _FAILED_DAYS_THAT_MEAN_BROKEN and not self._have_the_models_worked():
            return _as_broken(attempt)
        return replace(attempt, error=f"A day cannot be built, and no single session is to blame. {attempt.error}")

    def _find_culprits(self, sessions: Sessions, attempt: Attempt) -> dict[int, str] | None:
        known = sessions.holding([item.details["row_id"] for item in self._isolated_near(sessions.scope)])
        suspects = sorted(set(sessions.keys()) - {key for key, _ in known.values()})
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

    def _set_aside(self, sessions: Sessions, culprits: dict[int, str]) -> None:
        parts = days.parts_to_read(sessions.scope.days or (), self._workspace.zone)
        events = sessions.scope.collection.select(EVENTS.name, parts)
        query = f"select {ROW_ID}, visitor_id, occurred_at::varchar from ({events}) where {ROW_ID} in {list(culprits)}"
        policy = self._workspace.settings.processing
        with engine.connect(policy, self._builder.worker.scratch) as db:
            first_events = db.execute(query).fetchall()
        found = sessions.holding(list(culprits))
        with self._builder.worker.commit() as tx:
            for row_id, visitor_id, started_at in first_events:
                day = str(found[row_id][1])
                details = {"row_id": row_id, "day": day, "part": started_at[:10], "visitor_id": visitor_id, "started_at": started_at}
                pool.queue(tx, Work.SESSION, [f"{day}/{row_id}"], self._target, details)
                pool.fail(tx, self._target, Work.SESSION, [f"{day}/{row_id}"], culprits[row_id], policy)


def _as_broken(attempt: Attempt) -> Attempt:
    return replace(attempt, error=f"A model is broken, so the last reports are kept. {attempt.error}", is_blocking=True)
