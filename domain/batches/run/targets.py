"""Numbering and storing the documents that a chunk makes."""

from typing import Any

from db.core.database import Transaction
from db.core.statement import Statement
from db.documents import credit_notes, documents, open_documents, pools
from db.model.batches import BatchRow
from db.model.codes import EventType
from db.model.conversions import ConversionRow
from db.model.documents import EXACT, ZERO, Line
from db.model.kinds import traits
from db.outbox import events, mails
from domain.batches.run.verdicts import Decision
from domain.conversions import options
from domain.documents import rebilling
from domain.foundation.setup.series import Draw


async def make(
    tx: Transaction, batch: BatchRow, definition: ConversionRow, decision: Decision, drawn: Draw
) -> list[Statement[Any]]:
    """The writes that create the documents, but not their lines. Also tells each result what it came to."""
    made, ids = decision.documents, drawn.document_ids
    unreserved = []
    for position, document in enumerate(made):
        document.id, document.number = ids[position], drawn.numbers[position]
        document.series_run, document.serial = drawn.run, drawn.first_serial + position
        document.batch_id, document.batch_number = batch.id, batch.number
        document.conversion_key, document.created_by = batch.conversion_key, batch.created_by
        document.source_field = batch.pending_quantity_field
        for line in document.lines:
            line.document_id = document.id
            if result := decision.results.get(line.source_line_id or 0):
                result.result_document_id = document.id
                if line.source_quantity is None:
                    result.exact_amount, result.amount = line.exact_amount or ZERO, line.amount or ZERO
                else:  # one of several, perhaps
                    result.exact_amount = EXACT.add(result.exact_amount, line.exact_amount or ZERO)
                    result.amount = EXACT.add(result.amount, line.amount or ZERO)
            elif line.source_line_id:
                unreserved.append(line)

    if unreserved:
        await _take_unreserved(tx, batch, unreserved, decision)
    if decision.invoices and (goods := [x for each in made for x in each.lines if x.credited_line_id]):
        await tx.run(credit_notes.take_goods(goods))
    await rebilling.move(
        tx, batch.tenant_id, [(each, decision.source_of(each.lines[0])) for each in made if each.rebills], -1
    )
    writes = [
        documents.insert(batch.tenant_id, made),
        events.add(batch.tenant_id, EventType.DOCUMENTS_CREATED, batch.company, batch.branch, ids),
    ]
    if options.sends(definition, batch.options):
        writes.append(mails.add_for_made(batch, ids))
    if not traits(batch.target_kind).is_booked:
        writes.append(open_documents.open_made(batch, ids))
    return writes


async def _take_unreserved(tx: Transaction, batch: BatchRow, lines: list[Line], decision: Decision) -> None:
    """Discounts that came along with their goods. Their pools may not exist yet."""
    sources = {source.id: source for source in map(decision.source_of, lines)}
    quantities = {line.id: line.quantity for source in sources.values() for line in source.lines}
    shifts = [pools.Shift.making(line)._replace(converted=line.converted_quantity) for line in lines]
    await tx.run(pools.hold(batch, [pools.Hold(s.line_id, quantities[s.line_id], ZERO) for s in shifts]))
    await tx.run(pools.shift(batch.pending_quantity_field, shifts))
    await tx.run(open_documents.close_exhausted(list(sources)))
