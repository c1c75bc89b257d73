"""What a company sold in a period."""

from collections.abc import Sequence
from decimal import Decimal
from itertools import groupby
from operator import attrgetter

from db.core.session import Session
from db.model.access import Reach
from db.model.books import BookPeriod, Sales, SalesDay, SalesSummary
from db.model.documents import Tax
from db.search import books
from domain.basics.wording import plain
from domain.documents.money import rounded, total
from domain.exchange.books.periods import company_of


async def sales_summary(session: Session, reach: Reach, period: BookPeriod) -> list[SalesSummary]:
    """One for each currency that has a document."""
    if await company_of(session, reach, period) is None:
        return []
    rows = await session.all(books.sums(reach, period))
    return [_summary(currency, list(own)) for currency, own in groupby(rows, attrgetter("currency"))]


def _summary(currency: str, rows: Sequence[books.Sums]) -> SalesSummary:
    days = [SalesDay(*_added([row], currency), row.date) for row in rows if row.date]
    taxes = [
        Tax(Decimal(plain(row.percent)), row.taxed_amount, row.tax_amount, row.category, row.name)
        for row in rows
        if row.percent is not None and row.category
    ]
    return SalesSummary(*_added(days, currency), currency, taxes, days)


def _added(sales: Sequence[Sales], currency: str) -> tuple[int, int, Decimal, Decimal, Decimal, Decimal]:
    def amount(name: str) -> Decimal:
        return rounded(total([getattr(each, name) for each in sales]), currency)

    counts = sum(each.invoices for each in sales), sum(each.credit_notes for each in sales)
    return (
        *counts,
        amount("net_amount"),
        amount("tax_amount"),
        amount("rounding_amount"),
        amount("prepaid_amount"),
    )
