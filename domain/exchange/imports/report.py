"""What an import did, or would have done."""

import secrets
from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field
from decimal import Decimal
from operator import attrgetter

from db.model.access import Place
from db.model.documents import Document
from domain.basics.limits import LISTED_FAULTS
from domain.exchange.imports.errors import Note, Problem
from domain.exchange.imports.options import Mode

_NAMED_IN_MESSAGE = 5


@dataclass(frozen=True, slots=True)
class Move:
    """What a field had, and has: any of an account, or one that says whose or where a document is."""

    before: str
    after: str


@dataclass(frozen=True, slots=True)
class Change:
    """How a stored document or account differs from the file's."""

    document: str
    fields: list[str]
    before: str | None  # its total, which an account lacks
    after: str | None
    currency: str | None
    moves: dict[str, Move] = field(default_factory=dict)  # by field


@dataclass(frozen=True, slots=True)
class SavedReturn:
    """One that the import has made of a shop's refund or cancellation."""

    row: int | None
    column: None
    document: str | None  # its order
    message: str
    number: str
    amount: str
    currency: str
    status: str


@dataclass(frozen=True, slots=True)
class Advice:
    """A way past problems that no correction of the file would solve."""

    message: str
    unmap: str  # the field that is to have no column


@dataclass(slots=True)
class Report:
    """The counts are of documents, of stock levels or of accounts."""

    total: int
    ignored_columns: Sequence[str]
    layout: str | None
    mode: Mode
    created: int = 0
    changed: int = 0
    skipped: int = 0
    stock_corrections: int = 0
    left_out: int = 0  # faulty, but not to be billed anyway
    returns: int = 0  # among the sound ones
    refund_count: int = 0  # the returns that it has made
    refunds: list[SavedReturn] = field(default_factory=list)
    import_id: str = field(default_factory=lambda: secrets.token_hex(8))  # marks the returns of both sorts
    has_marked: bool = False
    held: int = 0  # a shop's doubtful orders, and the stored versions of skipped ones
    hold_count: int = 0  # the former
    holds: list[Note] = field(default_factory=list)
    invoiced_elsewhere: int = 0  # wholly, among the sound ones
    totals: defaultdict[str, Decimal] = field(
        default_factory=lambda: defaultdict(Decimal)
    )  # of the confirmed
    unconfirmed: Counter[str] = field(default_factory=Counter)  # by status
    places: Counter[Place] = field(default_factory=Counter)  # how many of the sound ones each has
    new_places: list[Place] = field(default_factory=list)
    changes: list[Change] = field(default_factory=list)
    note_count: int = 0
    notes: list[Note] = field(default_factory=list)
    problem_count: int = 0
    advice: Advice | None = None
    ignored_count: int = 0
    ignored: list[Problem] = field(default_factory=list)  # sound entries that were not followed in full
    _first_problems: list[Problem] = field(default_factory=list)
    _further_problems: list[Problem] = field(default_factory=list)

    @property
    def unchanged(self) -> int:
        if self.is_refused and not self.mode.dry_run:
            return 0
        return (
            self.total - self.created - self.changed - self.skipped - self.stock_corrections - self.left_out
        )

    @property
    def is_refused(self) -> bool:
        return self.has_problems or self.has_unwanted_places

    @property
    def is_taken_back(self) -> bool:
        return self.is_refused or self.mode.dry_run

    @property
    def has_problems(self) -> bool:
        return bool(self.skipped) and not self.mode.skip_invalid

    @property
    def has_unwanted_places(self) -> bool:
        return bool(self.new_places) and self.mode.known_places_only

    def skip(self, problems: Sequence[Problem]) -> None:
        """Notes one entry that has problems."""
        self.skipped += 1
        self.problem_count += len(problems)
        if self.skipped <= LISTED_FAULTS:
            self._first_problems.append(problems[0])
        self._further_problems += problems[1 : 1 + LISTED_FAULTS - len(self._further_problems)]

    def ignore(self, notices: Sequence[Problem]) -> None:
        self.ignored_count += len(notices)
        self.ignored += notices[: LISTED_FAULTS - len(self.ignored)]

    def note(self, note: Note) -> None:
        self.note_count += 1
        if self.note_count <= LISTED_FAULTS:
            self.notes.append(note)

    def hold(self, reason: Note) -> None:
        self.held += 1
        self.hold_count += 1
        if self.hold_count <= LISTED_FAULTS:
            self.holds.append(reason)

    def refund(self, note: Note, saved: Document) -> None:
        self.refund_count += 1
        if self.refund_count <= LISTED_FAULTS:
            own = saved.number, f"{saved.payable:f}", saved.currency, saved.status
            self.refunds.append(SavedReturn(note.row, None, note.document, note.message, *own))

    def change(self, change: Change) -> None:
        if len(self.changes) < LISTED_FAULTS:
            self.changes.append(change)

    def count_places(self, *written: Sequence[Document]) -> None:
        """A document may be in several of the lists."""
        named = {(d.company, d.branch, d.kind, d.number) for documents in written for d in documents}
        self.places.update(Place(company, branch) for company, branch, *_ in named)

    def note_withdrawn(self, stored: Document, status: str) -> None:
        """One of which only the status was saved."""
        self.changed += 1
        self.unconfirmed[status] += 1
        self.count_places([stored])
        total = f"{stored.payable:f}"
        self.change(Change(stored.number, ["status"], total, total, stored.currency))

    @property
    def problems(self) -> list[Problem]:
        """By row. Past the limit, naming each faulty entry goes before telling all about one."""
        return sorted((self._first_problems + self._further_problems)[:LISTED_FAULTS], key=attrgetter("row"))


class NothingWritten(Exception):
    def __init__(self, report: Report, cause: str) -> None:
        super().__init__(f"Nothing was imported, because {cause}")
        if not report.mode.dry_run:
            report.created = report.changed = report.returns = report.invoiced_elsewhere = 0
            report.held = report.hold_count = report.refund_count = 0
            report.refunds.clear()
            for found in (report.holds, report.totals, report.unconfirmed, report.changes, report.places):
                found.clear()
        self.report = report


class FileHasProblems(NothingWritten):
    def __init__(self, report: Report) -> None:
        share = f"{report.skipped:,} of {report.total:,}"
        super().__init__(report, f"{share} could not be saved. Correct the file, or leave those out.")
        if not report.mode.dry_run:
            report.new_places.clear()


class FileHasNewPlaces(NothingWritten):
    def __init__(self, report: Report) -> None:
        names = [
            f"the branch {each.branch} of {each.company}" if each.branch else f"the company {each.company}"
            for each in report.new_places[:_NAMED_IN_MESSAGE]
        ]
        more = f" and {rest:,} more" if (rest := len(report.new_places) - len(names)) else ""
        super().__init__(report, f"it would create {', '.join(names)}{more}.")


class Rehearsed(Exception):
    """Ends a dry run, and so takes back all that it wrote."""

    def __init__(self, report: Report) -> None:
        self.report = report
