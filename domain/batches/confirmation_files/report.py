"""What became of a file's confirmations, or what would."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field, replace

from domain.basics.errors import Fault
from domain.batches.confirming.inputs import CONFIRMATIONS, Confirmation
from domain.batches.preview.findings import Preview
from domain.exchange.imports.entries import Entry
from domain.exchange.imports.errors import Note, Problem


@dataclass(frozen=True, slots=True)
class Finding:
    """A confirmation that is not converted now, and why."""

    number: str | None
    reference: str | None
    rows: Sequence[int]
    problems: Sequence[Problem]

    @classmethod
    def of(cls, entry: Entry[Confirmation], problems: Sequence[Problem]) -> "Finding":
        return cls(entry.name, entry.head.get("reference"), entry.rows, problems)


@dataclass(slots=True)
class FileReport:
    total: int
    layout: str | None
    ignored_columns: Sequence[str]
    notes: Sequence[Note]
    accepted: int = 0
    ignored: int = 0
    repeats: list[Finding] = field(default_factory=list)
    rejections: list[Finding] = field(default_factory=list)
    # Of a submission.
    batch_ids: Sequence[int] = ()
    replayed: bool = False
    # Of a check.
    preview: Preview | None = None
    failures: list[Finding] = field(default_factory=list)  # accepted, but would fail when they run

    @property
    def rejected(self) -> int:
        return self.total - self.accepted - self.ignored

    @property
    def is_refused(self) -> bool:
        return 0 < self.total == self.rejected


def findings(faults: Iterable[Fault], sent: Sequence[Entry[Confirmation]]) -> list[Finding]:
    """One for each confirmation that the faults are about, with the first of them."""
    found: dict[int, Finding] = {}
    for fault in faults:
        position, *within = fault.path[fault.path.index(CONFIRMATIONS) + 1 :]
        entry = sent[int(position)]
        found.setdefault(entry.rows[0], Finding.of(entry, [entry.locate(replace(fault, path=tuple(within)))]))
    return [finding for _, finding in sorted(found.items())]
