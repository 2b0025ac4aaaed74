"""Renews a lease or a lock in the background while its holder works."""

import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress


@contextmanager
def heartbeat(renew: Callable[[], object], seconds: float, *passing_errors: type[Exception]) -> Iterator[None]:
    """A beat that fails with one of `passing_errors` is skipped, so a lease should last for several beats."""
    stopped = threading.Event()

    def beat() -> None:
        while not stopped.wait(seconds):
            with suppress(*passing_errors):
                renew()

    thread = threading.Thread(target=beat, daemon=True)
    thread.start()
    try:
        yield
    finally:
        stopped.set()
        # A last beat must not renew what its holder goes on to release.
        thread.join()
