"""Writes the `[sources.x]` block for a file, and lists what the file leaves open."""

import csv
import json
import re
import tempfile
import textwrap
from collections.abc import Collection, Iterable, Mapping
from dataclasses import dataclass, field
from pathlib import Path

import duckdb

from footfall.entities import ENTITIES, READY_FORMATS, TRACKERS, Entity, column_name
from footfall.errors import FootfallError, UsageError, did_you_mean
from footfall.ingest.inputs import RefusedFileError, expand, refusal_for
from footfall.ingest.suggesting.checks import check_amounts
from footfall.ingest.suggesting.guess import Guess
from footfall.ingest.suggesting.matching import best_guess
from footfall.ingest.suggesting.opening import open_file
from footfall.ingest.suggesting.sample import Sample
from footfall.ingest.suggesting.trial import keep_apart, try_out
from footfall.ingest.values.forms import define_readers
from footfall.settings.jobs import Processing
from footfall.storage import engine

_CONTROL = re.compile(r"[\x00-\x1f\x7f-\x9f]")


@dataclass
class Suggestion:
    name: str | None
    """None if there is no block, only comments."""
    lines: list[str]
    open_points: list[str] = field(default_factory=list)
    """What the user must settle before the block can be trusted."""


def suggest(
    path: Path,
    name: str | None = None,
    entity: str | None = None,
    sheet: str | None = None,
    entities: Mapping[str, Entity] = ENTITIES,
) -> Suggestion:
    if entity and entity not in entities:
        raise UsageError(f'"{entity}" is not an entity. {did_you_mean(entity, entities)}')
    if name and not re.fullmatch(r"\w[\w.-]*", name):
        raise UsageError(f'"{name}" cannot name a source. Use letters, digits, _ and -.')
    file = expand([path])[0][0]
    with tempfile.TemporaryDirectory(prefix="footfall-") as scratch, engine.connect(Processing(), Path(scratch)) as db:
        define_readers(db)
        try:
            opened = open_file(db, file, sheet, Path(scratch), entities.values(), may_be_ready=not entity)
            if isinstance(opened, str):
                return _ready(name or opened, opened, sheet)
            return _own(Sample(db, opened), name or _name_for(path, entities), entity, sheet, entities)
        except (RefusedFileError, duckdb.Error, csv.Error, UnicodeError) as error:
            raise FootfallError(f"{file} {refusal_for(error)}") from None


def _name_for(path: Path, entities: Collection[str]) -> str:
    """Without the date or number that tells one file from the next, and never a ready source's."""
    name = re.sub(r"^[\d_]+|[\d_]+$", "", column_name(path.absolute().name.partition(".")[0]))
    return f"my_{name or 'data'}" if not name or name in entities or name in READY_FORMATS else name


def _ready(name: str, format_: str, sheet: str | None) -> Suggestion:
    lines = [f"# The ready source {format_} reads this with no settings.", f"[sources.{_key(name)}]"]
    lines += _settings({"format": format_, "sheet": sheet}.items())
    if format_ in (*TRACKERS, "xconnect"):
        lines.append("# goals = []  # the names of the events that count as conversions")
    return Suggestion(name, lines)


def _own(
    sample: Sample, name: str, entity: str | None, sheet: str | None, entities: Mapping[str, Entity]
) -> Suggestion:
    if fault := sample.usual_fault():
        raise RefusedFileError(f"has rows that do not fit its header: a row {fault}.")
    if not sample.profiles:
        raise RefusedFileError("has no values below its first row.")
    guess = best_guess(sample, entity, entities)
    if not entity and ((len(guess.columns) < 2 and guess.lacking) or not guess.columns):
        reason = (
            f"No heading points to an entity: {', '.join(sample.raw.types)[:200]}. If these are values, give the file "
            "a row of headings, with commas or tabs between its cells. Otherwise add --entity."
        )
        return Suggestion(None, _comments([reason]), [reason])
    check_amounts(guess, sample)
    keep_apart(guess, sample)
    if not guess.lacking:
        try_out(guess, sample)
    guess.open_points[:0] = [f"No heading looks like {' or '.join(group)}. Fill it in." for group in guess.lacking]
    lines = [f"[sources.{_key(name)}]"]
    lines += _settings({"entity": guess.entity.name, "sheet": sheet, **guess.settings}.items())
    lines += [f"# {line}" for line in _settings(guess.choices)]
    lines += ["", f"[sources.{_key(name)}.columns]", *_column_lines(guess, sample)]
    unmatched = [column for group in guess.lacking for column in group[:2]]
    if guess.entity.is_own:
        unmatched = [column for column in guess.entity.declaration["columns"] if column not in guess.columns]
    lines += [f'# {_key(column)} = "?"' for column in unmatched]
    others = [_text(heading) for heading in sample.raw.types if heading not in guess.taken]
    kept = [f"Kept as text: {', '.join(others)}"] if others else []
    lines += _comments([*kept, *guess.notes, *(f"OPEN: {point}" for point in guess.open_points)])
    return Suggestion(name, lines, guess.open_points)


def _settings(values: Iterable[tuple[str, str | None]]) -> list[str]:
    return [f"{setting} = {_text(value)}" for setting, value in values if value]


def _column_lines(guess: Guess, sample: Sample) -> list[str]:
    """Each with one of its values, so that a wrong guess shows."""
    order = {column: position for position, column in enumerate(guess.entity.columns)}
    plain = {
        f"{_key(column)} = {_text(headings[0] if len(headings) == 1 else headings)}": headings
        for column, headings in sorted(guess.columns.items(), key=lambda each: order.get(each[0], len(order)))
        if column not in guess.computed
    }
    width = max(map(len, plain), default=0)
    examples = {line: " ".join(sample.profiles[each].example for each in headings) for line, headings in plain.items()}
    return [
        *(f"{line:{width}}  # {_text(example[:40])}" for line, example in examples.items()),
        *(f"{_key(column)} = {{ sql = {_sql_text(expression)} }}" for column, expression in guess.computed.items()),
    ]


def _comments(texts: Iterable[str]) -> list[str]:
    return [
        f"# {line}" for text in texts for line in textwrap.wrap(_CONTROL.sub(" ", text), 118, subsequent_indent="  ")
    ]


def _key(name: str) -> str:
    return name if re.fullmatch(r"[A-Za-z0-9_-]+", name) else _text(name)


def _text(value: str | list[str]) -> str:
    """JSON's strings are also TOML's, apart from a few control characters."""
    return _CONTROL.sub(lambda found: f"\\u{ord(found[0]):04x}", json.dumps(value, ensure_ascii=False))


def _sql_text(expression: str) -> str:
    """As a literal string where TOML allows one, since SQL is full of quotes."""
    if _CONTROL.search(expression) or "'''" in expression or expression.endswith("'"):
        return _text(expression)
    return f"'''{expression}'''" if "'" in expression else f"'{expression}'"
