"""Finds input files and recognises them by content."""

import hashlib
import os
import re
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass
from pathlib import Path

from footfall.errors import FootfallError, summary_of

_DATA_SUFFIXES = {"", ".csv", ".tsv", ".tab", ".txt", ".json", ".jsonl", ".ndjson", ".parquet", ".pq", ".gz"}
_DATA_SUFFIXES |= {".xlsx", ".xlsm", ".xlsb", ".xls", ".ods"}
_UNFINISHED_SUFFIXES = {".tmp", ".temp", ".part", ".partial", ".filepart", ".crdownload", ".download", ".swp"}
_MARKERS = {"_SUCCESS", "_MANIFEST.json", "_metadata", "_common_metadata", "Thumbs.db", "desktop.ini"}
_LOG_NAME = re.compile(r"[._-]log($|[._-])", re.IGNORECASE)
_HASH_BLOCK = 1 << 20


class RefusedFileError(FootfallError):
    """Nothing is loaded from this file. The message follows the file's name."""


def refusal_for(error: Exception) -> str:
    return str(error) if isinstance(error, RefusedFileError) else f"cannot be read: {summary_of(error, lines=1)}"


class RefusedFilesError(FootfallError):
    """Some files of a batch are refused, each by its delivery's id. The others are to be read again without them."""

    def __init__(self, reasons: Mapping[int, str]) -> None:
        super().__init__(*reasons.values())
        self.reasons = reasons


@dataclass(frozen=True)
class InputFile:
    path: Path
    stamp: str
    digest: str
    size: int
    shown_as: str | None = None
    is_request: bool = False
    """The body of an HTTP request lies nowhere, so nothing can be a later version of it."""

    @classmethod
    def inspect(cls, path: Path, shown_as: str | None = None) -> "InputFile":
        try:
            status = path.stat()
            return cls(path, stamp_of(status), digest_of(path, status.st_size), status.st_size, shown_as)
        except OSError as error:
            raise RefusedFileError(f"cannot be read: {error.strerror}.") from None

    @property
    def name(self) -> str:
        return self.shown_as or printable(self.path)

    def begins_with(self, size: int | None, digest: str) -> bool:
        """Whether it is what a shorter file has grown to."""
        return size is not None and size < self.size and digest_of(self.path, size) == digest

    def has_changed(self) -> bool:
        return not self.path.exists() or stamp_of(self.path.stat()) != self.stamp


def printable(path: Path) -> str:
    """A file's name need not be valid text."""
    return str(path).encode(errors="backslashreplace").decode()


def stamp_of(status: os.stat_result) -> str:
    """The change time cannot be set by hand, so a rewrite that keeps size and date still shows."""
    return f"{status.st_size}:{status.st_mtime_ns}:{status.st_ctime_ns}"


def digest_of(path: Path, first_bytes: int | None = None) -> str:
    digest = hashlib.sha256()
    with path.open("rb") as file:
        left = path.stat().st_size if first_bytes is None else first_bytes
        while block := file.read(min(left, _HASH_BLOCK)):
            digest.update(block)
            left -= len(block)
    return digest.hexdigest()


def files_under(folder: Path) -> Iterator[Path]:
    """Every file in path order, apart from hidden ones, markers, and those named as unfinished."""
    for entry in sorted(os.scandir(folder), key=lambda entry: entry.name):
        path = Path(entry.path)
        if entry.name.startswith((".", "~$", "_temporary", "__MACOSX")) or entry.name in _MARKERS:
            continue
        if entry.is_dir():
            yield from files_under(path)
        elif entry.is_file() and path.suffix.lower() not in _UNFINISHED_SUFFIXES:
            yield path


def is_data(path: Path, format_: str = "") -> bool:
    """`format_` is that of the source, if it is a ready one."""
    if format_ == "access_log" and _LOG_NAME.search(path.name):
        return "error" not in path.name.lower()
    return path.suffix.lower() in _DATA_SUFFIXES and path.stem.lower() not in ("readme", "license")


def expand(paths: Iterable[Path], format_: str = "") -> tuple[list[Path], list[Path]]:
    """The files to read, in path order, and those in the folders that do not look like data."""
    chosen: set[Path] = set()
    passed_over: list[Path] = []
    for path in paths:
        if path.is_dir():
            found = list(files_under(path))
            data = {file for file in found if is_data(file, format_)}
            if not data:
                raise FootfallError(f"{path} holds no CSV, JSON, Parquet or Excel file.")
            chosen.update(file.absolute() for file in data)
            passed_over += [file for file in found if file not in data]
        elif path.is_file():
            chosen.add(path.absolute())
        else:
            raise FootfallError(f"{path} is not a file or folder.")
    return sorted(chosen), passed_over
