"""Turning an action's drafts into priced, numbered documents."""

from collections import defaultdict
from collections.abc import Sequence
from decimal import Decimal
from typing import Any

from db import document_lines, documents, events, open_documents, stock
from db.batch_row import BatchRow
from db.codes import DocumentStatus, EventType
from db.document_lines import MadeLine
from db.documents import Header, Origin
from db.rows import Json
from db.sources import Source
from db.statement import Statement
from db.stock import Amount, Store
from domain.batches.verdicts import Decision, Draft
from domain.conversions.actions.api import StockUse
from domain.documents import money
from domain.documents.series import Draw


def make(
    batch: BatchRow, store: Store, stock_use: StockUse, decision: Decision, drawn: Draw
) -> list[Statement[Any]]:
    """The writes that create the documents. Also tells each converted line's ending what it came to."""
    headers, lines = [], []
    moved: defaultdict[str, Decimal] = defaultdict(Decimal)
    for draft, document_id, number in zip(decision.drafts, drawn.document_ids, drawn.numbers, strict=True):
        sources = [decision.sources[i] for i in dict.fromkeys(line.document_id for line, _ in draft.lines)]
        currency = sources[0].currency
        for position, (line, ending) in enumerate(draft.lines, 1):
            ending.result_document_id = document_id
            ending.amount = money.line_amount(ending.processed, line.unit_price, line.discount_percent)
            ending.net = money.instalment(ending.amount, line.billed_amount, line.billed_net, currency)
            lines.append(MadeLine(document_id, position, line.line_id, ending.processed, ending.net))
            if stock_use and line.stocked:
                moved[line.item] += ending.processed * stock_use
        headers.append(_header(batch, store, document_id, number, draft, sources))

    origin = Origin(
        batch.tenant_id,
        batch.created_by,
        batch.id,
        batch.number,
        batch.conversion_key,
        batch.pending_quantity_field,
        stock_use,
        drawn.run,
        drawn.first_serial,
    )
    ids = drawn.document_ids
    writes = [
        documents.insert_made(origin, headers),
        document_lines.insert_made(lines),
        open_documents.open_made(batch, ids),
        events.add(batch.tenant_id, EventType.DOCUMENTS_CREATED, batch.company, batch.branch, ids),
    ]
    return [*writes, stock.move(store, list(map(Amount._make, moved.items())))] if moved else writes


def _header(
    batch: BatchRow, store: Store, document_id: int, number: str, draft: Draft, sources: Sequence[Source]
) -> Header:
    newest = sources[-1]
    taxed_nets = [(line.tax_percent, ending.net) for line, ending in draft.lines]
    return Header(
        document_id,
        batch.target_kind,
        store.company,
        store.branch,
        number,
        DocumentStatus.CONFIRMED,
        batch.document_date,
        newest.currency,
        newest.account,
        *(_buyer(newest) if len(sources) == 1 else _shared_buyer(sources)),
        _shared_attributes(sources) | draft.attributes,
        len(draft.lines),
        *money.totals(taxed_nets, newest.currency),
    )


Buyer = tuple[str | None, str | None, str | None, str | None, int | None]


def _buyer(source: Source) -> Buyer:
    return (
        source.account_name,
        source.account_address,
        source.account_tax_id,
        source.buyer_reference,
        source.payment_days,
    )


def _shared_buyer(sources: Sequence[Source]) -> Buyer:
    """The latest details given, a reference only if all agree, and the shortest payment term."""
    names, addresses, tax_ids, references, terms = zip(*map(_buyer, sources), strict=True)
    name, address, tax_id = (
        next(filter(None, reversed(given)), None) for given in (names, addresses, tax_ids)
    )
    reference = references[0] if len(set(references)) == 1 else None
    return name, address, tax_id, reference, min((days for days in terms if days is not None), default=None)


def _shared_attributes(sources: Sequence[Source]) -> Json:
    shared = sources[0].attributes
    for source in sources[1:]:
        shared = {key: value for key, value in shared.items() if source.attributes.get(key, ...) == value}
    return shared
