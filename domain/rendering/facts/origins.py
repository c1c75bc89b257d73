"""Which order and delivery note a document stands on, and when and where its goods went.

An invoice that release 0.2.0 made has only its sources to tell these by.
"""

import datetime as dt
from typing import NamedTuple

from db.model.documents import NOBODY, Document, Line, Party
from db.model.kinds import CREDIT_NOTE, DELIVERY_NOTE, INVOICE, SALES_ORDER


class Period(NamedTuple):
    first: dt.date
    last: dt.date


def is_made_from(document: Document, kind: str) -> bool:
    return bool(document.lines) and document.lines[0].source_document_kind == kind


def is_of_an_old_release(document: Document) -> bool:
    """An invoice that release 0.2.0 made, and so its credit note, has no tax country."""
    is_settled = document.batch_id is not None or credited_invoice(document) is not None
    return is_settled and document.tax_country is None


def _only_source(document: Document, kind: str) -> str | None:
    return document.source_number if is_made_from(document, kind) else None


def order(document: Document) -> str | None:
    return document.order_number or _only_source(document, SALES_ORDER)


def despatch(document: Document) -> str | None:
    return document.despatch_number or _only_source(document, DELIVERY_NOTE)


def credited_invoice(document: Document) -> str | None:
    if document.original_id:
        return document.original_number
    return _only_source(document, INVOICE) if document.kind == CREDIT_NOTE else None


def credited_date(document: Document) -> dt.date | None:
    return document.original_date or document.source_date


def despatch_of_line(document: Document, line: Line) -> str | None:
    """Only where the head names none."""
    if line.despatch_number or despatch(document):
        return line.despatch_number
    return line.source_document_number if line.source_document_kind == DELIVERY_NOTE else None


def order_of_line(document: Document, line: Line) -> str | None:
    """A merged line that has no order goes by the number of its delivery note."""
    if line.order_number is None:
        return None
    is_despatch = line.order_number == (despatch_of_line(document, line) or despatch(document))
    return None if is_despatch else line.order_number


def delivered(document: Document) -> Period | None:
    """None where it is not known, as for an order or for what a return gives back."""
    if last := document.delivery_date:
        return Period(document.delivery_start or last, last)
    if is_made_from(document, DELIVERY_NOTE) or credited_invoice(document):
        day = credited_date(document)
    else:
        day = document.date if document.kind in (INVOICE, DELIVERY_NOTE) else None
    return Period(day, day) if day else None


def ship_to(document: Document) -> Party | None:
    party = Party(
        name=document.ship_to_name,
        address=document.ship_to_address,
        city=document.ship_to_city,
        postal_code=document.ship_to_postal_code,
        region=document.ship_to_region,
        country=document.ship_to_country,
    )
    return None if party == NOBODY else party
