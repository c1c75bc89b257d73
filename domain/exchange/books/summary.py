"""What a company sold in a period."""

from collections.abc import Sequence
from decimal import Decimal
from itertools import groupby
from operator import attrgetter

from db.core.session import Session
from db.model.access import Reach
from db.model.books import BookPeriod, Sales, SalesDay, SalesSummary
from db.model.codes import TaxCategory
from db.model.documents import Tax
from db.model.setup import CompanyRow
from db.search import books
from domain.basics.wording import plain
from domain.documents.money import rounded, total
from domain.documents.pricing import effective_percent
from domain.exchange.books.closings import CompanyOn, company_by_day
from domain.exchange.books.periods import company_of


async def sales_summary(session: Session, reach: Reach, period: BookPeriod) -> list[SalesSummary]:
    """One for each currency that has a document."""
    company = await company_of(session, reach, period)
    if company is None:
        return []
    company_on = await company_by_day(session, reach.tenant_id, company)
    by_currency = groupby(await session.all(books.sums(reach, period)), attrgetter("currency"))
    return [_summary(currency, list(own), company_on) for currency, own in by_currency]


def _summary(currency: str, rows: Sequence[books.Sums], company_on: CompanyOn) -> SalesSummary:
    days = [SalesDay(*_added([row], currency), row.date) for row in rows if row.date]
    taxes = [_tax(row) for row in rows if not row.date]
    unconverted = sum(_without_exchange_rate(row, company_on(row.date)) for row in rows if row.date)
    return SalesSummary(*_added(days, currency), currency, taxes, days, unconverted)


def _tax(row: books.Sums) -> Tax:
    net, amount = row.taxed_amount, row.tax_amount
    percent = effective_percent(amount, net) if row.percent is None else row.percent
    whose = row.name, row.country, row.percent is None, row.collected_by
    return Tax(Decimal(plain(percent)), net, amount, row.category or TaxCategory.STANDARD, *whose)


def _without_exchange_rate(day: books.Sums, company: CompanyRow) -> int:
    """The documents that the journal cannot give in the currency of the books."""
    return day.seller_has_other + (0 if company.currency in (None, day.currency) else day.seller_has_none)


def _added(
    sales: Sequence[Sales], currency: str
) -> tuple[int, int, Decimal, Decimal, Decimal, Decimal, Decimal]:
    def amount(name: str) -> Decimal:
        return rounded(total([getattr(each, name) for each in sales]), currency)

    counts = sum(each.invoices for each in sales), sum(each.credit_notes for each in sales)
    return (
        *counts,
        amount("net_amount"),
        amount("tax_amount"),
        amount("rounding_amount"),
        amount("prepaid_amount"),
        amount("collected_tax_amount"),
    )
