"""Works out what each file is to the ones before it: a new one, a copy, or a longer or changed version."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Literal

from footfall.ingest import deliveries, input_files
from footfall.ingest.input_files import LANDING, KnownFile, State
from footfall.ingest.inputs import InputFile, printable
from footfall.ledger.database import Transaction
from footfall.workspace import Workspace

OnChange = Literal["replace", "add"]


@dataclass(frozen=True)
class Options:
    force: bool = False
    on_change: OnChange | None = None


@dataclass(frozen=True)
class Reading:
    file: InputFile
    id: int
    """Of its delivery. A file that is read again or has grown keeps its id, and so its place in the order."""
    place: int
    """In the order of deliveries, for the rows that it did not have before."""
    known_as: KnownFile | None
    is_again: bool = False
    """Whether it takes the place of an earlier reading with this id."""
    outgrown: KnownFile | None = None
    follows: int | None = None
    """Another delivery that it is a version of. The rows that both have keep the place that they have there."""
    earlier: Sequence[int] = field(default=())
    """The other deliveries from its path, if it has changed since."""


def location_of(workspace: Workspace, path: Path) -> str:
    """One name for a place, by whatever folders it is reached. A landing file's holds in a copy of the workspace."""
    path = path.absolute()
    real = path.resolve() if path.is_dir() else path.parent.resolve() / path.name
    for inner, landing in ((real, workspace.landing.resolve()), (path, workspace.landing)):
        if inner.is_relative_to(landing):
            return printable(LANDING / inner.relative_to(landing))
    return printable(real)


class History:
    """What the ledger knows of some files' paths and contents."""

    def __init__(self, workspace: Workspace, tx: Transaction, source: str, inputs: Sequence[InputFile]) -> None:
        self._source, self._inputs = source, set(inputs)
        self._locations = {
            file.path: file.shown_as or location_of(workspace, file.path) for file in inputs if not file.is_request
        }
        self._at = input_files.at(tx, source, self._locations.values())
        self.deliveries = deliveries.with_digests(tx, source, (file.digest for file in inputs))
        self._next_id = deliveries.next_id(tx)
        self._outgrown = {
            file.path: last
            for file in inputs
            if (last := self.last_at(file)) and last.is_loaded and file.begins_with(last.size, last.digest)
        }
        self._copies = input_files.loaded_in(tx, (last.delivery_id for last in self._outgrown.values()))
        self._longer = {
            known.digest: known.delivery_id
            for known in input_files.with_digests(tx, source, (file.digest for file in inputs))
            if known.state == State.OUTGROWN
        }

    def covers(self, inputs: Iterable[InputFile]) -> bool:
        return self._inputs.issuperset(inputs)

    def last_at(self, file: InputFile) -> KnownFile | None:
        return next(reversed(self._at_path_of(file)), None)

    def to_read(self, inputs: Iterable[InputFile], options: Options) -> list[InputFile]:
        """One file for each content that is new, or is to be read again. Of copies, one that has changed."""
        firsts: dict[str, InputFile] = {}
        for file in inputs:
            has_changed = bool(self._others_at_path_of(file))
            if options.force or (has_changed and options.on_change == "replace") or file.digest not in self.deliveries:
                first = firsts.setdefault(file.digest, file)
                if has_changed and not self._others_at_path_of(first):
                    firsts[file.digest] = file
        return list(firsts.values())

    def has_gone_back(self, file: InputFile) -> bool:
        """Whether it is once more as it was before another version, which is loaded too."""
        loaded = [each.digest for each in self._at_path_of(file) if each.is_loaded]
        return file.digest in loaded[:-1]

    def readings(self, inputs: Iterable[InputFile]) -> list[Reading]:
        return [self._reading(file, place) for place, file in enumerate(inputs, start=self._next_id)]

    def copies(self, inputs: Iterable[InputFile]) -> list[KnownFile]:
        """What there is to note of files whose content is loaded: each as a copy, and what any has outgrown."""
        notes = []
        for file in inputs:
            known, last = self._known_as(file, self.deliveries[file.digest].id), self.last_at(file)
            if known and known != (last and replace(last, path=known.path)):
                notes.append(known)
            if file.path in self._outgrown:
                notes.append(replace(self._outgrown[file.path], state=State.OUTGROWN))
        return notes

    def _reading(self, file: InputFile, place: int) -> Reading:
        outgrown = self._outgrown.get(file.path)
        left_behind = outgrown and replace(outgrown, state=State.OUTGROWN)
        if same := self.deliveries.get(file.digest):
            others = self._others_at_path_of(file)
            return Reading(file, same.id, same.id, self._known_as(file, same.id), True, left_behind, earlier=others)
        if outgrown and sum(copy.delivery_id == outgrown.delivery_id for copy in self._copies) == 1:
            return Reading(
                file, outgrown.delivery_id, place, self._known_as(file, outgrown.delivery_id), True, left_behind
            )
        # A copy of the shorter file keeps that one's delivery in force.
        earlier = [] if outgrown else self._others_at_path_of(file)
        follows = outgrown.delivery_id if outgrown else earlier[-1] if earlier else self._longer.get(file.digest)
        return Reading(file, place, place, self._known_as(file, place), False, left_behind, follows, earlier)

    def _known_as(self, file: InputFile, delivery_id: int) -> KnownFile | None:
        if file.is_request:
            return None
        return KnownFile(self._source, self._locations[file.path], file.digest, file.name, file.size, delivery_id)

    def _at_path_of(self, file: InputFile) -> list[KnownFile]:
        return self._at.get(self._locations.get(file.path, ""), [])

    def _others_at_path_of(self, file: InputFile) -> list[int]:
        return [each.delivery_id for each in self._at_path_of(file) if each.is_loaded and each.digest != file.digest]
