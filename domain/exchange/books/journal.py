"""An invoice or a credit note as one balanced entry of a journal."""

from collections.abc import Iterator
from dataclasses import dataclass
from decimal import Decimal
from enum import auto

from db.model.codes import Code, TaxCategory
from db.model.documents import EXACT, Document
from db.model.kinds import traits
from db.model.setup import CompanyRow, RateAccounts
from domain.documents.money import rounded_in_turn, total

Rate = tuple[TaxCategory | None, Decimal | None, str | None]  # with the name of a document's own tax

_NO_RATE: Rate = None, None, None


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
    """What the customer owes comes first, and is there even if it is nothing."""
    parts = list(_credited(document))
    amounts = [EXACT.multiply(amount, -traits(document.kind).sign) for _, amount, _ in parts]
    converted = _converted(amounts, document, currency_of_books(document, company))
    owed = Purpose.PREPAID if document.prepaid else Purpose.RECEIVABLE
    balance = EXACT.minus(total(amounts)), EXACT.minus(total(converted)) if converted else None
    lines = [JournalLine(owed, _account(company, owed, _NO_RATE), *balance)]
    for n, (purpose, amount, rate) in enumerate(parts):
        if amount:
            account = _account(company, purpose, rate)
            lines.append(JournalLine(purpose, account, amounts[n], converted[n] if converted else None, rate))
    return lines


def _credited(document: Document) -> Iterator[tuple[Purpose, Decimal, Rate]]:
    """Tax comes first, so that converted it adds up to what the document says it is."""
    rates = [(tax, (tax.category, tax.percent, tax.name)) for tax in document.tax_by_rate]
    yield from ((Purpose.TAX, tax.tax_amount, rate) for tax, rate in rates)
    if len(document.taxes) > 1:  # each of them is on the whole net
        yield Purpose.REVENUE, document.net, _NO_RATE
    else:
        yield from ((Purpose.REVENUE, tax.net_amount, rate) for tax, rate in rates)
    yield Purpose.ROUNDING, document.rounding, _NO_RATE


def _converted(amounts: list[Decimal], document: Document, currency: str | None) -> list[Decimal] | None:
    if currency == document.currency:
        return amounts
    if currency is None or (rate := document.exchange_rate) is None:
        return None
    return rounded_in_turn((EXACT.multiply(amount, rate) for amount in amounts), currency)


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
        case Purpose.TAX:
            return next(filter(None, (each.tax_account for each in matching)), company.tax_account or "Tax")
        case Purpose.ROUNDING:
            return company.rounding_account or "Rounding"


def _matches(accounts: RateAccounts, rate: Rate) -> bool:
    wanted = accounts.category, accounts.percent, accounts.name
    return all(each in (None, own) for each, own in zip(wanted, rate, strict=True))
