"""Tunes Python's garbage collector for processes that load dbt."""

import gc


def collect_garbage_rarely() -> None:
    """dbt makes a million objects as it loads, and the collector would search them all a thousand times."""
    gc.set_threshold(200_000, 20, 20)
