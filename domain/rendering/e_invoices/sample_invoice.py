"""A made-up invoice of a company, composed like a real one. It shows how its invoices will look."""

import datetime as dt
from dataclasses import replace
from decimal import Decimal
from functools import partial

from db.model.codes import DocumentStatus
from db.model.documents import ZERO, Document, Party
from db.model.kinds import INVOICE, SALES_ORDER
from db.model.setup import CompanyRow
from db.model.sources import Source, SourceLine
from domain.documents.composing import compose, terms
from domain.documents.translations import translated
from domain.rendering.e_invoices.needs import unmet_needs

_GOODS = (("A-1", "Sample goods", 3, 40), ("B-2", "Sample service", 1, 80))


def sample_invoice(company: CompanyRow, day: dt.date) -> Document:
    """It is a draft, so its page is stamped, and it has no number of a series."""
    rate = ZERO if company.vat_exempt_reason else company.default_tax_percent or ZERO
    say = partial(translated, language=company.language)
    lines = [
        SourceLine(n, item, Decimal(quantity), Decimal(price), say(description), tax_percent=rate, id=n)
        for n, (item, description, quantity, price) in enumerate(_GOODS, 1)
    ]
    buyer = Party(
        say("Sample customer"), say("1 Sample Street"), city=say("Sample City"), country=company.country
    )
    branch, currency = next(iter(company.branches), ""), company.currency or "EUR"
    order = Source(SALES_ORDER, say("SAMPLE-ORDER"), company.code, branch, day, currency, lines=lines)
    order.buyer, order.issuer = buyer, replace(company, branches=())  # as a batch reads it
    terms.fill_in(order, INVOICE)
    part = compose.part_of(order, {line.id: line.quantity for line in lines}, INVOICE, day)
    invoice = compose.finished([(order, part)])
    invoice.number, invoice.status = say("SAMPLE"), DocumentStatus.DRAFT
    return invoice


def seller_needs(company: CompanyRow) -> list[str]:
    """A plain PDF is made without a name and an address too, but no law takes that for an invoice."""
    basics = {"the seller's name": company.name, "the seller's address": company.address}
    needs = [need for need, value in basics.items() if not value]
    needs += unmet_needs(sample_invoice(company, dt.date.max), company.invoice_format)
    return [need for need in dict.fromkeys(needs) if not need.startswith("the buyer's")]
