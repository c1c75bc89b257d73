"""Converting one chunk, in one transaction: lock, load, decide, write."""

import asyncio
from collections.abc import Iterable, Sequence
from contextlib import AsyncExitStack
from dataclasses import dataclass
from decimal import Decimal
from functools import cached_property
from typing import Any

from prometheus_client import Histogram

from db.batches import batch_lines
from db.batches.batch_lines import Span
from db.batches.batches import Position
from db.core import locks
from db.core.database import Database, Transaction
from db.core.statement import Statement
from db.documents import documents, lineage, stock
from db.documents.stock import Store
from db.model.access import Reach
from db.model.batches import BatchRow, HeldLine
from db.model.codes import BatchStatus, LineStatus
from db.model.sources import Source
from domain.batches.run import targets
from domain.batches.run.verdicts import Decision
from domain.batches.settling import settle
from domain.batches.sources import load_sources
from domain.conversions import crediting
from domain.conversions.actions import registry
from domain.conversions.actions.api import StockUse
from domain.conversions.actions.isolation import call_in_thread
from domain.conversions.usable import Converting
from domain.setup import series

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

    @property
    def is_built_in(self) -> bool:
        """The built-in actions are known to be quick."""
        return self.conversion.definition.action_name in registry.BUILT_IN


class OpenChunk:
    """A chunk whose sources are locked and loaded. `convert` or `close` ends its transaction."""

    def __init__(self, run: Run, tx: Transaction, transaction: AsyncExitStack, decision: Decision) -> None:
        self._run, self._tx, self._transaction, self._decision = run, tx, transaction, decision
        self._store = Store(run.batch.tenant_id, run.batch.company or "", run.batch.branch or "")
        definition = run.conversion.definition
        restocks = crediting.restocks(definition, run.batch.options)
        self._stock_use = StockUse.ADDS if restocks else registry.stock_use(definition)

    @classmethod
    async def load(
        cls, db: Database, run: Run, spans: Sequence[Span], decide_after: asyncio.Event | None = None
    ) -> "OpenChunk":
        """Deciding blocks this process, so it can wait until the chunk before is busy in the database."""
        batch, definition = run.batch, run.conversion.definition
        ids = [span.document_id for span in spans]
        async with AsyncExitStack() as stack:
            tx = await stack.enter_async_context(db.transaction(locks.share_setup(batch.tenant_id)))
            if crediting.rebills(definition, batch.options):  # their orders change too
                await tx.run(
                    documents.lock(batch.tenant_id, [*ids, *await tx.all(lineage.source_document_ids(ids))])
                )
            found = await load_sources(tx, run.reach, run.conversion, ids, batch)
            deleted = await _deleted_lines(tx, batch, spans, found.values())
            if decide_after:
                await decide_after.wait()
            decision = Decision(batch, definition, found, deleted)
            if run.is_built_in:  # it supposes that stock suffices, and is asked again if not
                decision.ask_action(None)
            return cls(run, tx, stack.pop_all(), decision)

    async def convert(self, position: Position, writing: asyncio.Event | None = None) -> BatchStatus:
        """Sets `writing` as the database gets its longest piece of work, which leaves this process idle."""
        with CHUNK_SECONDS.time():
            async with self._transaction:
                await self._ask_action()
                writes = await self._make_targets() if self._decision.documents else []
                results = list(self._decision.results.values())
                if writing:
                    writing.set()
                return await settle(
                    self._tx, self._run.batch, results, *writes, position=position, is_attempt=True
                )

    async def rehearse(self) -> None:
        """Only find out whether the action can cope with these records."""
        async with self._transaction:
            await self._ask_action()

    async def close(self) -> None:
        await self._transaction.aclose()

    async def _ask_action(self) -> None:
        on_hand = await _lock_stock(self._tx, self._store, self._stock_use, self._decision.stocked_items())
        if not self._run.is_built_in:
            await call_in_thread(lambda: self._decision.ask_action(on_hand), self._run.action_seconds)
        elif on_hand is not None and not self._decision.is_covered_by(on_hand):
            self._decision.ask_action(on_hand)

    async def _make_targets(self) -> list[Statement[Any]]:
        batch, store = self._run.batch, self._store
        drawn = await series.draw(
            self._tx,
            batch.tenant_id,
            store.company,
            batch.target_kind,
            day=batch.document_date,
            branch=batch.branch,
            count=len(self._decision.documents),
        )
        return await targets.make(
            self._tx, batch, self._run.conversion.definition, store, self._decision, drawn
        )


async def _deleted_lines(
    tx: Transaction, batch: BatchRow, spans: Sequence[Span], found: Iterable[Source]
) -> list[HeldLine]:
    """The batch's pending lines whose source is gone."""
    present = {line.id for source in found for line in source.lines if line.reserved}
    if len(present) == sum(span.line_count for span in spans):
        return []
    pending = await tx.all(batch_lines.within(HeldLine, batch, LineStatus.PENDING, spans))
    return [held for held in pending if held.line_id not in present]


async def _lock_stock(
    tx: Transaction, store: Store, use: StockUse, items: list[str]
) -> dict[str, Decimal] | None:
    """Returns the levels if the action has to keep within them."""
    if use is StockUse.ADDS:
        await tx.run(stock.lock_creating(store, items))
    if use is not StockUse.TAKES:
        return None
    return {level.item: level.on_hand for level in await tx.all(stock.lock(store, items))}
