"""The program that `footfall ui` starts: `dagster dev`, whose web server is this program again, behind the guard."""

import os
import signal
import socket
import sys
import threading

import dagster as dg

from footfall.dagster_internals import (
    code_server_socket,
    judge_days_by_their_code_alone,
    keep_databases_open,
    read_any_home,
    run_dev,
    run_web_server,
)
from footfall.dashboard.guard import LocalOnly

_WEB_SERVER = "web-server"
_UNDER_WAY = [dg.DagsterRunStatus.STARTING, dg.DagsterRunStatus.STARTED, dg.DagsterRunStatus.CANCELING]


def main(arguments: list[str]) -> None:
    if arguments[0] == _WEB_SERVER:
        judge_days_by_their_code_alone()
        keep_databases_open()
        run_web_server(arguments[1:], LocalOnly)
    else:
        threading.Thread(target=_stop_with_parent, daemon=True).start()
        read_any_home()
        with dg.DagsterInstance.get() as instance:
            fail_killed_runs(instance)
        run_dev(arguments, ["footfall.defs.guarded_dev", _WEB_SERVER])


def fail_killed_runs(instance: dg.DagsterInstance) -> None:
    """Each would keep one of the run queue's few places for ever."""
    for run in instance.get_runs(dg.RunsFilter(statuses=_UNDER_WAY)):
        with socket.socket(socket.AF_UNIX) as probe:
            if (path := code_server_socket(run)) and probe.connect_ex(path):
                instance.report_run_failed(run, "Dagster was stopped during this run. Its work is still queued.")


def _stop_with_parent() -> None:
    """`footfall ui` holds the other end of standard input, which closes however it dies."""
    os.read(sys.stdin.fileno(), 1)
    os.killpg(os.getpid(), signal.SIGINT)


if __name__ == "__main__":
    main(sys.argv[1:])
