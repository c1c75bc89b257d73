"""Documents and stock as callers give them, before any check."""

import datetime as dt
from collections.abc import Sequence
from dataclasses import dataclass
from decimal import Decimal
from typing import Any, NamedTuple

from db.model.codes import DocumentStatus
from db.model.documents import GivenHeader, GivenLine, Party

BUYER_PREFIX = "account_"  # callers give the buyer's details flat, as accountName and so on


class Elsewhere(NamedTuple):
    pending_quantity_field: str
    quantity: Decimal  # the total so far
    includes_posted_to: str | None = None


@dataclass(slots=True)
class LineInput(GivenLine):
    unit_price: Decimal | None = None  # type: ignore[assignment]  # None: it follows from the amount
    converted_elsewhere: Sequence[Elsewhere] = ()  # a field that is left out stays as it was
    delivery_date: dt.date | None = None  # where a shop has shipped an order's lines on several days


@dataclass(slots=True)
class DocumentInput(GivenHeader):
    status: DocumentStatus | None = None  # None: unchanged
    lines: Sequence[LineInput] = ()

    @classmethod
    def from_flat(cls, **values: Any) -> "DocumentInput":
        names = [name for name in values if name.startswith(BUYER_PREFIX)]
        buyer = Party(**{name.removeprefix(BUYER_PREFIX): values.pop(name) for name in names})
        return cls(**values, buyer=buyer)


@dataclass(slots=True, kw_only=True)
class StockInput:
    company: str
    branch: str
    item: str
    on_hand: Decimal
    expected_on_hand: Decimal | None = None
