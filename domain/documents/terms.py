"""What follows from a document's stored fields."""

import datetime as dt
from decimal import Decimal

from db.documents import DocumentRow
from domain.documents.money import EXACT


def due_date(document: DocumentRow) -> dt.date | None:
    return None if document.payment_days is None else document.date + dt.timedelta(document.payment_days)


def total(document: DocumentRow) -> Decimal:
    return EXACT.add(document.net, document.tax)
