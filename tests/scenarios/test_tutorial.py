"""Follows docs/tutorial.md as a reader would: saves its files, types its commands, and compares what they print."""

import re
import shlex
import subprocess
from pathlib import Path

from helpers import ROOT, Shop

FOLDER_IN_THE_MANUAL = "/srv/shop"
BLOCK = re.compile(r"(?:\bas\s`(?P<file>[^`]+)`:\n\n)?```(?P<language>\w*)\n(?P<text>.*?)```", re.DOTALL)
COMMAND = re.compile(r"^\$ (.+)\n((?:(?!\$ ).*\n)*)", re.MULTILINE)


def type_command(shop: Shop, command: str) -> str:
    program, *arguments = shlex.split(command)
    if program == "footfall" and ">>" not in arguments:
        return shop(*arguments).text
    # Only what needs a shell gets one, so that dbt starts once.
    done = subprocess.run(["bash", "-c", command], env=shop.env, capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
    return done.stdout + done.stderr


def test_the_tutorial_prints_what_it_shows(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    with Shop(tmp_path / "data") as shop:
        for block in BLOCK.finditer((ROOT / "docs/tutorial.md").read_text()):
            if block["file"]:
                Path(block["file"]).write_text(block["text"])
            elif block["language"] == "console":
                for command, shown in COMMAND.findall(block["text"]):
                    assert type_command(shop, command).replace(str(tmp_path), FOLDER_IN_THE_MANUAL) == shown, command

        # By hand from the tutorial's files. Alder: 240 + 360 + 80 + (600 - 50). Birch: (120 - 20) + 40.
        revenues = shop.rows("select customer_name, revenue from customer_insights order by all")
        assert revenues == [("Alder", 1230), ("Birch", 140)]
        # v1 came twice from Germany and reached the goal once, v3 once; v2 came from the Netherlands.
        assert shop.rows("from countries order by all") == [("DE", 3, 1), ("NL", 1, 0)]
