"""Why a record may not become its target. Converting asks before it draws a number."""

import datetime as dt
from collections.abc import Sequence
from dataclasses import replace

from db.model.codes import Reason, TaxCategory
from db.model.documents import NOBODY, Document
from db.model.kinds import CREDIT_NOTE, INVOICE, traits
from db.model.setup import CompanyRow
from db.model.sources import Source
from domain.basics import checks, vat
from domain.basics.errors import Fault, Refusal
from domain.documents import closing, pricing
from domain.documents.company_currency import rate_month
from domain.documents.composing.compose import finished
from domain.documents.credits import invoices
from domain.documents.rates.sale import home_of, is_vat_seller
from domain.documents.tax_categories import NEEDS_BOTH_VAT_IDS
from domain.foundation.setup.numbering import unknown_next_number
from domain.rendering.e_invoices.needs import needs_before_making

SourcedPart = tuple[Source, Document]


def dated_before(number: str, own_date: dt.date, date: dt.date) -> Fault | None:
    if date >= own_date:
        return None
    message = (
        f"{number} is dated {own_date}, so it cannot become a document of {date}. Submit it for a later date."
    )
    return Fault(Reason.DATED_BEFORE_SOURCE, message)


def of_date(source: Source, date: dt.date) -> Fault | None:
    if closed := closing.closed_period(source.company, source.issuer.closed_through, date):
        return replace(closed, message=f"{closed.message} Submit {source.number} for a later date.")
    if too_early := dated_before(source.number, source.date, date):
        return too_early
    if unknown := unknown_next_number(source.target_series, date):
        return replace(unknown, message=f"{source.number} cannot be converted yet. {unknown.message}")
    return None


def _missing_from(document: Document, source: Source) -> list[str]:
    """What keeps an invoice or credit note from being a valid one in its format."""
    missing = list(source.unknown)
    entries = (*document.lines, *pricing.shares_of(document))
    if not missing and any(entry.tax_percent is None for entry in entries):
        missing.append("a tax rate on every line, or the company's default tax rate")
    if source.kind != INVOICE:  # a credit note takes back what its invoice said, true or not
        missing += _missing_vat_ids(document) + _missing_exchange_rate(document, source.issuer)
    return list(dict.fromkeys(missing + needs_before_making(document, source)))


def _missing_vat_ids(document: Document) -> list[str]:
    categories = {tax.category for tax in document.tax_by_rate}
    if categories.isdisjoint(NEEDS_BOTH_VAT_IDS):
        return []
    ids = {"seller": (document.seller or NOBODY).tax_id, "buyer": document.buyer.tax_id}
    if missing := [f"the {role}'s VAT id" for role, vat_id in ids.items() if not vat_id]:
        return missing
    if TaxCategory.INTRA_COMMUNITY not in categories or vat.are_of_two_eu_states(*ids.values()):
        return []
    given = " and ".join(f"the {role}'s is {checks.quoted(vat_id or '')}" for role, vat_id in ids.items())
    return [f"valid VAT ids of two different EU states for an intra-Community supply ({given})"]


def _missing_exchange_rate(document: Document, company: CompanyRow) -> list[str]:
    """A seller's own country wants to see its VAT in the currency of the books."""
    if document.exchange_rate or company.currency in (None, document.currency) or not is_vat_seller(company):
        return []
    owed = (tax for tax in document.tax_by_rate if tax.tax_amount and not tax.collected_by)
    if all(tax.country != home_of(company) for tax in owed):
        return []
    return [
        f"an exchange rate from {document.currency} to {company.currency} for its VAT (give the company "
        f"its rate for {rate_month(document):%Y-%m}, or give this record its own)"
    ]


def incomplete(source: Source, document: Document) -> Fault | None:
    # A share of a tax that is not explained could never be, so that stops a document of any kind.
    must_be_known = traits(document.kind).is_booked or (source.unknown and source.taxes)
    if not must_be_known or not (missing := _missing_from(document, source)):
        return None
    title = traits(document.kind).title.lower()
    message = f"{source.number} cannot become a valid {title}. It needs: {'; '.join(missing)}."
    return Fault(Reason.INCOMPLETE, message, document_id=source.id)


def of_named_return(source: Source) -> Fault | None:
    """Why it has no invoice to take from."""
    original, named = source.original, f"{source.number} names {checks.quoted(source.original_number or '')}"
    if original is None:
        message = f"{named}, but {source.company} has no such invoice or order, or you have no access to it."
        return Fault(Reason.NOT_FOUND, message)
    title = traits(original.kind).title.lower()
    if original.is_unbilled:
        state = "is still a draft" if original.kind == INVOICE else "is not invoiced yet"
        return Fault(Reason.WAITS_FOR_INVOICE, f"{named}, and that {title} {state}.")
    if not source.invoices:
        message = (
            f"{named}, and that {title} is {original.status}. Name the invoice that stands, or its order."
        )
        return Fault(Reason.INVALID_INPUT, message)
    for invoice, _ in source.invoices:
        if invoice.currency != source.currency:
            message = (
                f"{source.number} is in {source.currency}, but {invoice.number} is in {invoice.currency}."
            )
            return Fault(Reason.INVALID_INPUT, message)
    return None


def of_credit_note(source: Source, invoice: Source, credit: Document) -> Fault | None:
    """It is made from a return, and says what its invoice says."""
    as_source = replace(invoice, id=source.id, number=source.number)
    return (
        dated_before(invoice.number, invoice.date, credit.date)
        or incomplete(as_source, credit)
        or _below_zero(source, credit)
    )


def _beyond_invoice(source: Source, part: Document) -> Fault | None:
    if (source.kind, part.kind) != (INVOICE, CREDIT_NOTE):
        return None
    try:
        invoices.check(source, part)
    except Refusal as refused:
        return replace(refused.faults[0], document_id=source.id)
    return None


def _begun_on_another_route(source: Source, part: Document) -> Fault | None:
    """Each route keeps its own count of what is left of a charge, an allowance or a payment."""
    if not (source.adjustments or source.paid_amount) or all(
        line.convertible == line.pending for line in source.lines
    ):
        return None
    shared = "its charges and allowances" if source.adjustments else "what is paid of it"
    message = (
        f"Part of {source.number} has reached the kind {part.kind} by another route, so {shared} "
        "would count twice. Convert the rest by that route, or void what it made."
    )
    return Fault(Reason.ALREADY_CONVERTED, message, document_id=source.id)


def _of_part(source: Source, part: Document) -> Fault | None:
    return incomplete(source, part) or _beyond_invoice(source, part) or _begun_on_another_route(source, part)


def checked(parts: Sequence[SourcedPart]) -> tuple[Document, list[Fault]]:
    """The document that the parts make, and a fault for each source that has to stay out of it."""
    document = finished(parts)
    faults = [fault for part in parts if (fault := _of_part(*part))]
    if not faults and len(parts) > 1:
        faults = [fault for source, _ in parts if (fault := incomplete(source, document))]
    if not faults and _below_zero(parts[0][0], document):
        faults = [fault for part in parts if (fault := _below_zero(*part))] or [
            _negative(*each) for each in parts
        ]
    return document, faults


def _below_zero(source: Source, document: Document) -> Fault | None:
    return _negative(source, document) if document.total < 0 and traits(document.kind).is_booked else None


def _negative(source: Source, part: Document) -> Fault:
    named, remedy = source.number, "Correct it, or save money that is owed to the customer as a return."
    if part.kind == INVOICE and _is_only_discount_left(source):
        named = f"The rest of {source.number}"
        remedy = (
            "Its goods are already invoiced. Void that invoice, or credit it with rebill, and invoice all "
            "of it again. Or save the discount as a return, and the order as CLOSED."
        )
    message = (
        f"{named} would come to {part.total} {part.currency}, and a total cannot be below zero. {remedy}"
    )
    return Fault(Reason.NEGATIVE_TOTAL, message, document_id=source.id)


def _is_only_discount_left(source: Source) -> bool:
    goods = [line for line in source.lines if not line.is_negative]
    return bool(goods) and all(line.pending <= 0 for line in goods)
