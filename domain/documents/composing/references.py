"""When a target's lines were delivered, and by which orders and delivery notes.

A head states what is true of all its lines. Only where they differ does each line state its own.
"""

import datetime as dt
from collections.abc import Iterable, Sequence
from typing import TypeVar

from db.model.documents import Document, Line
from db.model.kinds import CREDIT_NOTE, DELIVERY_NOTE, INVOICE, SALES_ORDER, traits
from db.model.sources import Source

Value = TypeVar("Value")


def shared(values: Iterable[Value]) -> Value | None:
    first, *others = values
    return first if all(each == first for each in others) else None


def carry(source: Source, part: Document) -> None:
    """Completes a part whose lines are copies of its source's."""
    part.order_number = source.number if _is_order(source) else source.order_number
    part.despatch_number = source.number if source.kind == DELIVERY_NOTE else source.despatch_number
    part.delivery_date = _delivered(source.delivery_date, source, part.kind, part.date)
    # Some merge made them, or a shop has shipped them on several days.
    if any(line.delivery_date or (source.batch_id is not None and line.order_number) for line in part.lines):
        for line in part.lines:
            line.delivery_date = line.delivery_date and _delivered(
                line.delivery_date, source, part.kind, part.date
            )
        gather(part, [(part, line) for line in part.lines])
    if signed := {line.id: line.signed_day for line in source.lines if line.signed_day}:
        for line in part.lines:
            line.delivery_date = signed.get(line.source_line_id or 0, line.delivery_date)
        gather(part, [(part, line) for line in part.lines])
    if source.confirmation and source.confirmation.date:
        set_delivered(part, source.confirmation.date)


def _is_order(document: Document) -> bool:
    """A tenant's own kind counts as one where a chain begins with it."""
    own = traits(document.kind)
    is_other = own.is_booked or own.is_credit or document.kind == DELIVERY_NOTE
    return document.kind == SALES_ORDER or (document.batch_id is None and not is_other)


def tax_day(source: Source, kind: str, date: dt.date) -> dt.date:
    """The day whose legal rates its target bears: that of delivery, unless it was paid before."""
    if source.prepaid or traits(source.kind).is_credit:
        return source.date
    if source.confirmation and source.confirmation.date:
        return source.confirmation.date
    if signed := [line.signed_day for line in source.lines if line.signed_day]:
        return max(signed)
    return _delivered(source.delivery_date, source, kind, date) or source.delivery_date or source.date


def _delivered(day: dt.date | None, source: Source, kind: str, date: dt.date) -> dt.date | None:
    day = _expected(day, source, kind, date)
    return min(day, date) if day and source.confirmation else day  # what is confirmed has happened


def _expected(day: dt.date | None, source: Document, kind: str, date: dt.date) -> dt.date | None:
    if source.kind == DELIVERY_NOTE:  # one that 0.2.0 made has only its order's day
        is_stated = source.batch_id is None or source.reference is not None
        day = day if day and is_stated else max(day or source.date, source.date)
    if kind == DELIVERY_NOTE:
        return max(day or date, date)
    if kind == INVOICE:
        return day or date
    return day or (source.date if (source.kind, kind) == (INVOICE, CREDIT_NOTE) else None)


def set_delivered(document: Document, day: dt.date) -> None:
    """A confirmation's day holds for all its lines, whatever their sources said."""
    document.delivery_start, document.delivery_date = None, day
    for line in document.lines:
        line.delivery_date = None


def gather(document: Document, lines: Sequence[tuple[Document, Line]]) -> None:
    """Each of its lines comes with the head that has spoken for it so far."""
    document.order_number = shared([head.order_number or _order_of(line, head) for head, line in lines])
    for name in ("despatch_number", "customer_order_number", "delivery_date"):
        values = [getattr(line, name) or getattr(head, name) for head, line in lines]
        setattr(document, name, common := shared(values))
        for (_, line), value in zip(lines, values, strict=True):
            setattr(line, name, None if common else value)
    days = [line.delivery_date for _, line in lines if line.delivery_date]
    if len(days) == len(lines):
        document.delivery_start, document.delivery_date = min(days), max(days)
    else:
        document.delivery_start = None


def _order_of(line: Line, head: Document) -> str | None:
    """A merged line that has no order goes by the number of its delivery note."""
    return None if line.order_number == (line.despatch_number or head.despatch_number) else line.order_number
