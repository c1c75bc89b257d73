"""Documents and stock as callers give them, before any check."""

import datetime as dt
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from decimal import Decimal

from db.codes import DocumentStatus


@dataclass(slots=True, kw_only=True)
class LineInput:
    number: int
    item: str
    quantity: Decimal
    unit_price: Decimal
    description: str | None = None
    unit: str | None = None
    discount_percent: Decimal | None = None
    tax_percent: Decimal | None = None
    stocked: bool = True
    # (pending quantity field, total so far). A field that is left out stays as it was.
    converted_elsewhere: Sequence[tuple[str, Decimal]] = ()


@dataclass(slots=True, kw_only=True)
class DocumentInput:
    kind: str
    number: str
    company: str
    branch: str
    date: dt.date
    currency: str
    lines: Sequence[LineInput]
    status: DocumentStatus | None = None
    source_updated_at: dt.datetime | None = None
    account: str | None = None
    account_name: str | None = None
    account_address: str | None = None
    account_tax_id: str | None = None
    buyer_reference: str | None = None
    payment_days: int | None = None
    attributes: Mapping[str, object] | None = None


@dataclass(slots=True, kw_only=True)
class StockInput:
    company: str
    branch: str
    item: str
    on_hand: Decimal
    expected_on_hand: Decimal | None = None
