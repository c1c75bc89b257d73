"""A credit note that rebills makes its quantity pending on the order again. Voiding it takes that back."""

from collections.abc import Mapping, Sequence

from db.core.database import Transaction
from db.documents import document_lines, documents, lineage, open_documents, pools, sources
from db.documents.pools import Shift
from db.model.access import Reach
from db.model.codes import DocumentStatus
from db.model.documents import ZERO, Document, Line
from db.model.sources import OpenLine
from db.model.tidying import tidy
from db.postings import counts
from domain.documents.money import fraction_of


def _terms(document: Document) -> tuple[object, ...]:
    return document.branch, tidy(document.account or ""), document.currency, document.prices_include_tax


def _credited(credit: Document, invoice: Document) -> list[tuple[Line, Line]]:
    billed = {line.id: line for line in invoice.lines}
    return [(line, billed[line.source_line_id or 0]) for line in credit.lines]


async def move(tx: Transaction, credits: Sequence[tuple[Document, Document]], sign: int) -> None:
    """Takes (credit note, invoice) pairs off their locked orders with -1, and puts them back with 1."""
    for field in {invoice.source_field or "" for _, invoice in credits}:
        shifts = [
            Shift(
                billed.source_line_id or 0,
                ZERO,
                sign * line.quantity,
                fraction_of(billed.exact_amount or ZERO, sign * line.quantity, billed.quantity),
                (line.amount or ZERO).copy_negate() if sign < 0 else line.amount or ZERO,
            )
            for credit, invoice in credits
            if invoice.source_field == field
            for line, billed in _credited(credit, invoice)
        ]
        await tx.run(pools.shift(field, shifts))
        await tx.run(pools.note_rebilled(field, [shift.line_id for shift in shifts]))
    if credits:
        orders = await tx.all(lineage.source_document_ids([invoice.id for _, invoice in credits]))
        await tx.run(counts.refit(orders))
        await tx.run(open_documents.refresh(orders))


async def is_still_free(
    tx: Transaction, tenant_id: int, credit: Document, invoice: Document, locked: Mapping[int, Document]
) -> bool:
    """Whether all that the credit note gave back is as it left it: not held, billed again or changed."""
    field, pairs = invoice.source_field or "", _credited(credit, invoice)
    line_ids = [billed.source_line_id or 0 for _, billed in pairs]
    found = {line.id: line for line in await tx.all(sources.lines(OpenLine, field, [], line_ids))}
    for line, billed in pairs:
        own = found.get(billed.source_line_id or 0)
        if own is None or own.item != tidy(line.item) or not line.quantity <= own.available == own.pending:
            return False
        order = locked[own.document_id]
        if order.status is DocumentStatus.VOID or _terms(order) != _terms(credit):
            return False
    if credit.adjustments or credit.rounding:  # any later part of the order may have taken those again
        order_ids = list({line.document_id for line in found.values()})
        line_ids = [line.id for line in await tx.all(document_lines.of_documents(order_ids))]
    made = await tx.all(document_lines.by_sources(Reach(tenant_id), line_ids))
    # A line gets its id under its order's lock, whereas a document's may have been drawn long before.
    later_ids = [line.document_id for line in made if line.id > credit.lines[0].id]
    later = await tx.all(documents.by_ids(Reach(tenant_id), later_ids))
    return not any(each.source_field == field and each.status is not DocumentStatus.VOID for each in later)
