"""What came of an ingest."""

from dataclasses import dataclass, field
from decimal import Decimal
from pathlib import Path

from footfall.ingest.deliveries import Delivery

Amounts = dict[tuple[str, str | None], Decimal]
"""By what they are called, and their currency."""


@dataclass
class IngestReport:
    delivered: list[Delivery] = field(default_factory=list)
    repeated: list[Delivery] = field(default_factory=list)
    """For each file whose content was already in, the delivery that brought it."""
    refused: dict[Path, str] = field(default_factory=dict)
    passed_over: list[Path] = field(default_factory=list)
    unfinished: list[Path] = field(default_factory=list)
    """Landing files that are still being written."""
    notes: list[str] = field(default_factory=list)
    """What else the user should know, in whole sentences."""
    placeholders: int = 0
    replaced_amounts: Amounts = field(default_factory=dict)
    """By how much the rows that replaced others changed the totals."""

    @property
    def loaded(self) -> int:
        return sum(delivery.loaded for delivery in self.delivered)

    @property
    def counts(self) -> dict[str, int]:
        """Every data row is in one of these. A file that was read before brings nothing new."""
        new, repeated = self.delivered, self.repeated
        return {
            "loaded": self.loaded,
            "replaced": sum(each.replaced for each in new),
            "already_known": sum(each.known for each in new) + sum(e.rows - e.rejected - e.erased for e in repeated),
            "superseded": sum(each.superseded for each in new),
            "erased": sum(each.erased for each in (*new, *repeated)),
            "rejected": sum(each.rejected for each in (*new, *repeated)),
        }

    @property
    def rejected(self) -> int:
        return self.counts["rejected"]

    def describe_counts(self) -> str:
        """Such as "3 loaded, 1 replaced (revenue -20.00), 0 already known, 0 rejected"."""
        parts = {
            name: f"{rows:,} {name.replace('_', ' ')}"
            for name, rows in self.counts.items()
            if rows or name in ("loaded", "already_known", "rejected")
        }
        changes = [
            f"{name} {total:+,.2f} {code or ''}".strip() for (name, code), total in self.replaced_amounts.items()
        ]
        if changes and "replaced" in parts:
            parts["replaced"] += f" ({', '.join(sorted(changes))})"
        return ", ".join(parts.values())

    def absorb(self, other: "IngestReport") -> None:
        self.delivered += other.delivered
        self.repeated += other.repeated
        self.refused |= other.refused
        self.passed_over += other.passed_over
        self.notes += other.notes
        self.unfinished += other.unfinished
        self.placeholders += other.placeholders
        for key, total in other.replaced_amounts.items():
            self.replaced_amounts[key] = self.replaced_amounts.get(key, 0) + total
