"""Who has a step's message, as a key in Redis. Redis can deliver a message twice, but only one worker can claim it."""

import itertools
from collections.abc import Iterator
from contextlib import contextmanager

from redis import Redis, RedisError

from footfall.heartbeat import heartbeat

REDELIVERY_SECONDS = 30 * 24 * 3600
"""Redis hands out a message again that is not done by then. Its own default is an hour, which a step can outlast."""
_KEPT_SECONDS = 2 * REDELIVERY_SECONDS
_NOBODY = "withdrawn"


class Claim:
    def __init__(self, redis: Redis, task_id: str) -> None:
        self._redis, self._key = redis, f"footfall-claim-{task_id}"

    def take(self, worker: str) -> bool:
        return bool(self._redis.set(self._key, f"{worker} 0", ex=_KEPT_SECONDS, nx=True))

    def withdraw(self) -> bool:
        """Makes sure that no worker will take it. False if one has."""
        return self.take(_NOBODY)

    def last_heartbeat(self) -> str:
        """The worker's name and a count that rises while it works. Empty while the message waits."""
        value = self._redis.get(self._key)
        return value.decode() if isinstance(value, bytes) else ""

    @contextmanager
    def kept_alive(self, worker: str, beat_seconds: float) -> Iterator[None]:
        count = itertools.count(1)

        def beat() -> None:
            self._redis.set(self._key, f"{worker} {next(count)}", ex=_KEPT_SECONDS)

        with heartbeat(beat, beat_seconds, RedisError):
            yield
