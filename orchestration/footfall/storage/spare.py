"""One database for the process's small errands. Opening another takes longer than most of them."""

from collections.abc import Iterator
from contextlib import contextmanager
from functools import cache

import duckdb

from footfall.storage.engine import OFFLINE, Connection


@contextmanager
def spare_connection() -> Iterator[Connection]:
    try:
        with _database().cursor() as db:
            yield db
    except BaseException:
        # It may still have a file attached, and a full disk can leave it unusable.
        _database.cache_clear()
        raise


@cache
def _database() -> Connection:
    return duckdb.connect(config={**OFFLINE, "threads": 1, "enable_external_file_cache": False})
