"""Runs an installed command in a process of its own, forked from one that has already imported dbt and Dagster.

That saves two to four seconds a command. A process has only one fork server, so all tests take `context` from here.
"""

import atexit
import gc
import multiprocessing
import os
import runpy
import signal
import subprocess
import sys

from footfall.garbage import collect_garbage_rarely

context = multiprocessing.get_context("forkserver")
context.set_forkserver_preload([
    "dbt.adapters.duckdb", "dbt.cli.main", "dbt.task.build", "footfall.cli.main", "footfall.defs.assemble",
    "footfall.ingest.load", "footfall.dbt.builder", "pandas", "pytest",
])  # fmt: skip


class Forked:
    """As much of `subprocess.Popen` as the tests use."""

    def __init__(self, arguments, cwd, env, log):
        self.args = [str(each) for each in arguments]
        self._process = context.Process(target=_run, args=[self.args, cwd or os.getcwd(), env, log])
        self._process.start()
        self.pid = self._process.pid

    @property
    def returncode(self):
        return self._process.exitcode

    def poll(self):
        return self.returncode

    def wait(self, timeout=None):
        self._process.join(timeout)
        if self.returncode is None:
            raise subprocess.TimeoutExpired(self.args, timeout)
        return self.returncode

    def send_signal(self, number):
        if self.returncode is None:
            os.kill(self.pid, number)

    def terminate(self):
        self.send_signal(signal.SIGTERM)

    def kill(self):
        self.send_signal(signal.SIGKILL)


def _run(arguments, cwd, env, log):
    # The collector would write to every inherited object, and so have the system copy them all.
    gc.freeze()
    collect_garbage_rarely()
    os.setsid()
    os.chdir(cwd)
    os.environ.clear()
    os.environ.update(env)
    with open(log, "a") as output:
        for stream in (sys.stdout, sys.stderr):
            os.dup2(output.fileno(), stream.fileno())
    sys.argv = arguments
    # A process of multiprocessing's would end without calling what the command registers.
    atexit._clear()
    try:
        runpy.run_path(arguments[0], run_name="__main__")
    finally:
        atexit._run_exitfuncs()
