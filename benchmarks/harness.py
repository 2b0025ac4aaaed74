"""Makes the benchmarks' input, times whole commands, and prints each figure beside its yardstick."""

import json
import os
import shutil
import subprocess
import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from pathlib import Path

BIN = Path(sys.executable).parent
LAST_DAY = "2026-11-30"
_DERIVE = """import duckdb, sys
duckdb.execute("set TimeZone = 'UTC'")
duckdb.read_parquet(sys.argv[1]).create_view("rows")
duckdb.execute(f"copy ({sys.argv[2]}) to ?", [sys.argv[3]])
"""


@dataclass(frozen=True)
class Timing:
    seconds: float
    peak_mb: int | None = None
    """Of the largest process."""


def timed(*command: object, cwd: Path | None = None, **env: str) -> Timing:
    os.sync()
    started = time.perf_counter()
    process = subprocess.Popen(list(map(str, command)), stdout=subprocess.DEVNULL, cwd=cwd, env=os.environ | env)
    _, status, usage = os.wait4(process.pid, 0)
    if code := os.waitstatus_to_exitcode(status):
        sys.exit(f"{command} ended with {code}.")
    return Timing(time.perf_counter() - started, usage.ru_maxrss // 1024)


def footfall(workspace: Path, *arguments: object) -> Timing:
    return timed(BIN / "footfall", "--workspace", workspace, *arguments)


def report(name: str, ours: Timing, **others: Timing) -> None:
    ratios = "".join(f"  {ours.seconds / t.seconds:.2f}x {label} ({t.seconds:.3g} s)" for label, t in others.items())
    print(f"{name:<52}{ours.seconds:7.2f} s{f'{ours.peak_mb:7,} MB' if ours.peak_mb else '':10}{ratios}", flush=True)


@dataclass
class Bench:
    yardstick: Path
    folder: Path
    scale: float
    seed: int
    _yardsticks: dict[tuple[str, Path], Timing] = field(default_factory=dict)

    def made(self, entity: str, rows: int, days: int = 90) -> Path:
        """Input from the yardstick's generator, kept for later runs."""
        rows = int(rows * self.scale)
        path = self.folder / f"{entity}-{rows}-{days}-{self.seed}"
        if not path.exists():
            draft = self.fresh("draft")
            self._script("make", entity, draft, "--rows", rows, "--days", days, "--seed", self.seed)
            draft.rename(path)
        return path

    def derived(self, name: str, origin: Path, query: str, suffix: str = "parquet") -> Path:
        """A file made by a query over `rows`, which are those of another input."""
        path = self.folder / f"{origin.name}-{name}" / f"rows.{suffix}"
        if not path.parent.exists():
            draft = self.fresh("draft")
            draft.mkdir()
            # In a process of its own, because children inherit this one's peak memory.
            timed(sys.executable, "-c", _DERIVE, origin / "*.parquet", query, draft / path.name)
            draft.rename(path.parent)
        return path.parent

    def against(self, job: str, origin: Path) -> Timing:
        """The yardstick's own time, measured once in this run."""
        if (job, origin) not in self._yardsticks:
            found = json.loads(self._script("run", job, origin, self.fresh("yardstick-output")))
            self._yardsticks[job, origin] = Timing(found["seconds"], found["peak_mb"])
        return self._yardsticks[job, origin]

    def fresh(self, name: str) -> Path:
        shutil.rmtree(self.folder / name, ignore_errors=True)
        return self.folder / name

    @contextmanager
    def built(self, origin: Path, *sources: str) -> Iterator[Path]:
        """A copy of a workspace in which this input is loaded and built. Several sources each have a subfolder."""
        original = self.folder / f"workspace-{origin.name}"
        if not (original / "reporting.duckdb").exists():
            for source in sources:
                footfall(original, "ingest", source, origin / source if sources[1:] else origin)
        footfall(original, "run")
        copy = shutil.copytree(original, self.fresh("copy"), symlinks=True, copy_function=_link_data)
        footfall(copy, "run")
        yield copy
        shutil.rmtree(copy)

    def _script(self, *arguments: object) -> str:
        command = [sys.executable, self.yardstick / "yardstick.py", *arguments]
        return subprocess.run(list(map(str, command)), check=True, capture_output=True, text=True).stdout


def _link_data(origin: str, destination: str) -> None:
    """Parquet files never change, so a copy can share them."""
    (os.link if origin.endswith(".parquet") else shutil.copy2)(origin, destination)
