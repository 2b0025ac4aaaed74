"""Makes the benchmarks' input, times whole commands, and prints each figure beside its yardstick."""

import json
import os
import shutil
import statistics
import subprocess
import sys
from collections import defaultdict
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from pathlib import Path

BIN = Path(sys.executable).parent
YARDSTICK = Path(__file__).parent / "yardstick/yardstick.py"
LAST_DAY = "2026-11-30"
# A child inherits its parent's peak memory, so a small process starts the command.
_LAUNCH = """import resource, subprocess, sys, time
started = time.perf_counter()
code = subprocess.call(sys.argv[1:], stdout=subprocess.DEVNULL)
print([code, time.perf_counter() - started, resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss // 1024])
"""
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


_reported: defaultdict[str, list[tuple[Timing, dict[str, Timing]]]] = defaultdict(list)


def total(*timings: Timing) -> Timing:
    """Of commands that ran one after another."""
    return Timing(sum(each.seconds for each in timings), max(each.peak_mb or 0 for each in timings))


def timed(*command: object, cwd: Path | None = None, **env: str) -> Timing:
    os.sync()
    launcher = [sys.executable, "-S", "-c", _LAUNCH, *map(str, command)]
    code, seconds, peak_mb = json.loads(subprocess.check_output(launcher, cwd=cwd, env=os.environ | env))
    if code:
        sys.exit(f"{command} ended with {code}.")
    return Timing(seconds, peak_mb)


def footfall(workspace: Path, *arguments: object) -> Timing:
    return timed(BIN / "footfall", "--workspace", workspace, *arguments)


def report(name: str, ours: Timing, **others: Timing) -> None:
    _reported[name].append((ours, others))
    _print_median(name, [(ours, others)])


def report_medians() -> None:
    print("\nMedians, with the number of runs in brackets")
    for name, runs in _reported.items():
        _print_median(f"[{len(runs)}] {name}", runs)


def _print_median(name: str, runs: list[tuple[Timing, dict[str, Timing]]]) -> None:
    peak_mb = statistics.median(ours.peak_mb or 0 for ours, _ in runs)
    line = f"{name:<56}{statistics.median(ours.seconds for ours, _ in runs):7.2f} s"
    line += f"{peak_mb:7,.0f} MB" if peak_mb else " " * 10
    for label in runs[0][1]:
        ratio = statistics.median(ours.seconds / others[label].seconds for ours, others in runs)
        line += f"  {ratio:.2f}x {label} ({statistics.median(others[label].seconds for _, others in runs):.3g} s)"
    print(line, flush=True)


@dataclass
class Bench:
    folder: Path
    scale: float
    seed: int
    cycles: int
    _measured: dict[tuple[str, Path], Timing] = field(default_factory=dict)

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
            timed(sys.executable, "-c", _DERIVE, origin / "*.parquet", query, draft / path.name)
            draft.rename(path.parent)
        return path.parent

    def once(self, job: str, origin: Path, measure: Callable[[], Timing]) -> Timing:
        """A figure that several benchmarks need is measured by the first of them."""
        if (job, origin) not in self._measured:
            self._measured[job, origin] = measure()
        return self._measured[job, origin]

    def against(self, job: str, origin: Path) -> Timing:
        """The yardstick's own time."""

        def measure() -> Timing:
            found = json.loads(self._script("run", job, origin, self.fresh("yardstick-output")))
            return Timing(found["seconds"], found["peak_mb"])

        return self.once(job, origin, measure)

    def fresh(self, name: str) -> Path:
        shutil.rmtree(self.folder / name, ignore_errors=True)
        return self.folder / name

    def loaded(self, origin: Path, *sources: str) -> Path:
        """A workspace with this input loaded, kept for later runs. Several sources each have a subfolder."""
        path = self.folder / f"loaded-{origin.name}"
        if not path.exists():
            draft = self.fresh("draft")
            for source in sources:
                footfall(draft, "ingest", source, origin / source if sources[1:] else origin)
            draft.rename(path)
        return path

    def copy(self, workspace: Path, name: str = "copy") -> Path:
        return shutil.copytree(workspace, self.fresh(name), symlinks=True, copy_function=_link_data)

    def first_run(self, origin: Path, *sources: str) -> Timing:
        """It leaves its workspace for `built`."""
        name = f"built-{origin.name}"
        return self.once("run", origin, lambda: footfall(self.copy(self.loaded(origin, *sources), name), "run"))

    @contextmanager
    def built(self, origin: Path, *sources: str) -> Iterator[Path]:
        """A copy of a workspace in which this input is loaded and built."""
        original = self.folder / f"built-{origin.name}"
        if original.exists():
            # The code may have changed since.
            footfall(original, "run")
        else:
            self.first_run(origin, *sources)
        footfall(copy := self.copy(original), "run")
        yield copy
        shutil.rmtree(copy)

    def _script(self, *arguments: object) -> str:
        command = [sys.executable, YARDSTICK, *arguments]
        return subprocess.run(list(map(str, command)), check=True, stdout=subprocess.PIPE, text=True).stdout


def _link_data(origin: str, destination: str) -> None:
    """Parquet files never change, so a copy can share them."""
    (os.link if origin.endswith(".parquet") else shutil.copy2)(origin, destination)
