"""An invoice or a credit note as one balanced entry of a journal."""

from collections.abc import Iterator
from dataclasses import dataclass
from decimal import Decimal
from enum import auto
from typing import NamedTuple

from db.model.codes import Code, TaxCategory
from db.model.documents import EXACT, CompanyAmounts, Document, Tax
from db.model.kinds import traits
from db.model.setup import CompanyRow, RateAccounts
from domain.documents.company_currency import amounts_in, own_amounts
from domain.documents.money import total


class Rate(NamedTuple):
    category: TaxCategory | None = None
    percent: Decimal | None = None
    name: str | None = None  # of a document's own tax
    country: str | None = None
    is_effective: bool = False
    collected_by: str | None = None


_NO_RATE = Rate()


class Purpose(Code):
    RECEIVABLE = auto()
    PREPAID = auto()
    REVENUE = auto()
    TAX = auto()
    ROUNDING = auto()


@dataclass(slots=True)
class JournalLine:
    """A debit is positive and a credit negative, so an entry adds up to zero."""

    purpose: Purpose
    account: str
    amount: Decimal
    company_amount: Decimal | None  # in the currency of the books, where that can be known
    rate: Rate = _NO_RATE


def currency_of_books(document: Document, company: CompanyRow) -> str | None:
    return (document.seller and document.seller.currency) or company.currency


def entry(document: Document, company: CompanyRow) -> list[JournalLine]:
    """What the customer owes or has paid comes first, and is there even if it is nothing."""
    sign, converted = traits(document.kind).sign, amounts_in(currency_of_books(document, company), document)
    own = _debits(own_amounts(document), sign)
    in_books = _debits(converted, sign) if converted else [None] * len(own)
    first = Purpose.PREPAID if document.prepaid else Purpose.RECEIVABLE
    return [
        JournalLine(purpose, _account(company, purpose, rate), amount, company_amount, rate)
        for (purpose, rate), amount, company_amount in zip(_rows(document), own, in_books, strict=True)
        if amount or (purpose is first and not document.payable)
    ]


def _rows(document: Document) -> Iterator[tuple[Purpose, Rate]]:
    yield Purpose.RECEIVABLE, _NO_RATE
    yield Purpose.PREPAID, _NO_RATE
    yield from ((Purpose.TAX, _rate(tax)) for tax in document.tax_by_rate)
    for tax in document.tax_by_rate:
        shares_its_net = tax.name and len(document.taxes) > 1
        yield Purpose.REVENUE, Rate(country=tax.country) if shares_its_net else _rate(tax)
    yield Purpose.ROUNDING, _NO_RATE


def _debits(amounts: CompanyAmounts, sign: int) -> list[Decimal]:
    """One for each of the rows."""
    credited = [*amounts.taxes, *amounts.nets, amounts.rounding]
    paid = EXACT.subtract(total(credited), amounts.due)
    return [EXACT.multiply(each, sign) for each in (amounts.due, paid, *map(EXACT.minus, credited))]


def _rate(tax: Tax) -> Rate:
    return Rate(tax.category, tax.percent, tax.name, tax.country, tax.is_effective, tax.collected_by)


def _account(company: CompanyRow, purpose: Purpose, rate: Rate) -> str:
    receivable = company.receivable_account or "Receivables"
    matching = [each for each in company.accounts_by_rate or () if _matches(each, rate)]
    match purpose:
        case Purpose.RECEIVABLE:
            return receivable
        case Purpose.PREPAID:
            return company.prepaid_account or receivable
        case Purpose.REVENUE:
            named = filter(None, (each.revenue_account for each in matching))
            return next(named, company.revenue_account or "Revenue")
        case Purpose.TAX if rate.collected_by:
            return company.collected_tax_account or "Collected tax"
        case Purpose.TAX:
            return next(filter(None, (each.tax_account for each in matching)), company.tax_account or "Tax")
        case Purpose.ROUNDING:
            return company.rounding_account or "Rounding"


def _matches(accounts: RateAccounts, rate: Rate) -> bool:
    # Tax over net is no rate. Without a country it still matches, so that closed periods keep their accounts.
    percent = None if rate.is_effective and rate.country else rate.percent
    wanted = accounts.category, accounts.percent, accounts.name, accounts.country
    given = rate.category, percent, rate.name, rate.country
    return all(each in (None, own) for each, own in zip(wanted, given, strict=True))
