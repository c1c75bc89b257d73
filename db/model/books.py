"""Sums of invoices less credit notes."""

import datetime as dt
from dataclasses import dataclass
from decimal import Decimal

from db.model.documents import EXACT, Tax
from db.model.setup import CompanyRow


@dataclass(frozen=True, slots=True)
class BookPeriod:
    company: str
    date_from: dt.date
    date_to: dt.date


@dataclass(frozen=True, slots=True)
class Closing:
    """Covers the days since the closing before it."""

    through: dt.date
    company: CompanyRow  # as it was then


@dataclass(slots=True)
class Sales:
    invoices: int
    credit_notes: int
    net_amount: Decimal
    tax_amount: Decimal
    rounding_amount: Decimal
    prepaid_amount: Decimal
    collected_tax_amount: Decimal

    @property
    def total_amount(self) -> Decimal:
        return EXACT.add(self.net_amount, self.tax_amount)

    @property
    def due_amount(self) -> Decimal:
        return EXACT.subtract(EXACT.add(self.total_amount, self.rounding_amount), self.prepaid_amount)


@dataclass(slots=True)
class SalesDay(Sales):
    date: dt.date


@dataclass(slots=True)
class SalesSummary(Sales):
    currency: str
    tax_by_rate: list[Tax]
    days: list[SalesDay]
    without_exchange_rate: int
