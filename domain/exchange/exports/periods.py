"""Exporting a company's invoices and credit notes of one period."""

import datetime as dt
from collections.abc import AsyncIterator, Callable
from typing import NamedTuple

from db.core.session import Session
from db.model.access import Reach
from db.model.books import BookPeriod
from db.model.documents import Document
from db.model.kinds import BOOKED
from db.model.setup import CompanyRow
from db.search import books, listings
from db.setup import closings
from domain.basics.checks import quoted
from domain.basics.errors import invalid, not_found
from domain.basics.file_names import file_name
from domain.exchange.books.closings import CompanyOn, company_by_day
from domain.exchange.books.periods import company_of
from domain.exchange.exports import documents, journal
from domain.exchange.exports.documents import Pages
from domain.exchange.exports.export import Export

JOURNAL = "journal.csv"

PERIOD_FILES: dict[str, Callable[[Session, CompanyOn, Pages, dt.date], AsyncIterator[bytes]]] = {
    "documents.csv": lambda session, _, pages, old: documents.as_csv(session, pages, old, is_mixed=True),
    "documents.jsonl": lambda session, _, pages, old: documents.as_json_lines(session, pages, old),
    JOURNAL: lambda _, company_on, pages, __: journal.as_csv(company_on, pages),
}


class Wanted(NamedTuple):
    period: BookPeriod
    with_void: bool = False


async def export_period(session: Session, reach: Reach, wanted: Wanted, file: str) -> Export:
    """`file` is one of PERIOD_FILES."""
    if wanted.with_void and file == JOURNAL:
        raise invalid("A journal never holds void documents.")
    company, name = await open_period(session, reach, wanted.period, file)
    pages = period_pages(session, reach, wanted, documents.PAGE_DOCUMENTS)
    company_on = await company_by_day(session, reach.tenant_id, company)
    old_through = await session.one(closings.last_with_every_percent(reach.tenant_id, company.code))
    return Export(name, PERIOD_FILES[file](session, company_on, pages, old_through))


async def open_period(
    session: Session, reach: Reach, period: BookPeriod, file: str
) -> tuple[CompanyRow, str]:
    """The period's company, and the name to save the file under."""
    company = await company_of(session, reach, period)
    if company is None:
        raise not_found(f"The company {quoted(period.company)}")
    stem, _, extension = file.partition(".")
    return company, file_name(f"{company.code}-{period.date_from}-{period.date_to}-{stem}", extension)


async def period_pages(
    session: Session, reach: Reach, wanted: Wanted, size: int
) -> AsyncIterator[list[Document]]:
    """Invoices and then credit notes, each by date. A page is of one kind."""
    old_through = await session.one(closings.last_with_every_percent(reach.tenant_id, wanted.period.company))
    for kind in BOOKED:
        found = books.of_period(reach, wanted.period, kind, with_void=wanted.with_void)
        async for page in listings.document_list(found, listings.Order()).in_pages(session, size):
            for tax in (tax for each in page if each.date <= old_through for tax in each.tax_by_rate):
                tax.is_effective = False  # so that the period's files stay as they were closed
            yield page
