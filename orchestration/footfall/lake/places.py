"""Opens the place that a user has named."""

from datetime import date
from pathlib import Path

from footfall.errors import UsageError
from footfall.lake.folder import Folder
from footfall.lake.place import DATED, Place


def open_place(location: str, base: Path = Path()) -> Place:
    """An `s3://` URL, or a folder, which may be relative to `base`."""
    scheme, is_url, rest = location.partition("://")
    if not is_url:
        return Folder((base / Path(location).expanduser()).resolve())
    if scheme.lower() not in ("s3", "s3a") or not rest.strip("/"):
        raise UsageError(f"{location} is neither a folder nor an address such as s3://bucket/prefix.")
    from footfall.lake.bucket import Bucket

    name, _, prefix = rest.partition("/")
    return Bucket(name, prefix.strip("/"))


def split_date(location: str) -> tuple[str, date | None]:
    """The place and the date, where a location names one dated folder."""
    parent, slash, last = location.rstrip("/").rpartition("/")
    if not DATED.fullmatch(last):
        return location, None
    try:
        return parent or slash or ".", date.fromisoformat(last)
    except ValueError:
        raise UsageError(f"{last} is not a date.") from None
