"""Documents and lines as sources of a conversion."""

import datetime as dt
from collections.abc import Collection, Sequence
from dataclasses import dataclass, field
from decimal import Decimal

from db.model.codes import Reason
from db.model.confirmations import ConfirmationRow
from db.model.documents import ZERO, Document, Line
from db.model.drops import SentBack
from db.model.setup import AccountRow, CompanyRow, SeriesRow

CREDITED_QUANTITY = "pendingCreditQuantity"  # the field of an invoice's lines that returns use up


@dataclass(slots=True)
class SourceHead:
    """The little that reserving needs of a document."""

    id: int
    number: str
    status: str
    company: str
    branch: str
    date: dt.date
    line_count: int
    meets_criteria: bool
    batch_id: int | None = None  # that made it


@dataclass(slots=True)
class OpenLine:
    """The little that reserving needs of a line."""

    id: int
    document_id: int
    number: int
    item: str
    unit: str | None
    quantity: Decimal
    pending: Decimal
    available: Decimal


@dataclass(slots=True)
class ConfirmableLine(OpenLine):
    held: Decimal
    is_negative: bool


@dataclass(slots=True)
class SourceLine(Line):
    """A line with its pool, and with what one batch has reserved of it."""

    pending: Decimal = ZERO
    available: Decimal = ZERO
    elsewhere: Decimal = ZERO
    dropped: Decimal = ZERO
    billed_amount: Decimal = ZERO  # of its standing parts, unrounded
    billed_net: Decimal = ZERO  # the same as they were billed, and so with tax where prices include it
    has_parts: bool = False
    taken_back: int = 0  # how many of its targets have sent something of it back
    reserved: Decimal | None = None
    attempt_count: int = 0
    room: Decimal | None = field(default=None, kw_only=True)  # what other routes to the target have left
    signed_day: dt.date | None = field(default=None, kw_only=True)  # of what was rebilled of it

    @property
    def convertible(self) -> Decimal:
        return self.pending if self.room is None else min(self.pending, self.room)


@dataclass(slots=True)
class Original:
    """The invoice or order that a return names."""

    return_id: int
    id: int
    kind: str
    status: str
    branch: str
    is_unbilled: bool


@dataclass(slots=True)
class Source(Document):
    """A document with all else that composing its target needs."""

    meets_criteria: bool = True
    is_repriced: bool = False  # since the batch's preview
    issuer: CompanyRow = CompanyRow(code="")  # noqa: RUF009  (its company, as it is now)
    customer: AccountRow | None = None
    target_series: SeriesRow | None = None  # only one that took over from another system, or a French one
    has_item_rates: bool = False  # its company has
    # The exchange rates of its company by month, where its target takes one of them.
    company_rates: dict[dt.date, Decimal] | None = field(default=None, kw_only=True)
    names_nobody: bool = field(default=False, kw_only=True)  # itself, before its account has a say
    keeps_charges: bool = field(default=False, kw_only=True)  # for a route that leads to an invoice
    # Where its stock is to come back: its lines whose stock an earlier step of their chain took.
    taken_earlier: Collection[int] = field(default=(), kw_only=True)
    unknown: tuple[str, ...] = field(default=(), kw_only=True)  # what its target needs, in words
    remark: str | None = field(default=None, kw_only=True)  # on the rates that it gets, to follow its number
    lines: list[SourceLine] = field(default_factory=list, kw_only=True)  # type: ignore[assignment]
    # What standing targets carry of it, and what credit notes have given back. Only loaded where it matters.
    earlier_parts: list[Document] = field(default_factory=list, kw_only=True)
    rebilled_parts: list[Document] = field(default_factory=list, kw_only=True)
    sent_back: SentBack | None = field(default=None, kw_only=True)  # by it, to its own sources
    credits: Sequence[Document] = field(default=(), kw_only=True)  # an invoice's standing credit notes
    confirmation: ConfirmationRow | None = field(default=None, kw_only=True)  # that its batch converts
    rest_obstacle: tuple[Reason, str] | None = field(default=None, kw_only=True)  # to that one's drop
    original: Original | None = field(default=None, kw_only=True)
    # Those of its original, newest first, each with the merged orders that it means there.
    invoices: Sequence[tuple["Source", Collection[str] | None]] = field(default=(), kw_only=True)


@dataclass(slots=True)
class Pool:
    """What has become of one line's quantity, for one pending-quantity field."""

    line_id: int
    document_id: int
    field: str
    converted: Decimal
    elsewhere: Decimal
    held: Decimal
    dropped: Decimal = ZERO
    taken_back: int = 0
