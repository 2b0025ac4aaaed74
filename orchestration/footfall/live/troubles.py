"""Live's log, and its way of carrying on: whatever goes wrong is said once, and the next cycle tries again."""

import logging
from collections.abc import Iterator
from contextlib import contextmanager

from footfall.dbt.report import Attempt
from footfall.ledger.pool import Work
from footfall.storage.faults import explain

log = logging.getLogger("footfall.live")


def start_logging() -> None:
    handler = logging.StreamHandler()
    handler.setFormatter(logging.Formatter("%(asctime)s %(message)s", "%H:%M:%S"))
    log.addHandler(handler)
    log.setLevel(logging.INFO)
    log.propagate = False


def log_attempt(attempt: Attempt) -> None:
    if attempt.error:
        log.warning("%s", attempt.error)
    elif attempt.stage == Work.DAY and attempt.keys:
        log.info("Built %s to %s in target %s.", min(attempt.keys), max(attempt.keys), attempt.target)
    elif attempt.stage == Work.BATCH:
        log.info("Built the batches from %s to %s.", min(attempt.keys), max(attempt.keys))
    elif attempt.stage == Work.INSIGHTS and not attempt.is_staged:
        log.info("Refreshed the customer insights in target %s.", attempt.target)


class Troubles:
    def __init__(self) -> None:
        self._last: str | None = None

    @contextmanager
    def survived(self) -> Iterator[None]:
        try:
            yield
        except Exception as error:
            known = explain(error)
            if (known or repr(error)) != self._last:
                log.error("%s", known or "An unexpected error occurred.", exc_info=known is None)
            self._last = known or repr(error)
        else:
            self._last = None
