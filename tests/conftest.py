import functools
import os
import shutil
from pathlib import Path

import pytest
import typer.main

import servers
from helpers import SHARED, Shop

os.environ.update(
    DO_NOT_TRACK="1",
    DAGSTER_DISABLE_TELEMETRY="1",
    AWS_EC2_METADATA_DISABLED="true",
    NO_PROXY="127.0.0.1,localhost",
)
os.environ.pop("FOOTFALL_WORKSPACE", None)
Shop.forked_programs = ("dbt", "footfall", "dagster")
# Typer would make all commands anew for each of the thousands that run in this process.
typer.main.get_command = functools.cache(typer.main.get_command)

# Each commit waits for the disk, and so does clearing up. A container's share of memory is often too small.
if os.path.isdir("/dev/shm") and shutil.disk_usage("/dev/shm").free > 4 << 30:
    os.environ.setdefault("PYTEST_DEBUG_TEMPROOT", "/dev/shm")


def pytest_itemcollected(item):
    if "postgres" in item.fixturenames or "postgresql" in item.name:
        item.add_marker("postgres")


@pytest.fixture(scope="session", autouse=True)
def _originals(tmp_path_factory, worker_id):
    """The folders of xdist's processes lie side by side, in one that is new for each run."""
    own = tmp_path_factory.getbasetemp()
    Shop.originals = (own if worker_id == "master" else own.parent) / "originals"


@pytest.fixture
def shop(tmp_path):
    """A workspace whose path has everything that could be taken for a pattern, a partition or SQL."""
    with Shop(tmp_path / "d=9" / "it's [a] shop") as made:
        yield made


@pytest.fixture(scope="session")
def demo(tmp_path_factory):
    """The demo company, and in `.printed` what making it printed. Its tests join the xdist group `demo`."""
    with Shop(tmp_path_factory.mktemp("demo") / "d=9" / "it's [a] demo") as made:
        made.printed = made("demo").out
        yield made


@pytest.fixture
def bucket(monkeypatch):
    from s3 import S3Bucket

    made = S3Bucket(monkeypatch)
    yield made
    made.close()


@pytest.fixture(scope="session")
def postgres():
    server = servers.PostgresServer()
    yield server
    server.close()


@pytest.fixture
def ledger_url(postgres, shop, monkeypatch):
    secrets = {"PGPASSWORD": servers.PASSWORD, "FOOTFALL_BROKER_PASSWORD": servers.PASSWORD}
    shop.env |= secrets
    for name, value in secrets.items():
        monkeypatch.setenv(name, value)
    return postgres.new_database()


@pytest.fixture
def shared() -> Path:
    if not SHARED.is_dir():
        pytest.skip(f"{SHARED} holds the real data and the yardstick, and is not here")
    return SHARED
