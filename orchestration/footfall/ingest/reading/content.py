"""Tells what a file holds from its bytes, whatever it is called."""

import gzip
import re
import uuid
import zlib
from dataclasses import dataclass
from enum import Enum, auto
from pathlib import Path

from footfall.ingest.inputs import RefusedFileError
from footfall.ingest.limits import ENCODING_BYTES, max_unpacked_bytes

GZIP_MAGIC = b"\x1f\x8b"
_PARQUET_MAGIC = b"PAR1"
_WORKBOOK_MAGICS = (b"PK\x03\x04", b"\xd0\xcf\x11\xe0")
_BLOCK = 1 << 20
_HEAD_CHARACTERS = 1 << 18
_ENCODINGS = ("ascii", "utf-8", "utf-16", "utf-16-le", "utf-16-be", "cp1252")
# Any bytes decode as Windows-1252. But no Western word has four accented letters in a row, as words in other scripts
# then have, and Ã¼ is what becomes of UTF-8.
_MISREAD = re.compile(rb"[\xc0-\xff]{4}|[\xc2\xc3][\x80-\xbf]|\xe2\x80")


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
    encoding = "utf-8-sig" if encoding in ("ascii", "utf-8") else encoding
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
    with path.open("rb") as file:
        # One byte more tells the library that the file goes on.
        text = file.read(min(path.stat().st_size, ENCODING_BYTES + 1))
    # Most large files are plain ASCII, and the library would spend a tenth of their ingest on seeing that.
    if text.isascii() and b"\0" not in text:
        return "ascii"
    import chardet

    found = chardet.detect(text, max_bytes=ENCODING_BYTES, include_encodings=_ENCODINGS, compat_names=False)
    encoding = found["encoding"]
    if encoding == "cp1252" and (misread := _MISREAD.search(text)):
        line = text.count(b"\n", 0, misread.start()) + 1
        raise RefusedFileError(
            f"is not UTF-8, UTF-16 or Windows-1252 text throughout: see line {line}. Set `encoding` for its source."
        )
    # The library names none for text with control characters, which the reader then finds fault with, or not.
    return encoding or "utf-8"
