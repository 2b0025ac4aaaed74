"""Real servers on loopback: PostgreSQL and Redis, each with a password, and Dagster."""

import os
import shutil
import subprocess
import tempfile
import uuid
from pathlib import Path

import requests

from helpers import ROOT, eventually, free_port

PASSWORD = "pl@nted:pass/word"


def find_program(name):
    """Where `make servers` may have put it. Debian keeps PostgreSQL's programs off the PATH."""
    folders = [ROOT / ".tools/servers/bin", *sorted(Path("/usr/lib/postgresql").glob("*/bin"), reverse=True)]
    found = shutil.which(name, path=os.pathsep.join([*map(str, folders), os.environ["PATH"]]))
    assert found, f"{name} is missing. Run `make servers`."
    return Path(found)


class PostgresServer:
    def __init__(self):
        self._bin, self._folder, self.port = find_program("pg_ctl").parent, Path(tempfile.mkdtemp()), free_port()
        # The server refuses to run as root.
        self._user = "nobody" if os.geteuid() == 0 else None
        (self._folder / "password").write_text(PASSWORD)
        for path in (self._folder, self._folder / "password") if self._user else ():
            shutil.chown(path, self._user)
        self._run("initdb", "-D", "data", "-U", "footfall", "--pwfile=password", "-A", "md5", "-E", "UTF8", "--no-sync")
        self.control("start")

    def control(self, action):
        options = f"-p {self.port} -h 127.0.0.1 -k {self._folder} -F"
        self._run("pg_ctl", action, "-D", "data", "-l", "log", "-m", "fast", "-t", 300, "-o", options)

    def new_database(self):
        name = f"shop_{uuid.uuid4().hex[:8]}"
        self._run("createdb", "-h", "127.0.0.1", "-p", self.port, "-U", "footfall", name)
        return f"postgresql://footfall@127.0.0.1:{self.port}/{name}"

    def dump(self, url):
        return self._run("pg_dump", url)

    def close(self):
        self.control("stop")
        shutil.rmtree(self._folder)

    def _run(self, program, *arguments):
        command = [self._bin / program, *map(str, arguments)]
        env = {"PGPASSWORD": PASSWORD, "LC_ALL": "C"}
        return subprocess.run(
            command, cwd=self._folder, user=self._user, env=env, check=True, capture_output=True, text=True
        ).stdout


def start_redis(shop):
    program, port = find_program("redis-server"), free_port()
    server = shop.start(program, "--bind", "127.0.0.1", "--port", port, "--save", "", "--requirepass", PASSWORD)
    eventually(lambda: "Ready to accept" in server.log.read_text(), log=server.log)
    return f"redis://127.0.0.1:{port}/0"


class DagsterServer:
    """Launches runs as the UI does."""

    _LAUNCH = """mutation ($run: ExecutionParams!) { launchRun(executionParams: $run) {
        ... on LaunchRunSuccess { run { id } } ... on RunConfigValidationInvalid { errors { message } } } }"""
    _RUN = """query ($id: ID!) { runOrError(runId: $id) { ... on Run { status eventConnection { events {
        ... on MessageEvent { message } ... on ExecutionStepFailureEvent { error { message } } } } } } }"""

    def __init__(self, shop, *command, **env):
        self.port = free_port()
        self.url = f"http://127.0.0.1:{self.port}"
        self.process = shop.start(*command, "--port", self.port, is_cold=True, **env)

    def wait_until_ready(self):
        eventually(lambda: self.ask("{ assetNodes { id } }"), 300, self.process.log, pause=1)

    def ask(self, query, **variables):
        body = {"query": query, "variables": variables}
        (answer,) = requests.post(f"{self.url}/graphql", json=body, timeout=120).json()["data"].values()
        return answer

    def launch(self, job, config=None, **selection):
        where = {"repositoryLocationName": "footfall.definitions", "repositoryName": "__repository__"}
        run = {"selector": {**where, "jobName": job, **selection}, "runConfigData": config or {}}
        return self.ask(self._LAUNCH, run=run)

    def outcome(self, launched):
        """The run's last status, and its messages."""

        def ended():
            run = self.ask(self._RUN, id=launched["run"]["id"])
            return run["status"] in ("SUCCESS", "FAILURE", "CANCELED") and (run["status"], str(run["eventConnection"]))

        return eventually(ended, 400, self.process.log, pause=1)
