"""A document, whoever saves, makes, previews, prints or exports it.

A field of `GivenLine` or `GivenHeader` is stored, checked, imported, copied to targets and exported with no
further code.
"""

import datetime as dt
from dataclasses import dataclass, field
from decimal import ROUND_HALF_UP, Context, Decimal

from db.model.codes import DocumentStatus
from db.model.fields import Code, Days, Json, Ordinal, Percent, Quantity

ZERO = Decimal(0)
# Wide enough that no product or sum of accepted inputs is ever rounded by accident.
EXACT = Context(prec=100, rounding=ROUND_HALF_UP)


@dataclass(frozen=True, slots=True)
class Party:
    name: str | None = None
    address: str | None = None
    tax_id: Code | None = None


NOBODY = Party()


@dataclass(slots=True)
class GivenLine:
    """What a caller says of a line."""

    number: Ordinal
    item: Code
    quantity: Quantity
    unit_price: Decimal
    description: str | None = None
    unit: Code | None = None
    discount_percent: Percent = ZERO
    tax_percent: Percent = ZERO
    stocked: bool = True


@dataclass(slots=True)
class Line(GivenLine):
    id: int = 0
    document_id: int = 0
    net: Decimal = ZERO
    source_line_id: int | None = None
    source_document_number: str | None = field(default=None, kw_only=True)
    source_line_number: int | None = field(default=None, kw_only=True)


@dataclass(slots=True)
class Tax:
    """A document's tax at one rate."""

    percent: Decimal
    net_amount: Decimal
    tax_amount: Decimal


@dataclass(slots=True)
class GivenHeader:
    """What a caller says of a document, above its lines."""

    kind: Code
    number: Code
    company: Code
    branch: Code
    date: dt.date
    currency: Code
    account: Code | None = None
    buyer: Party = NOBODY  # the account's details, also where the account is a supplier
    buyer_reference: str | None = None
    payment_days: Days | None = None
    attributes: Json = field(default_factory=dict)
    source_updated_at: dt.datetime | None = None


@dataclass(slots=True)
class Document(GivenHeader):
    """Lists read only its row. `documents.loading.with_lines` makes it whole."""

    id: int = 0
    status: DocumentStatus = DocumentStatus.CONFIRMED
    is_held_here: bool = False  # only a release lifts this hold, and no save
    seller: Party | None = None  # a made document's own copy; a saved one is read with its company's
    line_count: int = 0
    net: Decimal = ZERO
    tax: Decimal = ZERO
    tax_by_rate: tuple[Tax, ...] = ()  # lowest rate first
    created_at: dt.datetime | None = None
    created_by: int | None = None
    # The rest is set on the documents that the engine makes.
    batch_id: int | None = None
    batch_number: str | None = None
    conversion_key: str | None = None
    source_field: str | None = None
    stock_sign: int | None = None  # what each stocked unit did to stock: -1, 0 or 1
    series_run: str | None = None  # the series' edition and year, within which serials have no gap
    serial: int | None = None
    lines: list[Line] = field(default_factory=list, kw_only=True)

    @property
    def total(self) -> Decimal:
        return EXACT.add(self.net, self.tax)

    @property
    def due_date(self) -> dt.date | None:
        return None if self.payment_days is None else self.date + dt.timedelta(self.payment_days)
