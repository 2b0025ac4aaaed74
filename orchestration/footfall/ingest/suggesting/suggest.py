"""Writes the `[sources.x]` block for a file. What the file leaves open stays a comment for the user to choose."""

import json
import re
import tempfile
from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path

import duckdb

from footfall.entities import ENTITIES, READY_FORMATS, column_name, heading_key
from footfall.errors import FootfallError, UsageError, did_you_mean
from footfall.ingest.inputs import RefusedFileError, expand, refusal_for
from footfall.ingest.mapping import map_columns
from footfall.ingest.reading.raw import RawTable
from footfall.ingest.reading.reader import Framing, Reader
from footfall.ingest.ready import export_folder
from footfall.ingest.ready.formats import FORMATS
from footfall.ingest.suggesting.matching import Match, Profile, best_match, known_headings, profiles_of
from footfall.ingest.values.forms import decide_forms, define_readers
from footfall.ingest.values.typed import no_id_list
from footfall.settings.jobs import Processing
from footfall.settings.sources import Source
from footfall.storage import engine
from footfall.storage.engine import Connection

_FILE = 1


@dataclass
class Suggestion:
    name: str
    lines: list[str]
    open_points: list[str] = field(default_factory=list)
    """What the user must settle before the block works."""


def suggest(path: Path, name: str | None = None, entity: str | None = None, sheet: str | None = None) -> Suggestion:
    if entity and entity not in ENTITIES:
        raise UsageError(f'"{entity}" is not an entity. {did_you_mean(entity, ENTITIES)}')
    if name and not re.fullmatch(r"\w[\w.-]*", name):
        raise UsageError(f'"{name}" cannot name a source. Use letters, digits, _ and -.')
    file = expand([path])[0][0]
    with tempfile.TemporaryDirectory(prefix="footfall-") as scratch, engine.connect(Processing(), Path(scratch)) as db:
        define_readers(db)
        try:
            raw = _read(db, file, sheet, Path(scratch))
            fitting = [format_ for format_, ready in FORMATS.items() if not ready.lacks(raw.types)]
            if fitting and not entity:
                return _ready(name or fitting[0], fitting[0])
            return _own(db, raw, name or _name_for(path), entity, sheet)
        except (RefusedFileError, duckdb.Error) as error:
            raise FootfallError(f"{file} {refusal_for(error)}") from None


def _read(db: Connection, file: Path, sheet: str | None, scratch: Path) -> RawTable:
    wanted = known_headings() | {heading_key(name) for ready in FORMATS.values() for name in ready.needs.split()}
    wanted |= set(map(heading_key, FORMATS["snowplow"].fields))
    framing = Framing(
        tuple(key for ready in FORMATS.values() for key in ready.framing.envelopes),
        FORMATS["snowplow"].framing.unwritten_header,
    )
    tables, refusals = Reader(db, Source(entity="events", sheet=sheet), wanted, scratch, framing).read({_FILE: file})
    if refusals or not tables:
        raise RefusedFileError(refusals.get(_FILE, "holds no records."))
    return tables[0]


def _name_for(path: Path) -> str:
    """Without the date or number that tells one file from the next, and never a ready source's."""
    name = re.sub(r"^[\d_]+|[\d_]+$", "", column_name(path.absolute().name.partition(".")[0]))
    return f"my_{name or 'data'}" if not name or name in ENTITIES or name in READY_FORMATS else name


def _ready(name: str, format_: str) -> Suggestion:
    lines = [f"# The ready source {format_} reads this with no settings.", f"[sources.{_key(name)}]"]
    lines.append(f"format = {_text(format_)}")
    if "events" in READY_FORMATS[format_] and format_ != export_folder.FORMAT:
        lines.append("# goals = []  # the names of the events that count as conversions")
    return Suggestion(name, lines)


def _own(db: Connection, raw: RawTable, name: str, entity: str | None, sheet: str | None) -> Suggestion:
    profiles = profiles_of(db, raw)
    match = best_match(profiles, entity)
    if not match.columns and not entity:
        raise RefusedFileError(f"has no heading that points to an entity: {', '.join(raw.types)[:200]}. Add --entity.")
    found = Suggestion(name, [f"[sources.{_key(name)}]", f"entity = {_text(match.entity.name)}"])
    found.lines += [f"sheet = {_text(sheet)}"] if sheet else []
    if not match.lacking:
        _add_forms(db, raw, match, found)
    found.lines += ["", f"[sources.{_key(name)}.columns]", *_column_lines(match, profiles)]
    for group in match.lacking:
        found.lines += [f'# {column} = "?"' for column in group[:2]]
        found.open_points.append(f"No heading looks like {' or '.join(group)}. Fill it in.")
    used = {heading for headings in match.columns.values() for heading in headings}
    if others := [heading for heading in raw.types if heading not in used]:
        found.lines.append(f"# Kept as text: {', '.join(map(_text, others))}")
    return found


def _column_lines(match: Match, profiles: Mapping[str, Profile]) -> list[str]:
    """Each with one of its values, so that a wrong guess shows."""
    mapped = {
        f"{column} = {_text(headings[0] if len(headings) == 1 else headings)}": headings
        for column, headings in match.columns.items()
    }
    width = max(map(len, mapped), default=0)
    examples = {line: " ".join(profiles[each].example or "" for each in headings) for line, headings in mapped.items()}
    return [f"{line:{width}}  # {_text(example[:40])}" if example else line for line, example in examples.items()]


def _add_forms(db: Connection, raw: RawTable, match: Match, found: Suggestion) -> None:
    """Pins how this file writes dates and numbers, since the next one may be too short to tell."""
    source = Source(entity=match.entity.name, columns={**match.columns})
    cells = map_columns(db, raw, source)
    for setting, other, choices in (
        ("date_format", {"decimal": "."}, ("%d/%m/%Y", "%m/%d/%Y")),
        ("decimal", {"date_format": "%Y"}, (".", ",")),
    ):
        # With the other form given, only this one can be in doubt.
        decisions = decide_forms(db, raw, cells, source.model_copy(update=other), no_id_list(source))
        if reason := decisions.refusals.get(_FILE):
            is_a_choice = setting in reason
            found.lines += [f"# {setting} = {_text(choice)}" for choice in choices if is_a_choice]
            found.open_points += [f"Its {reason}"] if is_a_choice or setting == "decimal" else []
        elif setting in decisions.shown[_FILE]:
            found.lines.append(f"{setting} = {_text(decisions.shown[_FILE][setting])}")


def _key(name: str) -> str:
    return name if re.fullmatch(r"[A-Za-z0-9_-]+", name) else _text(name)


def _text(value: str | list[str]) -> str:
    """JSON's strings are also TOML's, apart from a few control characters."""
    return re.sub(r"[\x7f-\x9f]", lambda found: f"\\u{ord(found[0]):04x}", json.dumps(value, ensure_ascii=False))
