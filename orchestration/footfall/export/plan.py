"""Decides which days an export rebuilds, and which it carries over from an earlier one."""

import hashlib
from collections.abc import Collection, Iterable, Mapping
from dataclasses import dataclass
from datetime import date
from itertools import islice

from footfall import days
from footfall.lake.manifest import SCHEMA_VERSION, ExportedFile
from footfall.lake.place import Place

ALWAYS_REBUILT_DAYS = 3
_EXPORTS_SEARCHED = 10


@dataclass(frozen=True)
class Plan:
    rebuilt: list[date]
    carried: dict[date, tuple[Place, date, list[ExportedFile]]]
    """For each day, the export that has it and its files there."""


def signatures_of(
    export_date: date, built_in: Mapping[date, object], unsettled: Iterable[date], shape: str
) -> dict[date, str]:
    """A day's files rest on its own build and, since sessions cross midnight, on that of the day before."""
    in_doubt = {day + days.ONE_DAY * step for day in unsettled for step in (0, 1)}
    return {
        day: hashlib.sha256(
            repr((SCHEMA_VERSION, shape, built, built_in.get(day - days.ONE_DAY))).encode()
        ).hexdigest()[:16]
        for day, built in built_in.items()
        # Yesterday's sessions may yet go on.
        if day not in in_doubt and day + days.ONE_DAY < export_date
    }


def plan_days(
    export_date: date,
    with_data: Iterable[date],
    signatures: dict[date, str],
    destination: Place | None,
    lineage: Collection[str],
) -> Plan:
    needed = {day for day in with_data if day < export_date}
    wanted = {day for day in needed & signatures.keys() if (export_date - day).days > ALWAYS_REBUILT_DAYS}
    carried: dict[date, tuple[Place, date, list[ExportedFile]]] = {}
    if destination is None:
        return Plan(sorted(needed), carried)
    for earlier in islice(destination.manifests(), _EXPORTS_SEARCHED):
        if not wanted:
            break
        if not earlier.is_ancestor_of(lineage):
            continue
        files_by_day: dict[date | None, list[ExportedFile]] = {}
        for file in earlier.files:
            files_by_day.setdefault(file.day, []).append(file)
        sizes = destination.list(str(earlier.export_date))
        for day in sorted(wanted):
            files = files_by_day.get(day, [])
            is_intact = all(sizes.get(f"{earlier.export_date}/{file.path}") == file.bytes for file in files)
            if earlier.day_signatures.get(day) == signatures[day] and is_intact:
                carried[day] = (destination, earlier.export_date, files)
                wanted.remove(day)
    return Plan(sorted(needed - carried.keys()), carried)
