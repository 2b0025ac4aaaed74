"""Real PostgreSQL and Redis servers on loopback, each with a password."""

import os
import shutil
import subprocess
import tempfile
import uuid
from pathlib import Path

import pytest

from helpers import eventually, free_port

PASSWORD = "pl@nted:pass/word"


class PostgresServer:
    def __init__(self):
        found = sorted(Path("/usr/lib/postgresql").glob("*/bin/pg_ctl")) or [shutil.which("pg_ctl")]
        if not found[-1]:
            pytest.skip("PostgreSQL's server is not installed")
        self._bin, self._folder, self.port = Path(found[-1]).parent, Path(tempfile.mkdtemp()), free_port()
        # The server refuses to run as root.
        self._user = "nobody" if os.geteuid() == 0 else None
        (self._folder / "password").write_text(PASSWORD)
        for path in (self._folder, self._folder / "password") if self._user else ():
            shutil.chown(path, self._user)
        self._run("initdb", "-D", "data", "-U", "footfall", "--pwfile=password", "-A", "md5", "-E", "UTF8", "--no-sync")
        self.control("start")

    def control(self, action):
        options = f"-p {self.port} -h 127.0.0.1 -k {self._folder} -F"
        self._run("pg_ctl", action, "-D", "data", "-l", "log", "-m", "fast", "-o", options)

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
    if not (program := shutil.which("redis-server")):
        pytest.skip("Redis's server is not installed")
    port = free_port()
    server = shop.start(program, "--bind", "127.0.0.1", "--port", port, "--save", "", "--requirepass", PASSWORD)
    eventually(lambda: "Ready to accept" in server.log.read_text(), log=server.log)
    return f"redis://127.0.0.1:{port}/0"
