"""The journal as CSV."""

from collections.abc import AsyncIterator, Iterator
from decimal import Decimal

from db.model.documents import EXACT, ZERO, Document
from db.model.setup import CompanyRow
from domain.exchange.books.closings import CompanyOn
from domain.exchange.books.journal import currency_of_books, entry
from domain.exchange.exports.documents import Pages
from domain.exchange.exports.formats import csv_bytes

_COLUMNS = """date kind number account debit credit currency purpose taxCategory taxPercent taxName
    companyDebit companyCredit companyCurrency exchangeRate
    company branch customer customerName dueDate taxCountry collectedBy""".split()  # noqa: SIM905


async def as_csv(company_on: CompanyOn, pages: Pages) -> AsyncIterator[bytes]:
    yield csv_bytes([_COLUMNS])
    async for page in pages:
        yield csv_bytes(row for document in page for row in _rows(document, company_on(document.date)))


def _rows(document: Document, company: CompanyRow) -> Iterator[tuple[object, ...]]:
    before = document.date, document.kind, document.number
    conversion = currency_of_books(document, company), document.exchange_rate
    parties = document.company, document.branch, document.account, document.buyer.name
    after = *conversion, *parties, document.due_date
    for line in entry(document, company):
        own, rate = (line.account, *_sides(line.amount), document.currency, line.purpose), line.rate
        taxed = rate.category, None if rate.is_effective else rate.percent, rate.name
        yield *before, *own, *taxed, *_sides(line.company_amount), *after, rate.country, rate.collected_by


def _sides(amount: Decimal | None) -> tuple[Decimal | None, Decimal | None]:
    if amount is None:
        return None, None
    nothing = EXACT.quantize(ZERO, amount)
    return (amount, nothing) if amount > 0 else (nothing, EXACT.abs(amount))
