"""Makes the small project that imports Footfall's package."""

import shutil
from pathlib import Path
from typing import Any

from footfall.dbt.project import PACKAGE, TEMPLATE, bundled_project, files_in
from footfall.own_project.lists import core_lists


def make_project(folder: Path) -> None:
    """Adds what is missing. dbt_project.yml comes last, since it is what makes the folder a project."""
    for name in ("models", "macros", "seeds", "tests"):
        (folder / name).mkdir(parents=True, exist_ok=True)
    headers = {f"seeds/{path.name}": path.read_bytes().splitlines(keepends=True)[0] for path in core_lists().values()}
    for name, content in headers.items():
        if not any(path.stem == Path(name).stem for path in files_in(folder)):
            (folder / name).write_bytes(content)
    for path in (bundled_project() / "profiles.yml", TEMPLATE / "dbt_project.yml"):
        if not (folder / path.name).exists():
            Path(shutil.copyfile(path, folder / f".{path.name}")).replace(folder / path.name)


def core_models() -> dict[str, Path]:
    return {path.stem: path for path in bundled_project().glob("models/**/*.sql")}


def disable(config: dict[str, Any], core_file: Path) -> None:
    """Have the contents of a dbt_project.yml disable one of the package's models, seeds or tests."""
    kind, *steps = core_file.relative_to(bundled_project()).with_suffix("").parts
    for step in ("data_tests" if kind == "tests" else kind, PACKAGE, *steps):
        config[step] = config.get(step) or {}
        config = config[step]
    config["+enabled"] = False
