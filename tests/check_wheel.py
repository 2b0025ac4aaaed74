"""Runs a wheel's copy of Footfall, on the checkout's libraries, in a folder that has nothing else."""

import os
import subprocess
import sys
import tempfile
import zipfile
from pathlib import Path

SOURCE = Path(__file__).parents[1] / "orchestration"

with tempfile.TemporaryDirectory() as name:
    folder = Path(name).resolve()
    site = folder / "site-packages"
    zipfile.ZipFile(sys.argv[1]).extractall(site)
    unpacked = set(site.rglob("*"))
    sources = [path for path in SOURCE.rglob("*.*") if "__pycache__" not in path.parts]
    assert not [path for path in sources if site / path.relative_to(SOURCE) not in unpacked]

    def python(*arguments, cwd=folder):
        env = os.environ | {
            "PYTHONPATH": str(site),
            "PYTHONDONTWRITEBYTECODE": "1",
            "XDG_CACHE_HOME": str(folder / "cache"),
        }
        env["FOOTFALL_WORKSPACE"] = str(folder / "shop")
        return subprocess.run(
            [sys.executable, *arguments], cwd=cwd, env=env, check=True, stdout=subprocess.PIPE, text=True
        ).stdout

    assert python("-c", "import footfall; print(footfall.__file__)").startswith(str(site))
    assert "Traffic by channel" in python("-m", "footfall", "demo")
    python("-m", "footfall", "init", "--dbt")
    (folder / "shop/dbt_project/models/visits.sql").write_text("select count(*) as n from {{ ref('fct_sessions') }}")
    python("-m", "footfall", "run")
    assert "true" in python("-m", "footfall", "sql", "select n > 0 from visits").lower()
    (folder / "shop/dbt_project/models/visits.sql").write_text("select -1 as n from {{ ref('fct_sessions') }} limit 1")
    python("-c", "from dbt.cli.main import cli; cli()", "run", "-s", "visits", cwd=folder / "shop/dbt_project")
    assert "-1" in python("-m", "footfall", "sql", "from visits").split()
    assert set(site.rglob("*")) == unpacked
