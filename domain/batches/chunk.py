"""Converting one chunk, in one transaction: lock, load, decide, write."""

from collections.abc import Sequence
from dataclasses import dataclass
from decimal import Decimal

from prometheus_client import Histogram

from db import batch_lines, locks, sources, stock
from db.batch_lines import Span, WorkLine
from db.batch_row import BatchRow
from db.batches import Position
from db.codes import BatchStatus, LineStatus
from db.conversions import ConversionRow
from db.database import Transaction, transactional
from db.scope import Reach
from db.sources import Source
from db.stock import Store
from domain.batches import targets, verdicts
from domain.batches.settling import settle
from domain.conversions.actions import registry
from domain.conversions.actions.api import StockUse
from domain.conversions.actions.isolation import call_in_thread
from domain.documents import series

CHUNK_SECONDS = Histogram(
    "batchwright_chunk_seconds",
    "Time to convert one chunk, up to its commit",
    buckets=(0.002, 0.005, 0.01, 0.025, 0.05, 0.1, 0.25, 1, 5, 20),
)


@dataclass(frozen=True, slots=True)
class Run:
    """A leased batch, with its definition as it is during this turn."""

    batch: BatchRow
    definition: ConversionRow
    action_seconds: float

    @property
    def tenant_id(self) -> int:
        return self.batch.tenant_id


@transactional
async def convert_chunk(
    tx: Transaction, run: Run, spans: Sequence[Span], position: Position, *, rehearse: bool = False
) -> BatchStatus:
    """A rehearsal only finds out whether the action can cope with these records."""
    with CHUNK_SECONDS.time():
        batch, definition = run.batch, run.definition
        ids = [span.document_id for span in spans]
        reading = sources.heads(
            Source, Reach(batch.tenant_id), batch.source_kind, definition.criteria, ids, lock=True
        )
        found = {source.id: source for source in await tx.all(reading)}
        if len(found) < len(ids):
            await tx.run(locks.deleted_sources(batch.id))
        lines = await tx.all(batch_lines.within(WorkLine, batch, LineStatus.PENDING, spans))
        decision = verdicts.Decision(definition, batch.options, found, lines)

        store, stock_use = (
            Store(batch.tenant_id, batch.company or "", batch.branch or ""),
            registry.stock_use(definition),
        )
        on_hand = await _lock_stock(tx, store, stock_use, decision.stocked_items())
        if definition.action_name in registry.BUILT_IN:
            decision.ask_action(on_hand)
        else:
            await call_in_thread(lambda: decision.ask_action(on_hand), run.action_seconds)
        if rehearse:
            return batch.status

        writes = []
        if decision.drafts:
            year, count = batch.document_date.year, len(decision.drafts)
            drawn = await series.draw(
                tx,
                batch.tenant_id,
                store.company,
                batch.target_kind,
                year=year,
                branch=batch.branch,
                count=count,
            )
            writes = targets.make(batch, store, stock_use, decision, drawn)
        return await settle(tx, batch, decision.endings, *writes, position=position, is_attempt=True)


async def _lock_stock(
    tx: Transaction, store: Store, use: StockUse, items: list[str]
) -> dict[str, Decimal] | None:
    """Returns the levels if the action has to keep within them."""
    if use is StockUse.ADDS:
        await tx.run(stock.lock_creating(store, items))
    if use is not StockUse.TAKES:
        return None
    return {level.item: level.on_hand for level in await tx.all(stock.lock(store, items))}
