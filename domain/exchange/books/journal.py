"""An invoice or a credit note as one balanced entry of a journal."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from decimal import Decimal
from enum import auto
from typing import NamedTuple

from db.model.codes import Code, TaxCategory
from db.model.documents import EXACT, Document, Tax
from db.model.kinds import traits
from db.model.setup import CompanyRow, RateAccounts
from domain.documents.money import rounded_in_turn, share_out, total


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
    """What the customer owes comes first, and is there even if it is nothing."""
    parts = list(_credited(document))
    amounts = [EXACT.multiply(amount, -traits(document.kind).sign) for _, amount, _ in parts]
    converted = _converted(amounts, document, currency_of_books(document, company))
    balance = EXACT.minus(total(amounts)), EXACT.minus(total(converted)) if converted else None
    lines = [
        JournalLine(purpose, _account(company, purpose, _NO_RATE), amount, company_amount)
        for purpose, amount, company_amount in _owed(document, company, *balance)
    ]
    for n, (purpose, amount, rate) in enumerate(parts):
        if amount:
            account = _account(company, purpose, rate)
            lines.append(JournalLine(purpose, account, amounts[n], converted[n] if converted else None, rate))
    return lines


def _owed(
    document: Document, company: CompanyRow, whole: Decimal, converted: Decimal | None
) -> Iterable[tuple[Purpose, Decimal, Decimal | None]]:
    """The whole amount as what is due and what is paid."""
    if not (document.due_amount and document.paid):
        return [(Purpose.PREPAID if document.prepaid or document.paid else Purpose.RECEIVABLE, whole, converted)]
    parts, currency = [document.due_amount, document.paid], currency_of_books(document, company)
    in_books = share_out(converted, parts, currency) if currency and converted is not None else [None, None]
    purposes = Purpose.RECEIVABLE, Purpose.PREPAID
    return zip(purposes, share_out(whole, parts, document.currency), in_books, strict=True)


def _credited(document: Document) -> Iterator[tuple[Purpose, Decimal, Rate]]:
    """Tax comes first, so that converted it adds up to what the document says it is."""
    yield from ((Purpose.TAX, tax.tax_amount, _rate(tax)) for tax in document.tax_by_rate)
    shares_net = len(document.taxes) > 1  # its own taxes, which are those with names, are on one net
    apart = [tax for tax in document.tax_by_rate if not (shares_net and tax.name)]
    yield from ((Purpose.REVENUE, tax.net_amount, _rate(tax)) for tax in apart)
    if shares_net:
        net = EXACT.subtract(document.net, total([tax.net_amount for tax in apart]))
        yield Purpose.REVENUE, net, Rate(country=document.tax_country)
    yield Purpose.ROUNDING, document.rounding, _NO_RATE


def _rate(tax: Tax) -> Rate:
    return Rate(tax.category, tax.percent, tax.name, tax.country, tax.is_effective, tax.collected_by)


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
