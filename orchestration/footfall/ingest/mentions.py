"""Finds erased people's addresses and ids anywhere in a text, knowing only their hashes.

SHA-256 of every substring would be too slow. So the list also holds each name's length and its anchor: a short hash of
the whole name that is quick to work out at every place in a text. SHA-256 is tried only where that fits.
"""

import hashlib
import re
from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import lru_cache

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
        self._base = int.from_bytes(hashlib.sha256(self._salt).digest()[:8]) | 1
        self._is_anchor = np.zeros(1 << _ANCHOR_BITS, bool)
        self._with_orders: dict[str, bool] = defaultdict(bool)
        shapes = set()
        for entry, with_orders in entries:
            anchor, at_sign, length, digest = entry.split()
            self._is_anchor[int(anchor)] = True
            self._with_orders[digest] |= with_orders
            shapes.add((int(at_sign), int(length)))
        self._id_lengths = sorted(length for at_sign, length in shapes if at_sign < 0)
        self._address_shapes = np.array([shape for shape in shapes if shape[0] >= 0], np.int64).reshape(-1, 2).T
        self._longest = max((length for _, length in shapes), default=0)

    def entry_for(self, name: str) -> str | None:
        text = plain(pa.array([name]))[0].as_py().encode()
        if len(text) < SHORTEST_NAME:
            return None
        anchor = _Substrings(text, self._base).anchors(slice(1), slice(len(text), None))[0]
        return f"{anchor} {text.find(b'@')} {len(text)} {self._digest(text)}"

    def find(self, texts: pa.Array) -> Iterator[Mention]:
        """Every place at which a listed name occurs, whole or not."""
        if not len(texts := plain(texts)):
            return
        _, offsets, content = texts.buffers()
        bounds, data = np.frombuffer(offsets, np.int64, len(texts) + 1), content.to_pybytes()
        for start in range(0, int(bounds[-1]), _BYTES_AT_ONCE):
            for place, length in sorted(self._candidates(data[start : start + _BYTES_AT_ONCE + self._longest])):
                first, end = start + place, start + place + length
                if end <= bounds[-1] and (digest := self._digest(data[first:end])) in self._with_orders:
                    row = int(bounds.searchsorted(first, side="right")) - 1
                    if end <= bounds[row + 1]:
                        before = data[max(bounds[row], first - _CONTEXT_BYTES) : first]
                        after = data[end : min(bounds[row + 1], end + _CONTEXT_BYTES)]
                        yield Mention(row, before, data[first:end], after, self._with_orders[digest])

    def _candidates(self, data: bytes) -> Iterator[tuple[int, int]]:
        """The place and length of each substring with a listed anchor. Addresses are tried only around an @."""
        substrings = _Substrings(data.ljust(_BYTES_AT_ONCE + self._longest, b"\0"), self._base)
        count = min(len(data), _BYTES_AT_ONCE)
        for length in self._id_lengths:
            is_found = self._is_anchor.take(substrings.anchors(slice(count), slice(length, count + length)))
            yield from ((place, length) for place in np.flatnonzero(is_found).tolist())
        at_signs, lengths = self._address_shapes
        firsts = np.flatnonzero(np.frombuffer(data, np.uint8) == ord("@"))[:, None] - at_signs
        is_inside = (firsts >= 0) & (firsts < count)
        firsts, ends = firsts[is_inside], (firsts + lengths)[is_inside]
        is_found = self._is_anchor.take(substrings.anchors(firsts, ends))
        yield from zip(firsts[is_found].tolist(), (ends - firsts)[is_found].tolist(), strict=True)

    def _digest(self, name: bytes) -> str:
        return hashlib.sha256(self._salt + name).hexdigest()


class _Substrings:
    """Hashes any substring in one step, as a difference of running sums (Rabin and Karp's polynomial hash)."""

    def __init__(self, data: bytes, base: int) -> None:
        self._sums = np.cumsum(np.frombuffer(b"\0" + data, np.uint8) * _powers(base, len(data) + 1))
        self._inverses = _powers(pow(base, -1, 1 << 64), len(data) + 1)

    def anchors(self, firsts: slice | NDArray[np.int64], ends: slice | NDArray[np.int64]) -> NDArray[np.int64]:
        hashes = self._sums[ends] - self._sums[firsts]
        hashes *= self._inverses[firsts]
        hashes >>= np.uint64(64 - _ANCHOR_BITS)
        return hashes.view(np.int64)


@lru_cache(maxsize=8)
def _powers(base: int, count: int) -> NDArray[np.uint64]:
    return np.cumprod(np.full(count, base, np.uint64), dtype=np.uint64)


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
