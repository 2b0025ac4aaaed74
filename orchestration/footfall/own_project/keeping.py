"""Decides what stays of each model, macro, seed and YAML file of a copied project."""

import re
from collections.abc import Collection
from pathlib import Path, PurePath
from typing import Any

import yaml

from footfall.dbt.project import bundled_project
from footfall.own_project.lists import as_csv, core_lists, key_of, rows_in, rows_of
from footfall.own_project.making import core_models
from footfall.own_project.porting import (
    NEW_ARGUMENTS,
    NOW_LISTS,
    RENAMED,
    forwarding_macro,
    merged,
    with_new_names,
    with_old_macros,
)
from footfall.own_project.released import BLOCK, NESTED, Release, Texts, document_in, entries_in

_CALLS_THE_OLD_ENGINE = re.compile(r"\b(ask_footfall|staged_kind)\(")


class Keeping:
    def __init__(self, texts: Texts, release: Release, folders: Collection[PurePath]) -> None:
        """Only files in `folders` were in use. One elsewhere is the user's, whatever its name."""
        self._release, self._folders = release, folders
        tests = {path.stem: path for path in bundled_project().glob("tests/*.sql")}
        self._core = {path.name: path for path in (*core_models().values(), *core_lists().values(), *tests.values())}
        self._core_blocks = {
            block["name"]: (path, block["code"])
            for pattern in ("macros/**/*.sql", "models/**/*.md")
            for path in bundled_project().glob(pattern)
            for block in BLOCK.finditer(path.read_text(encoding="utf-8"))
        }
        # What the package no longer has stays if a file that stays names it, and may itself name more.
        self._named: set[str] = set()
        while True:
            self._sort(texts)
            code = " ".join(text for path, text in self.kept.items() if path.suffix != ".csv")
            named = set(re.findall(r"""(\w+)['"]?\s*[()]""", code))
            if named <= self._named:
                break
            self._named |= named
        self._note_deleted({path.name for path in texts if self._is_in_use(path)})

    def _is_in_use(self, path: PurePath) -> bool:
        return any(map(path.is_relative_to, self._folders))

    def _sort(self, texts: Texts) -> None:
        self.kept: dict[PurePath, str] = {}
        self.disabled: list[Path] = []
        self._merged: set[str] = set()
        self.done: list[str] = []
        self.doubts: list[str] = []
        """Where the reports will not be what the user made them."""
        for path in sorted(texts, key=lambda path: (path.suffix == ".yml", path)):
            text = texts[path]
            if not self._is_in_use(path):
                kept: str | None = self._own(path, text)
            elif path.suffix == ".yml":
                kept = self._properties(path, text)
            elif path.suffix == ".csv":
                kept = self._seed(path, text)
            elif BLOCK.search(text) and not self._release.has("file", path.name):
                kept = self._blocks(path, text)
            else:
                kept = self._model_or_test(path, text)
            if kept is not None:
                self.kept[path] = with_old_macros(with_new_names(kept)) if path.suffix == ".sql" else kept
                if self.kept[path] != kept:
                    self.done.append(f"Updated the calls in {path} to macros that Footfall has renamed or changed.")

    def _own(self, path: PurePath, text: str) -> str:
        self.done.append(f"Kept {path}.")
        if path.name in self._core and path.parts[0] != "tests" and self._is_in_use(path):
            self.doubts.append(f"Footfall now has a table named {path.stem} too. Rename {path}, and each ref() to it.")
        return text

    def _note_override(self, what: str, core: Path, *as_it_is_now: object) -> None:
        advice = f" That has changed since, and other models may rely on it: compare yours with {core}."
        advice = "" if self._release.has(*as_it_is_now) else advice
        self.done.append(f"Kept your edited {what} in place of Footfall's.{advice}")

    def _model_or_test(self, path: PurePath, text: str) -> str | None:
        core = self._core.get(path.name)
        if not self._release.has("file", path.name):
            return self._own(path, text)
        if self._release.has(path.name, text.split()):
            if core or path.stem not in self._named:
                return None
            self.done.append(f"Kept {path}, which your files read and Footfall no longer has.")
        elif core:
            self.disabled.append(core)
            new, old_marks = core.read_text(encoding="utf-8"), self._release.lines.get(path.name)
            if old_marks and not self._release.has(core.name, new.split()) and (both := merged(old_marks, text, new)):
                self._merged.add(path.stem)
                self.done.append(f"Kept your edits of {path}, in its new version and in place of Footfall's.")
                return both
            self._note_override(str(path), core, core.name, new.split())
        else:
            self.doubts.append(f"Your edited {path} is kept, but Footfall no longer uses a file of that name.")
        return text

    def _blocks(self, path: PurePath, text: str) -> str | None:
        def sort(block: re.Match[str]) -> str:
            is_old = f"macro old_{block['name']}(" in with_old_macros(block["code"])
            name = f"old_{block['name']}" if is_old else RENAMED.get(block["name"], block["name"])
            what, is_core = f"{block['kind']} {block['name']} in {path}", name in self._core_blocks
            if self._release.has(block["code"].split()):
                if is_core or name not in self._named:
                    return ""
                self.done.append(f"Kept the {what}, which your files use and Footfall no longer has.")
            elif not self._release.has(block["kind"], block["name"]):
                self.done.append(f"Kept the {what}.")
                if is_core and block["kind"] != "docs":
                    self.doubts.append(f"Footfall now has one named like your {what}, and would call yours. Rename it.")
            elif _CALLS_THE_OLD_ENGINE.search(block["code"]) or name == "is_up_to_date":
                self.doubts.append(f"Took out your edited {what}, since Footfall now stores tables in another way.")
                return ""
            elif is_old and block["name"] in NEW_ARGUMENTS:
                self.done.append(f"Kept your edited {what} as {name}, which is called in place of Footfall's.")
                return forwarding_macro(block["name"]) + block[0]
            elif is_core:
                core, code = self._core_blocks[name]
                self._note_override(what, core, code.split())
            else:
                advice = f" Add your values to {seed}." if (seed := NOW_LISTS.get(block["name"])) else ""
                self.doubts.append(f"Your edited {what} is kept, but Footfall no longer uses it.{advice}")
            return block[0]

        kept = BLOCK.sub(sort, text)
        return kept if BLOCK.search(kept) else None

    def _seed(self, path: PurePath, text: str) -> str | None:
        core = self._core.get(path.name)
        if not (core and self._release.has("file", path.name) and (rows := rows_in(text))):
            return self._own(path, text)
        header, *listed = rows_of(core)
        keys = set(map(key_of, rows))
        if rows[0] != header or any(self._release.has(path.name, row) and key_of(row) not in keys for row in listed):
            self.disabled.append(core)
            self.done.append(f"Kept {path} whole in place of Footfall's list, since you did more than add rows to it.")
            return text
        if added := [row for row in rows[1:] if not self._release.has(path.name, row)]:
            self.done.append(f"Kept the rows that you added to {path} ({len(added)}).")
        return as_csv([header, *added])

    def _properties(self, path: PurePath, text: str) -> str | None:
        entries = list(entries_in(document := document_in(text)))
        kept = [(kind, entry) for kind, whole in entries if (entry := self._entry(path, kind, whole))]
        if entries and not kept:
            return None
        if kept == entries:
            self.done.append(f"Kept {path}.")
            return text
        self.done.append(f"Kept in {path} what is yours, about {', '.join(entry['name'] for _, entry in kept)}.")
        rest = {key: value for key, value in document.items() if key not in dict(entries)}
        lists = {kind: [entry for each, entry in kept if each == kind] for kind, _ in kept}
        return str(yaml.safe_dump(rest | lists, sort_keys=False, allow_unicode=True, width=120))

    def _entry(self, path: PurePath, kind: str, entry: dict[str, Any]) -> dict[str, Any] | None:
        name = entry["name"]
        models = {each.stem for each in self.kept if each.suffix != ".csv" and self._is_in_use(each)}
        changes = {
            key: changed if key in NESTED else value
            for key, value in entry.items()
            for parts in [value if key in NESTED and isinstance(value, list) else [value]]
            if (changed := [part for part in parts if not self._release.has(kind, name, key, part)])
        }
        if kind == "unit_tests":
            if changes and entry.get("model") not in models and f"{entry.get('model')}.sql" in self._core:
                self.done.append(f"Took the unit test {name} out of {path}: dbt runs it only in its model's project.")
                return None
            return entry if changes else None
        if not self._release.has(kind, name):
            return entry
        if kind == "models" and name in models and (changes or name not in self._merged):
            # The old contract suits the old SQL. What the model declares to Footfall is inherited from the new one.
            if "config" in entry.keys() - changes.keys() and f"{name}.sql" in self._core:
                return entry | {"config": {key: value for key, value in entry["config"].items() if key != "meta"}}
            return entry
        if kind == "seeds" and self._core.get(f"{name}.csv") in self.disabled and changes:
            return entry
        return {"name": name, **changes} if changes else None

    def _note_deleted(self, present: set[str]) -> None:
        for name, core in self._core.items():
            if name not in present and self._release.has("file", name):
                if core.parent.name == "tests":
                    self.disabled.append(core)
                    self.done.append(f"Disabled the test {core.stem}, which you had deleted.")
                else:
                    self.done.append(f"You had deleted {name}. Footfall's is used, unless you disable it.")
