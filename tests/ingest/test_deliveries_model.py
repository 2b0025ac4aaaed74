"""Any sequence of deliveries leaves the lines that a simple model of the rules does."""

import random
import shutil
from collections import Counter
from typing import NamedTuple

import pytest

from footfall.ingest.landing import ingest_landing
from footfall.workspace import Workspace
from helpers import Shop

HEADER = "order_id,line_id,ordered_at,revenue\n"
NAMES = ["a.csv", "b.csv", "c.csv"]


class Row(NamedTuple):
    order: str
    day: int
    revenue: int

    @property
    def text(self):
        return f"{self.order},{'1' if self.order else ''},2026-01-{self.day:02},{self.revenue}\n"


class Model:
    def __init__(self):
        self.loaded = []
        """Each file that is in force, as its name and its rows."""
        self.last = {}
        self.places = {}
        """For each content in force, the turn in which each of its rows first came."""
        self.outgrown = {}
        self.turn = 0

    def ingest(self, name, rows, replace):
        self.turn += 1
        last, earlier = self.last.get(name), [old for at, old in self.loaded if at == name and old != rows]
        has_grown = (name, last) in self.loaded and len(last) < len(rows) and rows[: len(last)] == last
        if rows not in self.places:
            before = last if has_grown else earlier[-1] if earlier else self.outgrown.get(rows)
            kept = list(zip(before, self.places[before], strict=True)) if before in self.places else []
            self.places[rows] = [self._take_place(kept, row) for row in rows]
            self.outgrown = {old: rows if has_grown and new == last else new for old, new in self.outgrown.items()}
        if has_grown:
            self.outgrown[last] = rows
            self.undo(name, last, unless=rows)
        elif replace:
            overlapping = [old for old in earlier if overlap(old, rows)]
            self.loaded = [(at, old) for at, old in self.loaded if old not in overlapping]
        self.loaded = [each for each in self.loaded if each != (name, rows)] + [(name, rows)]
        self.last[name] = rows
        self._forget_the_unloaded()

    def undo(self, name, rows, unless=None):
        self.loaded.remove((name, rows))
        self._forget_the_unloaded(unless)

    def lines(self):
        latest, anonymous = {}, Counter()
        for rows, places in self.places.items():
            turns = {}
            for line, (row, place) in enumerate(zip(rows, places, strict=True)):
                if row.order:
                    key = (row.order, row.revenue < 0)
                    turns[key] = max(place, turns.get(key, 0))
                    latest.setdefault(key, []).append((turns[key], list(self.places).index(rows), line, row))
            anonymous |= Counter(row for row in rows if not row.order)
        return sorted([*(max(versions)[-1] for versions in latest.values()), *anonymous.elements()])

    def _take_place(self, kept, row):
        found = next((pair for pair in kept if pair[0] == row), None)
        if found:
            kept.remove(found)
        return found[1] if found else self.turn

    def _forget_the_unloaded(self, unless=None):
        wanted = {unless, *(rows for _, rows in self.loaded)}
        self.places = {rows: places for rows, places in self.places.items() if rows in wanted}


def overlap(old, new):
    old_days, new_days = ([row.day for row in rows] for rows in (old, new))
    return max(min(old_days), min(new_days)) <= min(max(old_days), max(new_days))


def some_rows(chance):
    def row():
        order, revenue = chance.choice(["o1", "o1", "o2", ""]), chance.choice([10, 20, 30, -10])
        return Row(order, 9 if order and revenue < 0 else chance.randint(1, 3), revenue)

    return tuple(row() for _ in range(chance.randint(1, 3)))


@pytest.mark.parametrize("seed", range(4))
def test_any_sequence_of_ingest_force_undo_growth_and_copy_follows_the_rules(shop, seed):
    chance, model, steps = random.Random(seed), Model(), []
    for number in range(25):
        name = chance.choice(NAMES)
        path, rows = shop.root / "landing/order_items" / name, model.last.get(name)
        action = (
            chance.choice(["write", "grow", "grow", "copy", "again", "force", "undo", "restore"]) if rows else "write"
        )
        if action == "undo":
            is_loaded = (name, rows) in model.loaded
            shop("ingest", "order_items", path, "--undo", code=0 if is_loaded else 1)
            if is_loaded:
                model.undo(name, rows)
        elif action == "restore":
            restored = shop.enter_context(Shop(shop.root.with_name(f"restored {number}")))
            shutil.copytree(shop.root, restored.root, symlinks=True)
            shop, workspace = restored, Workspace(restored.root)
            assert not ingest_landing(workspace).refused
            workspace.close()
        else:
            changes = {"write": some_rows(chance), "grow": (rows or ()) + some_rows(chance)}
            rows = chance.choice(list(model.last.values())) if action == "copy" else changes.get(action, rows)
            replace = action == "write" and chance.random() < 0.5
            path.parent.mkdir(parents=True, exist_ok=True)
            path.write_text(HEADER + "".join(row.text for row in rows))
            shop("ingest", "order_items", path, "--replace" if replace else "--add", *["--force"] * (action == "force"))
            model.ingest(name, rows, replace)
            action += " --replace" * replace
        steps.append((action, name, rows))
        found = shop.collected("order_items", "coalesce(order_id, ''), day(ordered_at), revenue")
        assert sorted(found) == model.lines(), "\n".join(map(str, steps))
