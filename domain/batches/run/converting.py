"""A turn at converting: chunk after chunk, until the time is up or one of them fails."""

import asyncio
import time
from collections.abc import Sequence

from db.batches import batches
from db.core.database import Database, Transaction, transactional
from db.core.errors import DatabaseUnavailable
from db.model.access import Reach
from db.model.batches import BatchRow, Worker
from domain.batches import planning
from domain.batches.control.retry import regroup, retry_slice
from domain.batches.finishing import finish_if_done
from domain.batches.lease import take_in_hand
from domain.batches.planning import Chunk, position, spans_of
from domain.batches.run import faults, stock_and_numbers
from domain.batches.run.chunk import Run, convert_on_forecast, convert_under_locks
from domain.batches.run.pipeline import Abandoned, PipelineSlot
from domain.batches.run.stock_and_numbers import Forecast
from domain.batches.settling import ProvisoFailed
from domain.conversions.actions.api import StockUse
from domain.conversions.usable import converting

TURN_SECONDS = 0.1  # then the batch gives way to any other that is due
TURNS_IN_A_ROW = 4  # while none is, without claiming and planning again
LINES_UNDER_WAY = 1_500  # about a turn's work, so that a turn of large chunks still ends in time


async def convert_some(db: Database, worker: Worker, batch: BatchRow) -> None:
    if batch.chunk_last:
        await faults.charge_for_death(db, batch)
    elif batch.retry_after is not None:
        await retry_slice(db, batch)
    elif batch.needs_sorting:
        await regroup(db, batch)
    else:
        run, planned, forecast = await _plan(db, batch, worker)
        if planned and faults.is_suspect(batch, planned[0]):
            await faults.run_singly(db, run, planned[0])
        else:
            await _run_chunks(db, run, planned, forecast, _Timer(db))


@transactional
async def _plan(tx: Transaction, batch: BatchRow, worker: Worker) -> tuple[Run, list[Chunk], Forecast | None]:
    conversion = await converting(tx, Reach(batch.tenant_id), batch.conversion_key)
    planned = await planning.next_chunks(
        tx, batch, one_unit_each=conversion.definition.transaction_per_record
    )
    if not planned:
        await finish_if_done(tx, batch.id, found_none_pending=True)
    elif not faults.is_suspect(batch, planned[0]):
        still_runs = await take_in_hand(tx, batch, position(spans_of(planned[0])[0].first - 1, planned[0]))
        planned = planned if still_runs else []
    run = Run(batch, conversion, worker.action_seconds)
    return run, planned, await _forecast(tx, run, planned)


async def _forecast(tx: Transaction, run: Run, planned: Sequence[Chunk]) -> Forecast | None:
    if len(planned) < 2 or not run.is_built_in or await tx.one(batches.shares_its_series(run.batch.id)):
        return None
    spans = [span for chunk in planned for span in spans_of(chunk)]
    return await stock_and_numbers.forecast(tx, run.batch, spans, takes_stock=run.stock_use is StockUse.TAKES)


class _Timer:
    """Tells when the turn is over."""

    def __init__(self, db: Database) -> None:
        self._db, self._is_over = db, False
        self._asked_at = self._started_at = time.monotonic()

    async def is_over(self) -> bool:
        now = time.monotonic()
        if not self._is_over and now - self._asked_at >= TURN_SECONDS:
            self._asked_at = now
            is_long = now - self._started_at >= TURNS_IN_A_ROW * TURN_SECONDS
            try:
                self._is_over = is_long or await self._db.one(batches.is_any_waiting())
            except DatabaseUnavailable:  # the chunks under way will find that out for themselves
                self._is_over = True
        return self._is_over


def _chunks_at_once(run: Run, planned: Sequence[Chunk]) -> int:
    """While one commits and one is written, the others load, so only the write waits for the database."""
    # A later chunk that got such a lock first would keep it, and wait for the earlier one that needs it.
    has_deleted = any(span.is_deleted for chunk in planned for span in spans_of(chunk))
    shares_locks = run.rebills or run.credits_returns or run.conversion.rival_fields or has_deleted
    if shares_locks or run.batch.drops_from_made or not run.is_built_in:
        return 1
    return max(2, min(5, LINES_UNDER_WAY // run.batch.chunk_size))


async def _run_chunks(
    db: Database, run: Run, planned: Sequence[Chunk], forecast: Forecast | None, timer: _Timer
) -> None:
    async def attempt(index: int, slot: PipelineSlot) -> Exception | None:
        spans = spans_of(planned[index])
        following = planned[index + 1] if index + 1 < len(planned) else None
        after = position(spans[-1].last, following)
        try:
            if forecast:
                await convert_on_forecast(db, run, spans, after, slot, forecast)
            else:
                await convert_under_locks(db, run, spans, after, slot)
        except Exception as error:
            return error
        finally:
            slot.abandon_followers()
        return None

    attempts: list[asyncio.Task[Exception | None]] = []
    slots: list[PipelineSlot] = []
    at_once = _chunks_at_once(run, planned)
    async with asyncio.TaskGroup() as group:
        for index in range(len(planned)):
            if index and ((index >= at_once and await attempts[index - at_once]) or await timer.is_over()):
                break
            slots.append(PipelineSlot(behind=slots))
            attempts.append(group.create_task(attempt(index, slots[index])))

    for index, done in enumerate(attempts):
        match done.result():
            case None:
                continue
            case ProvisoFailed() if forecast:  # someone else has changed the stock or the series
                await _run_chunks(db, run, planned[index:], None, timer)
            case Abandoned():
                pass
            case Exception() as error:
                await faults.isolate(db, run, planned[index], error)
        return
