"""A credit note that rebills makes its quantity pending on the order again. Voiding it takes that back."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import replace

from db.core.database import Transaction
from db.core.session import Session
from db.documents import document_lines, documents, lineage, open_documents, pools, sources
from db.documents.pools import Shift
from db.model.access import Reach
from db.model.codes import DocumentStatus
from db.model.corrections import NO_CORRECTIONS, Refund
from db.model.documents import ZERO, Document, Line
from db.model.sources import OpenLine
from db.model.tidying import tidy
from db.postings import counts
from domain.documents.buyers import is_renamed
from domain.documents.composing.sharing import FOR_REFUNDS
from domain.documents.corrections import allowances
from domain.documents.credits.loading import load_invoices
from domain.documents.loading import with_lines
from domain.documents.money import fraction_of


def _terms(document: Document) -> tuple[object, ...]:
    return document.branch, tidy(document.account or ""), document.currency, document.prices_include_tax


def _has_adjustments_in_place(order: Document, invoice: Document) -> bool:
    """An edit may move them while nothing is billed. One that it has taken away would go unnoticed."""
    types = dict(enumerate(each.type for each in order.adjustments))
    own = (each for each in invoice.adjustments if each.source_id == order.id)
    return all(x.source_position == FOR_REFUNDS or types.get(x.source_position or 0) is x.type for x in own)


def _credited(credit: Document, invoice: Document) -> list[tuple[Line, Line]]:
    billed = {line.id: line for line in invoice.lines}
    return [(line, billed[line.source_line_id or 0]) for line in credit.lines]


async def move(
    tx: Transaction, tenant_id: int, credits: Sequence[tuple[Document, Document]], sign: int
) -> None:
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
    if deducting := [pair for pair in credits if allowances.has_deductions(pair[0])]:
        await _move_refunds(tx, tenant_id, deducting, sign)


async def _move_refunds(
    tx: Transaction, tenant_id: int, credits: Sequence[tuple[Document, Document]], sign: int
) -> None:
    sources = {own.id: own.source_line_id or 0 for pair in credits for _, own in _credited(*pair)}
    owners = {x.line_id: x.document_id for x in await tx.all(document_lines.owners(list(sources.values())))}
    order_of: dict[int | None, int] = {line_id: owners[source_id] for line_id, source_id in sources.items()}
    added: list[tuple[int, Refund]] = []
    if sign < 0:
        credited = await load_invoices(tx, tenant_id, list({invoice.id for _, invoice in credits}))
        for credit, invoice in credits:
            added += allowances.deducted(credit, invoice, credited[invoice.id].credits, order_of)
    moved, corrected = {credit.id for credit, _ in credits}, []
    for order in await tx.all(documents.by_ids(Reach(tenant_id), list(set(owners.values())))):
        known = order.corrections or NO_CORRECTIONS
        refunds = [each for each in known.refunds if each.credit_id not in moved]
        refunds += [refund for order_id, refund in added if order_id == order.id]
        corrected.append(documents.Corrected(order.id, replace(known, refunds=tuple(refunds)).or_none))
    await tx.run(documents.correct(corrected))


async def taken_again(session: Session, tenant_id: int, rows: Sequence[Document]) -> list[Document]:
    """The credit notes of which something that they gave back is held, billed again or changed."""
    if not rows:
        return []
    reach = Reach(tenant_id)

    async def owners(lines: Iterable[Line | OpenLine]) -> dict[int, Document]:
        ids = list({line.document_id for line in lines})
        return {row.id: row for row in await session.all(documents.by_ids(reach, ids))}

    credits = await with_lines(session, [replace(row, lines=[]) for row in rows])
    billed_ids = [line.source_line_id or 0 for credit in credits for line in credit.lines]
    billed = {line.id: line for line in await session.all(document_lines.by_ids(reach, billed_ids))}
    invoices = await owners(billed.values())
    field_of = {line.id: invoices[line.document_id].source_field or "" for line in billed.values()}
    ordered: dict[tuple[str, int | None], OpenLine] = {}
    for field in set(field_of.values()):
        line_ids = [line.source_line_id or 0 for line in billed.values() if field_of[line.id] == field]
        for own in await session.all(sources.lines(OpenLine, field, [], line_ids)):
            ordered[field, own.id] = own
    orders = await owners(ordered.values())
    order_of = {
        line.id: line.document_id for line in await session.all(document_lines.of_documents(list(orders)))
    }
    made = await session.all(document_lines.by_sources(reach, list(order_of)))
    targets = await owners(made)
    # A line gets its id under its order's lock, whereas a document's may have been drawn long before.
    last_of_line: defaultdict[tuple[str | None, int], int] = defaultdict(int)
    last_of_order = last_of_line.copy()
    for line in made:  # in the order of their ids
        if (target := targets[line.document_id]).status is not DocumentStatus.VOID:
            source_id = line.source_line_id or 0
            last_of_line[target.source_field, source_id] = line.id
            last_of_order[target.source_field, order_of[source_id]] = line.id

    def is_free(credit: Document, line: Line) -> bool:
        source = billed[line.source_line_id or 0]
        field = field_of[source.id]
        own = ordered.get((field, source.source_line_id))
        if own is None or own.item != tidy(line.item) or not line.quantity <= own.available == own.pending:
            return False
        order = orders[own.document_id]
        if order.status is DocumentStatus.VOID or _terms(order) != _terms(credit):
            return False
        if is_renamed(order.buyer, credit):
            return False
        if not _has_adjustments_in_place(order, invoices[source.document_id]):
            return False
        # Any later part of the order may have taken these again.
        if credit.adjustments or credit.rounding or (credit.paid_amount and not order.prepaid):
            return last_of_order[field, order.id] < credit.lines[0].id
        return last_of_line[field, own.id] < credit.lines[0].id

    return [credit for credit in credits if not all(is_free(credit, line) for line in credit.lines)]
