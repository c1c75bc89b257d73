"""Converting one chunk, in one transaction: lock, load, decide, write."""

import time
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property

from prometheus_client import Histogram

from db.batches import batch_lines, confirmations
from db.batches.batch_lines import Span
from db.batches.batches import Position
from db.core import locks
from db.core.database import Database, Transaction
from db.core.statement import Proviso
from db.documents import document_lines, lineage, stock
from db.model.access import Reach
from db.model.batches import BatchRow, HeldLine
from db.model.codes import BatchStatus, LineStatus
from db.model.sources import Source
from domain.batches import named_returns
from domain.batches.run import targets
from domain.batches.run.pipeline import PipelineSlot
from domain.batches.run.stock_and_numbers import (
    Forecast,
    QuantityByItem,
    StockAndNumbers,
    UnderLocks,
    store_of,
)
from domain.batches.run.verdicts import Decision
from domain.batches.settling import Settlement
from domain.batches.sources import load_sources, rests_of
from domain.conversions import crediting, options
from domain.conversions.actions import registry
from domain.conversions.actions.api import StockUse
from domain.conversions.actions.isolation import call_in_thread
from domain.conversions.usable import Converting
from domain.documents.corrections.credited import count_as_corrections
from domain.documents.corrections.review import review_edited
from domain.documents.dropping.ledger import lock_with_sources
from domain.documents.dropping.rests import drop_rests
from domain.foundation.activity.recording import Author

CHUNK_SECONDS = Histogram(
    "batchwright_chunk_seconds",
    "Time to decide, write and commit one chunk",
    buckets=(0.002, 0.005, 0.01, 0.025, 0.05, 0.1, 0.25, 1, 5, 20),
)


@dataclass(frozen=True)
class Run:
    """A leased batch, with its definition as it is during this turn."""

    batch: BatchRow
    conversion: Converting
    action_seconds: float

    @cached_property
    def reach(self) -> Reach:
        return Reach(self.batch.tenant_id)

    @cached_property
    def is_built_in(self) -> bool:
        """The built-in actions are known to be quick."""
        return self.conversion.definition.action_name in registry.BUILT_IN

    @cached_property
    def rebills(self) -> bool:
        return crediting.rebills(self.conversion.definition, self.batch.options)

    @cached_property
    def credits_returns(self) -> bool:
        return crediting.credits_returns(self.conversion.definition)

    @cached_property
    def stock_use(self) -> StockUse:
        return options.stock_use(self.conversion.definition, self.batch.options)


async def convert_on_forecast(
    db: Database, run: Run, spans: Sequence[Span], position: Position, slot: PipelineSlot, forecast: Forecast
) -> None:
    """Does all but the shared write early. That write raises ProvisoFailed if the forecast was wrong."""
    async with slot.transaction(db, locks.share_setup(run.batch.tenant_id)) as tx:
        decision = await _load(tx, run, spans)
        started = time.monotonic()
        async with slot.deciding():
            settlement = await _decide(tx, run, decision, forecast, position)
        await settlement.write_own(tx)
        async with slot.writing():
            await _write(tx, run, decision, settlement, slot)
    CHUNK_SECONDS.observe(time.monotonic() - started)


async def convert_under_locks(
    db: Database, run: Run, spans: Sequence[Span], position: Position, slot: PipelineSlot
) -> None:
    """Locks and reads the stock and the series, so the next chunk waits for all but the loading."""
    async with slot.transaction(db, locks.share_setup(run.batch.tenant_id)) as tx:
        decision = await _load(tx, run, spans)
        started = time.monotonic()
        if run.is_built_in:  # before any lock that others wait for, as if stock sufficed
            decision.ask_action(None)
        async with slot.writing():
            settlement = await _decide(tx, run, decision, UnderLocks(run.batch, run.stock_use), position)
            await _write(tx, run, decision, settlement, slot)
    CHUNK_SECONDS.observe(time.monotonic() - started)


async def rehearse(db: Database, run: Run, spans: Sequence[Span]) -> None:
    """Only find out whether the action can cope with these records."""
    async with db.transaction(locks.share_setup(run.batch.tenant_id)) as tx:
        await _ask_action(tx, run, await _load(tx, run, spans), UnderLocks(run.batch, run.stock_use))


async def _load(tx: Transaction, run: Run, spans: Sequence[Span]) -> Decision:
    batch, ids = run.batch, [span.document_id for span in spans]
    if run.rebills or batch.drops_from_made:  # their orders change too
        await lock_with_sources(tx, batch.tenant_id, ids)
    elif run.credits_returns:
        await named_returns.lock_with_invoices(tx, batch.tenant_id, ids)
    found = await load_sources(tx, run.reach, run.conversion, ids, batch.document_date, batch)
    deleted = await _deleted_lines(tx, batch, spans, found.values())
    return Decision(batch, run.conversion.definition, found, deleted)


async def _deleted_lines(
    tx: Transaction, batch: BatchRow, spans: Sequence[Span], found: Iterable[Source]
) -> list[HeldLine]:
    """The batch's pending lines whose source is gone."""
    present = {line.id for source in found for line in source.lines if line.reserved}
    if len(present) == sum(span.line_count for span in spans):
        return []
    pending = await tx.all(batch_lines.within(HeldLine, batch, LineStatus.PENDING, spans))
    return [held for held in pending if held.line_id not in present]


async def _ask_action(
    tx: Transaction, run: Run, decision: Decision, shared: StockAndNumbers
) -> QuantityByItem:
    """Returns the stock that its answer rests on."""
    is_limited = run.stock_use is StockUse.TAKES
    on_hand = await shared.on_hand(tx, decision.needed) if run.stock_use else {}
    if not run.is_built_in:
        shown = dict(on_hand) if is_limited else None
        await call_in_thread(lambda: decision.ask_action(shown), run.action_seconds)
    elif is_limited and not decision.is_covered_by(on_hand):
        decision.ask_action(dict(on_hand))
    elif not decision.is_answered:
        decision.ask_action(None)
    return on_hand


async def _decide(
    tx: Transaction, run: Run, decision: Decision, shared: StockAndNumbers, position: Position
) -> Settlement:
    """The writes that convert the chunk and leave the batch at `position`."""
    on_hand = await _ask_action(tx, run, decision, shared)
    moved = decision.stock_moves()
    provisos = _moving_stock(run, decision.needed, on_hand, moved) + shared.use(decision.needed, moved)
    writes = []
    if decision.documents:
        drawn, drawing = await shared.draw(tx, len(decision.documents))
        provisos += drawing
        writes = await targets.make(tx, run.batch, run.conversion.definition, decision, drawn)
    if decision.refunded:
        await named_returns.close(tx, run.batch.tenant_id, list(decision.refunded.values()))
    settlement = Settlement(run.batch, list(decision.results.values()), position=position, is_attempt=True)
    settlement.provisos += provisos
    settlement.shared_writes += writes
    if lines := [line for document in decision.documents for line in document.lines]:
        settlement.own_writes.append(document_lines.insert(lines))
        if run.batch.is_confirmed:
            made = {(decision.source_of(x).id, x.document_id) for x in lines if x.source_line_id}
            settlement.own_writes.append(confirmations.note_targets(run.batch.id, list(made)))
    return settlement


async def _write(
    tx: Transaction, run: Run, decision: Decision, settlement: Settlement, slot: PipelineSlot
) -> None:
    if await settlement.write(tx) is not BatchStatus.PROCESSING:
        slot.abandon_followers()
    if run.batch.is_confirmed:
        await _drop_rests(tx, run, decision)
    if run.rebills:
        invoice_ids = [decision.source_of(credit.lines[0]).id for credit in decision.documents]
        await review_edited(tx, run.batch.tenant_id, await tx.all(lineage.source_document_ids(invoice_ids)))
    elif run.credits_returns:
        await count_as_corrections(tx, run.batch.tenant_id, decision.documents)


async def _drop_rests(tx: Transaction, run: Run, decision: Decision) -> None:
    """Of the confirmations that were converted."""
    made = {
        decision.source_of(x).id: x for each in decision.documents for x in each.lines if x.source_line_id
    }
    rests = [
        rest._replace(target_id=made[rest.source_id].document_id)
        for rest in rests_of(map(decision.source_of, made.values()))
    ]
    by = Author(run.batch.tenant_id, run.batch.created_by)
    await drop_rests(tx, by, run.conversion.definition.source_kind, run.conversion.field, rests)


def _moving_stock(
    run: Run, needed: QuantityByItem, on_hand: QuantityByItem, moved: QuantityByItem
) -> list[Proviso]:
    if run.stock_use is StockUse.TAKES:
        return [stock.take(store_of(run.batch), needed, on_hand, moved)]
    return [stock.add(store_of(run.batch), moved)] if moved else []
