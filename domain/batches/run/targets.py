"""Numbering and storing the documents that a chunk makes."""

from collections import defaultdict
from decimal import Decimal
from typing import Any

from db.core.statement import Statement
from db.documents import document_lines, documents, open_documents, stock
from db.documents.stock import Amount, Store
from db.model.batches import BatchRow
from db.model.codes import EventType
from db.outbox import events
from domain.batches.run.verdicts import Decision
from domain.conversions.actions.api import StockUse
from domain.documents import money
from domain.setup.series import Draw


def make(
    batch: BatchRow, store: Store, stock_use: StockUse, decision: Decision, drawn: Draw
) -> list[Statement[Any]]:
    """The writes that create the documents. Also tells each converted line's result what it came to."""
    made, ids = decision.documents, drawn.document_ids
    moved: defaultdict[str, Decimal] = defaultdict(Decimal)
    for position, document in enumerate(made):
        document.id, document.number = ids[position], drawn.numbers[position]
        document.series_run, document.serial = drawn.run, drawn.first_serial + position
        document.batch_id, document.batch_number = batch.id, batch.number
        document.conversion_key, document.created_by = batch.conversion_key, batch.created_by
        document.source_field, document.stock_sign = batch.pending_quantity_field, stock_use
        for line in document.lines:
            result = decision.results[line.source_line_id or 0]
            line.document_id = result.result_document_id = document.id
            result.amount, result.net = money.line_amount(line), line.net
            if stock_use and line.stocked:
                moved[line.item] += line.quantity * stock_use

    writes = [
        documents.insert(batch.tenant_id, made),
        document_lines.insert([line for document in made for line in document.lines]),
        open_documents.open_made(batch, ids),
        events.add(batch.tenant_id, EventType.DOCUMENTS_CREATED, batch.company, batch.branch, ids),
    ]
    return [*writes, stock.move(store, list(map(Amount._make, moved.items())))] if moved else writes
