"""What a voided delivery note was to allow for goes to its orders, as its quantity does."""

from collections.abc import Sequence
from dataclasses import replace

from db.core.database import Transaction
from db.documents import document_lines, documents
from db.model.access import Reach
from db.model.corrections import NO_CORRECTIONS
from db.model.documents import Document
from domain.documents.corrections import allowances
from domain.documents.loading import with_lines


async def hand_back_refunds(tx: Transaction, tenant_id: int, voided: Sequence[Document]) -> None:
    """Their sources are locked."""
    notes = [replace(row, lines=[]) for row in voided if row.corrections and row.corrections.refunds]
    if not notes:
        return
    line_ids = [line.source_line_id or 0 for note in await with_lines(tx, notes) for line in note.lines]
    found = await tx.all(document_lines.owners(line_ids))
    owners: dict[int | None, int] = {each.line_id: each.document_id for each in found}
    moved = [each for note in notes for each in allowances.handed_back(note, owners)]
    corrected = [documents.Corrected(note.id, None) for note in notes]
    for order in await tx.all(documents.by_ids(Reach(tenant_id), list(set(owners.values())))):
        known = order.corrections or NO_CORRECTIONS
        refunds = (*known.refunds, *(refund for order_id, refund in moved if order_id == order.id))
        corrected.append(documents.Corrected(order.id, replace(known, refunds=refunds).or_none))
    await tx.run(documents.correct(corrected))
