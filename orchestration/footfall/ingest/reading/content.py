"""Tells what a file holds from its bytes, whatever it is called."""

import gzip
import re
import uuid
import zlib
from dataclasses import dataclass
from enum import Enum, auto
from pathlib import Path

import charset_normalizer

from footfall.ingest.inputs import RefusedFileError
from footfall.ingest.limits import max_unpacked_bytes

GZIP_MAGIC = b"\x1f\x8b"
_PARQUET_MAGIC = b"PAR1"
_WORKBOOK_MAGICS = (b"PK\x03\x04", b"\xd0\xcf\x11\xe0")
_BLOCK = 1 << 20
_HEAD_CHARACTERS = 1 << 18
_ENCODINGS = ["utf_8", "utf_16", "cp1252"]
_NOT_ASCII = re.compile(rb"[\x80-\xff]")


class Format(Enum):
    PARQUET = auto()
    WORKBOOK = auto()
    JSON = auto()
    DELIMITED = auto()


@dataclass(frozen=True)
class Content:
    path: Path
    """Where the bytes lie uncompressed."""
    format: Format
    encoding: str = "utf-8-sig"
    head: str = ""


def examine(path: Path, scratch: Path, encoding: str | None) -> Content:
    suffixes = {suffix.lower() for suffix in path.suffixes}
    if _magic(path).startswith(GZIP_MAGIC):
        path = _gunzip(path, scratch / uuid.uuid4().hex)
    magic = _magic(path)
    if magic == _PARQUET_MAGIC:
        return Content(path, Format.PARQUET)
    if magic in _WORKBOOK_MAGICS:
        return Content(path, Format.WORKBOOK)
    encoding = encoding or _encoding_of(path)
    encoding = "utf-8-sig" if encoding in ("utf_8", "utf-8") else encoding
    with path.open(encoding=encoding, newline="") as file:
        head = file.read(_HEAD_CHARACTERS)
    if not head.strip():
        raise RefusedFileError("is empty.")
    if "\0" in head:
        line = head.count("\n", 0, head.index("\0")) + 1
        raise RefusedFileError(
            f"is not CSV, JSON, Parquet or Excel: line {line} has a NUL byte. "
            "If it is text, remove that or set `encoding` for its source."
        )
    opens_as_json = re.match(r'\s*(\{\s*["}]|\[\s*[{\]])' if suffixes & {".csv", ".tsv"} else r"\s*[{\[]", head)
    # With something above its JSON, such a file must get an error about JSON and not about headings.
    is_spoilt_json = ".json" in suffixes and re.search(r"^\s*[{\[]", head, re.MULTILINE)
    is_json = opens_as_json or is_spoilt_json or suffixes & {".jsonl", ".ndjson"}
    return Content(path, Format.JSON if is_json else Format.DELIMITED, encoding, head)


def is_binary(path: Path) -> bool:
    return _magic(path).startswith((GZIP_MAGIC, _PARQUET_MAGIC, *_WORKBOOK_MAGICS))


def _magic(path: Path) -> bytes:
    with path.open("rb") as file:
        return file.read(4)


def _gunzip(path: Path, destination: Path) -> Path:
    limit = max_unpacked_bytes(path.stat().st_size)
    try:
        with gzip.open(path) as packed, destination.open("wb") as plain:
            while block := packed.read(_BLOCK):
                plain.write(block)
                if plain.tell() > limit:
                    raise RefusedFileError(f"unpacks to more than its limit of {limit >> 20:,} MB. Unpack it yourself.")
    except (EOFError, gzip.BadGzipFile, zlib.error) as error:
        raise RefusedFileError(f"is a truncated or damaged gzip file ({error}). Deliver it again.") from None
    return destination


def _encoding_of(path: Path) -> str:
    """Only bytes beyond ASCII tell encodings apart, so the sample starts at the first of them."""
    with path.open("rb") as file:
        while block := file.read(_BLOCK):
            if not block.isascii() and (first := _NOT_ASCII.search(block)):
                sample = (block + file.readline(_BLOCK))[first.start() :]
                break
        else:
            return "utf_8"
    sample = sample[:4096] if sample.startswith((b"\xff\xfe", b"\xfe\xff")) else sample
    matches = charset_normalizer.from_bytes(sample, cp_isolation=_ENCODINGS, threshold=1e3, preemptive_behaviour=False)
    fitting = {name for match in matches for name in match.could_be_from_charset}
    if not fitting:
        raise RefusedFileError("is not UTF-8, UTF-16 or Windows-1252 text. Set `encoding` for its source.")
    return min(fitting, key=_ENCODINGS.index)
