"""The stock and the numbers that a chunk uses up, which are all that it needs from the chunk before it."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from decimal import Decimal
from typing import Protocol

from db.batches import batch_lines
from db.batches.batch_lines import Span
from db.core.database import Transaction
from db.core.statement import Proviso
from db.documents import stock
from db.documents.stock import Store
from db.model.batches import BatchRow
from db.setup import series as series_rows
from db.setup.series import WithIds
from domain.conversions.actions.api import StockUse
from domain.foundation.setup import numbering, series
from domain.foundation.setup.series import Draw

QuantityByItem = Mapping[str, Decimal]


def store_of(batch: BatchRow) -> Store:
    return Store(batch.tenant_id, batch.company or "", batch.branch or "")


class StockAndNumbers(Protocol):
    async def on_hand(self, tx: Transaction, needed: QuantityByItem) -> dict[str, Decimal]:
        """Without the items that have no record. A level that covers the need may be understated."""

    async def draw(self, tx: Transaction, count: int) -> tuple[Draw, list[Proviso]]:
        """The numbers, and what the chunk's write must do to be sure of them."""

    def use(self, needed: QuantityByItem, moved: QuantityByItem) -> list[Proviso]:
        """Notes the moves. Returns what the chunk's write must check besides the levels."""


@dataclass(frozen=True)
class UnderLocks:
    """Asks the database, which is always right, but costs two round trips while the next chunk waits."""

    batch: BatchRow
    stock_use: StockUse

    async def on_hand(self, tx: Transaction, needed: QuantityByItem) -> dict[str, Decimal]:
        lock = stock.lock_creating if self.stock_use is StockUse.ADDS else stock.lock
        levels = await tx.all(lock(store_of(self.batch), list(needed)))
        return {level.item: level.on_hand for level in levels}

    async def draw(self, tx: Transaction, count: int) -> tuple[Draw, list[Proviso]]:
        batch = self.batch
        key = batch.tenant_id, batch.company or "", batch.target_kind
        return await series.draw(tx, *key, day=batch.document_date, branch=batch.branch, count=count), []

    def use(self, needed: QuantityByItem, moved: QuantityByItem) -> list[Proviso]:
        return []


@dataclass(frozen=True)
class Forecast:
    """Supposes that for one turn only this batch changes them. Each chunk's write checks that it was so."""

    batch: BatchRow
    counter: WithIds
    scarce: dict[str, Decimal | None]  # the levels that may not last the turn; None where there is no record

    async def on_hand(self, tx: Transaction, needed: QuantityByItem) -> dict[str, Decimal]:
        levels = ((item, self.scarce.get(item, quantity)) for item, quantity in needed.items())
        return {item: level for item, level in levels if level is not None}

    async def draw(self, tx: Transaction, count: int) -> tuple[Draw, list[Proviso]]:
        batch, counter = self.batch, self.counter
        period = numbering.period(counter, batch.document_date)
        counter.issued[period] = counter.issued.get(period, 0) + count
        drawn = series.latest(counter, count, batch.document_date, batch.branch)
        del counter.document_ids[:count]
        return drawn, [series_rows.advance(batch.tenant_id, counter, period, count)]

    def use(self, needed: QuantityByItem, moved: QuantityByItem) -> list[Proviso]:
        for item in self.scarce.keys() & moved.keys():
            self.scarce[item] = (self.scarce[item] or 0) + moved[item]
        unrecorded = [item for item in needed if self.scarce.get(item, 0) is None]
        return [stock.has_no_record(store_of(self.batch), unrecorded)] if unrecorded else []


async def forecast(
    tx: Transaction, batch: BatchRow, spans: Sequence[Span], *, takes_stock: bool
) -> Forecast | None:
    """For an action that makes at most one document of a record. None until the series exists."""
    store = store_of(batch)
    counter = await tx.first(series_rows.peek(store.tenant_id, store.company, batch.target_kind, len(spans)))
    if counter is None:
        return None
    scarce = await tx.all(batch_lines.scarce_items(batch.id, store, spans)) if takes_stock else []
    return Forecast(batch, counter, dict(scarce))
