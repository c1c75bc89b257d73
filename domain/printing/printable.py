"""What a report shows of a document. Money arrives rounded to the currency's minor unit."""

import datetime
from collections.abc import Sequence
from dataclasses import dataclass
from decimal import Decimal


@dataclass(frozen=True)
class Party:
    name: str | None
    address: str | None
    tax_id: str | None


@dataclass(frozen=True)
class PrintedLine:
    number: int
    item: str
    description: str | None
    quantity: Decimal
    unit: str | None
    unit_price: Decimal
    discount_percent: Decimal
    tax_percent: Decimal
    net: Decimal
    source_number: str | None  # The order it came from; a consolidated invoice has several.


@dataclass(frozen=True)
class PrintedTax:
    percent: Decimal
    net: Decimal
    tax: Decimal


@dataclass(frozen=True)
class Printable:
    kind: str
    number: str
    status: str
    date: datetime.date
    due_date: datetime.date | None
    payment_days: int | None
    currency: str
    branch: str
    account: str | None
    buyer_reference: str | None
    seller: Party
    buyer: Party
    lines: Sequence[PrintedLine]
    taxes: Sequence[PrintedTax]
    net: Decimal
    tax: Decimal
    total: Decimal
