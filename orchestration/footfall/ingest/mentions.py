"""Finds erased people's addresses and ids anywhere in a text, knowing only their hashes.

Hashing every substring would be too slow. So the list holds for each name a short hash of six of its bytes, its
anchor, and a name's full hash is tried only where a text has those.
"""

import hashlib
import re
from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass

import numpy as np
import pyarrow as pa
from numpy.typing import NDArray

from footfall.ingest.spellings import plain

SHORTEST_NAME = 6
_ANCHOR_BITS = 24
_BYTES_AT_ONCE = 1 << 16
_CONTEXT_BYTES = 256

# Scripts that put no spaces between words do not continue one.
_LETTER = r"[^\W\d_\u0e00-\u0eff\u2e80-\uffff]"
_ENDS_IN_A_WORD = rf"(?:{_LETTER}|\d)(?<!\\[bfnrt])"
_COUNTRY = r"(?:(?<=\.com|\.org|\.net|\.edu|\.gov)|(?<=\.co|\.ac))\.(?!gz|xz|js|md|db)[a-z]{2}(?![a-z\d])"
_LONGER_ADDRESS = re.compile(rf"{_ENDS_IN_A_WORD}\.?\Z"), re.compile(rf"{_LETTER}|{_COUNTRY}")
_LONGER_WORD = re.compile(rf"{_ENDS_IN_A_WORD}\Z"), re.compile(rf"{_LETTER}|\d")
_LONGER_HEX = re.compile(r"[\da-f]\Z"), re.compile(r"[\da-f]")
_LONGER_NUMBER = re.compile(r"\d\Z"), re.compile(r"\d")


@dataclass(frozen=True)
class Mention:
    """All in the plain spelling, as UTF-8."""

    row: int
    before: bytes
    name: bytes
    after: bytes
    with_orders: bool = False

    @property
    def is_whole(self) -> bool:
        """False for `jane@example.com` in `mary.jane@example.com`, and for `cust-1042` in `cust-10429`."""
        before, name, after = (part.decode(errors="ignore") for part in (self.before[-8:], self.name, self.after[:8]))
        has_left = has_right = True
        if "@" in name:
            left, right = _LONGER_ADDRESS
        elif not re.search(r"\d", name):
            left, right = _LONGER_WORD
        elif re.fullmatch(r"[\da-f]{,12}", name):
            left, right = _LONGER_HEX
        else:
            (left, right), has_left, has_right = _LONGER_NUMBER, name[0].isdigit(), name[-1].isdigit()
        return not (has_left and left.search(before)) and not (has_right and right.match(name + after, len(name)))

    @property
    def is_joined(self) -> bool:
        """Whether it can be part of a longer address or id."""
        return bool(re.search(rb"[^/?&=,;\"<>()]", self.before[-1:] + self.after[:1]))

    @property
    def is_a_word(self) -> bool:
        return self.name.decode().isalpha()


class Finder:
    def __init__(self, salt: str, entries: Iterable[tuple[str, bool]] = ()) -> None:
        """An entry is what `entry_for` gave, and whether that person's orders go too."""
        self._salt = salt.encode()
        # The shift drops the last two of the eight bytes that are read at once.
        odd = int.from_bytes(hashlib.sha256(self._salt).digest()[:6]) | 1
        self._factor = np.uint64(odd << 16)
        self._is_anchor = np.zeros(1 << _ANCHOR_BITS, bool)
        self._spans: dict[int, set[tuple[int, int]]] = defaultdict(set)
        self._with_orders: dict[str, bool] = defaultdict(bool)
        for entry, with_orders in entries:
            anchor, offset, length, digest = entry.split()
            self._is_anchor[int(anchor)] = True
            self._spans[int(anchor)].add((int(offset), int(length)))
            self._with_orders[digest] |= with_orders

    def entry_for(self, name: str) -> str | None:
        """An anchor can be guessed from its hash, so an address gives the bytes around its @, which tell little."""
        text = plain(pa.array([name]))[0].as_py().encode()
        if (last := len(text) - SHORTEST_NAME) < 0:
            return None
        offset = min(max(text.index(b"@") - 2, 0), last) if b"@" in text else last
        return f"{self._anchors(text, offset, 1)[0]} {offset} {len(text)} {self._digest(text)}"

    def find(self, texts: pa.Array) -> Iterator[Mention]:
        """Every place at which a listed name stands, whole or not."""
        if not len(texts := plain(texts)):
            return
        _, offsets, content = texts.buffers()
        bounds, data = np.frombuffer(offsets, np.int64, len(texts) + 1), content.to_pybytes()
        for start in range(0, int(bounds[-1]), _BYTES_AT_ONCE):
            anchors = self._anchors(data, start, min(_BYTES_AT_ONCE, int(bounds[-1]) - start))
            places = np.flatnonzero(self._is_anchor.take(anchors))
            for place, anchor in zip((places + start).tolist(), anchors[places].tolist(), strict=True):
                for offset, length in self._spans[anchor]:
                    first, end = place - offset, place - offset + length
                    if first >= 0 and (digest := self._digest(data[first:end])) in self._with_orders:
                        row = int(bounds.searchsorted(first, side="right")) - 1
                        if end <= bounds[row + 1]:
                            before = data[max(bounds[row], first - _CONTEXT_BYTES) : first]
                            after = data[end : min(bounds[row + 1], end + _CONTEXT_BYTES)]
                            yield Mention(row, before, data[first:end], after, self._with_orders[digest])

    def _anchors(self, data: bytes, start: int, count: int) -> NDArray[np.int64]:
        padded = data[start : start + count + 7] + bytes(7)
        overlapping: NDArray[np.uint64] = np.ndarray((count,), "<u8", padded, strides=(1,))
        return ((overlapping * self._factor) >> np.uint64(64 - _ANCHOR_BITS)).view(np.int64)

    def _digest(self, name: bytes) -> str:
        return hashlib.sha256(self._salt + name).hexdigest()


class LongerNames:
    """Other people's addresses and ids that have an erased one in them, as `mary_jane@` has `jane@`."""

    def __init__(self) -> None:
        self._names: set[bytes] = set()
        self._margins: dict[bytes, set[tuple[int, int]]] = defaultdict(set)

    def add(self, found_in_name: Mention) -> None:
        before, name, after = found_in_name.before, found_in_name.name, found_in_name.after
        if before or after:
            self._names.add(before + name + after)
            self._margins[name].add((len(before), len(after)))

    def explain(self, mention: Mention) -> bool:
        for left, right in self._margins.get(mention.name, ()):
            cut = max(len(mention.before) - left, 0)
            name = mention.before[cut:] + mention.name + mention.after[:right]
            around = mention.before[:cut][-1:] + mention.after[right:][:1]
            if name in self._names and not re.search(rb"[a-z\d]", around):
                return True
        return False
