"""Drives Footfall as its users do."""

import contextlib
import csv
import functools
import io
import json
import os
import random
import shutil
import signal
import socket
import sqlite3
import subprocess
import sys
import tarfile
import time
from dataclasses import dataclass
from pathlib import Path
from unittest import mock

import duckdb
import pyarrow.parquet
import yaml
from filelock import FileLock

from footfall.cli.main import main
from footfall.dbt.project import TEMPLATE, Project, bundled_project
from footfall.defs.backfill import backfill_days
from footfall.ingest.landing import ingest_landing
from footfall.ledger.pool import Work
from footfall.own_project.making import core_models, disable
from footfall.processing.drain import drain
from footfall.storage.snapshot import Snapshot
from footfall.workspace import Workspace
from forks import Forked

ROOT = Path(__file__).parents[1]
SHARED = ROOT.parent / "shared"
BIN = Path(sys.executable).parent
REPORTS = ("fct_sessions", "traffic_daily", "paths_daily", "contact_profiles")
SALES_REPORTS = ("fct_order_items", "customer_product_monthly", "customer_insights")


@dataclass
class Result:
    code: int
    out: str
    err: str

    @property
    def text(self):
        return self.out + self.err


class Shop(contextlib.ExitStack):
    forked_programs = ()
    """The tests name some. The benchmarks must not, since starting up is part of what they measure."""
    originals = None
    """The folder of the workspaces that `start_from` copies."""

    def __init__(self, root, settings=None):
        super().__init__()
        self.root = root
        self.inputs = root.parent / f"{root.name} inputs"
        self.inputs.mkdir(parents=True, exist_ok=True)
        self.env = {**os.environ, "FOOTFALL_WORKSPACE": str(root), "PATH": f"{BIN}{os.pathsep}{os.environ['PATH']}"}
        if settings:
            self.configure(settings)

    def beside(self, name):
        """Another workspace with the same settings."""
        settings = self.root / "footfall.toml"
        return self.enter_context(Shop(self.root.parent / name, settings.exists() and settings.read_text()))

    def configure(self, settings):
        self.root.mkdir(parents=True, exist_ok=True)
        (self.root / "footfall.toml").write_text(settings)

    def start_from(self, make):
        """Becomes a copy of the workspace that `make(shop)` leaves. The first test to ask makes it for all processes."""
        original = self.originals / f"{make.__module__}.{make.__name__}" / "d=9" / self.root.name
        with FileLock(original.parent / "lock"):
            if not (done := original.with_name("done")).exists():
                shutil.rmtree(original, ignore_errors=True)
                with Shop(original) as first:
                    make(first)
                done.touch()
        shutil.copytree(original, self.root, symlinks=True)
        if (self.root / "reporting.duckdb").exists():
            # Any command points a copy's reports at its own files.
            self("sql", "select 1")
        return self

    def unpack(self, name):
        """Becomes one of the workspaces that earlier releases stored."""
        with tarfile.open(ROOT / f"tests/stored_workspaces/{name}.tar.xz") as archive:
            # Before 3.11.4, Python has no filters.
            archive.extraction_filter = getattr(tarfile, "data_filter", None)
            archive.extractall(self.root)

    def __call__(self, *arguments, code=0):
        """The command line, in this process so that dbt stays warm."""
        out, err = io.StringIO(), io.StringIO()
        argv = ["footfall", "--workspace", str(self.root), *map(str, arguments)]
        with mock.patch.object(sys, "argv", argv), contextlib.redirect_stdout(out), contextlib.redirect_stderr(err):
            try:
                main()
            except SystemExit as exit_:
                result = Result(exit_.code, out.getvalue(), err.getvalue())
        assert code is None or result.code == code, f"Exit code {result.code}. {result.text}"
        return result

    def build_days(self):
        """The first stage of `run`, for half its cost: reads what has landed, and builds the tables by day."""
        with contextlib.closing(Workspace(self.root)) as workspace:
            assert not ingest_landing(workspace).refused
            assert not [attempt.error for attempt in drain(workspace, [Work.DAY]).attempts if attempt.error]

    def file(self, content, name=None):
        """Text, bytes or a list of records, saved outside the workspace."""
        path = self.inputs / (name or f"{len(list(self.inputs.iterdir())):04}.csv")
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(as_bytes(content))
        return path

    def ingest(self, source, content, *options, name=None, code=0):
        return self("ingest", source, self.file(content, name), *options, code=code)

    def land(self, source, content, name=None):
        folder = self.root / "landing" / source
        folder.mkdir(parents=True, exist_ok=True)
        draft = self.file(content)
        return Path(draft.replace(folder / (name or f"{time.time_ns()}.csv")))

    def rows(self, query):
        path = str(self.root / "reporting.duckdb").replace("'", "''")
        with _reader().cursor() as db:
            try:
                return db.execute(f"attach '{path}' as reports (read_only); use reports; {query}").fetchall()
            finally:
                db.execute("use memory; detach database if exists reports")

    def value(self, query):
        return self.rows(query)[0][0]

    def tables(self, names=REPORTS):
        return {name: self.rows(f"from {name} order by all") for name in names}

    def collected(self, entity, columns):
        """What the collection holds, for tests of ingest that need no reports."""
        workspace = Workspace(self.root)
        with workspace.ledger.read() as tx, _reader().cursor() as db:
            rows = Snapshot.take(tx, workspace.store).select(entity)
            found = db.execute(f"select {columns} from ({rows}) order by all").fetchall()
        workspace.close()
        return found

    def ledger(self, statement):
        with contextlib.closing(sqlite3.connect(self.root / "state/ledger.sqlite", timeout=60)) as db, db:
            return db.execute(statement).fetchall()

    @property
    def project(self):
        own = self.root / "dbt_project"
        return own if own.exists() else ROOT / "dbt_project"

    def status(self):
        return json.loads(self("status", "--json").out)

    def pool(self):
        return json.loads(self("pool", "list", "--format", "json").out)

    def add_model(self, name, text):
        if not (self.root / "dbt_project").exists():
            self("init", "--dbt")
        (self.root / "dbt_project" / "models" / f"{name}.sql").write_text(text)

    def override(self, model_name, edit):
        """Disables a core model, and adds one of its name with the SQL that `edit` makes of the core model's."""
        core = core_models()[model_name]
        self.add_model(model_name, edit(core.read_text()))
        self.disable(model_name)

    def disable(self, model_name):
        path = self.root / "dbt_project/dbt_project.yml"
        disable(config := yaml.safe_load(path.read_text()), core_models()[model_name])
        path.write_text(yaml.safe_dump(config))

    def dbt(self, *arguments, code=0):
        """dbt in a terminal, in the workspace's own project if it has one."""
        process = self.start_dbt(*arguments)
        assert process.wait() == code, process.log.read_text()
        return process.log.read_text()

    def start_dbt(self, *arguments, **options):
        target = self.inputs.with_name("target")
        if not target.exists():
            target.mkdir()
            # With dbt's record of an earlier parse, it reads only the files that differ.
            parsed = Project.shared(TEMPLATE if self.project.is_relative_to(self.root) else bundled_project())
            for cache in (*([parsed.cache] if parsed else ()), self.root / "state/dbt"):
                for record in cache.glob("partial_parse.msgpack"):
                    shutil.copy(record, target)
        places = {"DBT_TARGET_PATH": str(target), "DBT_LOG_PATH": str(target.with_name("logs"))}
        return self.start("dbt", *arguments, cwd=self.project, **places, **options)

    def start(self, *command, cwd=None, is_cold=False, **env):
        """A process of its own, ended with its children when the test is. Its output is in `.log`.

        Only with `is_cold` is it sure to begin with a new Python, which has imported nothing.
        """
        log = self.inputs.with_name(f"{time.time_ns()}.log")
        arguments, env = [BIN / command[0], *map(str, command[1:])], self.env | env
        with log.open("w") as output:
            if command[0] in self.forked_programs and not is_cold:
                process = Forked(arguments, cwd, env, log)
            else:
                process = subprocess.Popen(
                    arguments, cwd=cwd, env=env, stdout=output, stderr=output, start_new_session=True
                )
        process.log = log
        self.callback(_end, process)
        return process

    def start_live(self, *options, **env):
        process = self.start("footfall", "live", *options, **env)
        eventually(lambda: "Watching" in process.log.read_text(), log=process.log)
        return process


@functools.cache
def _reader():
    """Opening a database takes longer than most queries. This one remembers nothing of the files that it reads."""
    db = duckdb.connect(config={"enable_external_file_cache": False})
    return db.execute("set global TimeZone = 'UTC'")


def _end(process):
    with contextlib.suppress(ProcessLookupError, subprocess.TimeoutExpired):
        process.terminate()
        process.wait(20)
    with contextlib.suppress(ProcessLookupError):
        os.killpg(process.pid, signal.SIGKILL)
    process.wait()


def read_landing(shop):
    with contextlib.closing(Workspace(shop.root)) as workspace:
        return ingest_landing(workspace)


def revenue(shop):
    return shop.collected("order_items", "sum(revenue)")[0][0]


def build_partition(root, day):
    """What one Dagster partition run does."""
    assert backfill_days(Workspace(root), day, day).days_built == [str(day)]


def as_bytes(content):
    if isinstance(content, list):
        text = io.StringIO()
        writer = csv.DictWriter(text, list({key: None for row in content for key in row}), lineterminator="\n")
        writer.writeheader()
        writer.writerows(content)
        content = text.getvalue()
    return content.encode() if isinstance(content, str) else content


def json_lines(*records):
    return "".join(json.dumps(record) + "\n" for record in records)


def view(at, visitor="v", **more):
    return {"occurred_at": at, "visitor_id": visitor, "page": "/", **more}


def eventually(condition, seconds=400, log=None, pause=0.05):
    """Waits for a condition. The limit only ends a test that has already failed."""
    deadline = time.monotonic() + seconds
    while True:
        with contextlib.suppress(duckdb.Error, OSError):
            if found := condition():
                return found
        assert time.monotonic() < deadline, log.read_text()[-4000:] if log else "it never happened"
        time.sleep(pause)


def free_port():
    """Below the ports that the system hands out, so no client is given it while its server is still starting."""
    while True:
        with (
            contextlib.suppress(OSError),
            socket.create_server(("127.0.0.1", random.randrange(12_000, 32_000))) as free,
        ):
            return free.getsockname()[1]


def contents_to_search(*folders):
    """Each file's bytes, and those of Parquet decoded."""
    for path in (path for folder in folders for path in folder.rglob("*") if path.is_file()):
        content = path.read_bytes()
        if content.startswith(b"PAR1"):
            content = repr(pyarrow.parquet.ParquetFile(path).read().to_pylist()).encode()
        yield path, content
