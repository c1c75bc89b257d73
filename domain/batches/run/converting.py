"""A turn at converting: chunk after chunk, until the time is up or one of them fails."""

import asyncio
import time
from collections.abc import Sequence
from contextlib import suppress

from db.batches import batches
from db.core.database import Database, Transaction, transactional
from db.model.access import Reach
from db.model.batches import BatchRow
from db.model.codes import BatchStatus
from domain.batches.control.retry import regroup, retry_slice
from domain.batches.finishing import finish_if_done
from domain.batches.lease import Worker, take_in_hand
from domain.batches.run import faults, planning
from domain.batches.run.chunk import OpenChunk, Run
from domain.batches.run.planning import Chunk, position, spans_of
from domain.conversions.usable import converting

TURN_SECONDS = 0.1  # then the batch gives way to any other that is due
TURNS_IN_A_ROW = 4  # while none is, without claiming and planning again


async def convert_some(db: Database, worker: Worker, batch: BatchRow) -> None:
    if batch.chunk_last:
        await faults.charge_for_death(db, batch)
    elif batch.retry_after is not None:
        await retry_slice(db, batch)
    elif batch.needs_sorting:
        await regroup(db, batch)
    else:
        run, planned = await _plan(db, batch, worker)
        if planned and faults.is_suspect(batch, planned[0]):
            await faults.run_singly(db, run, planned[0])
        else:
            await _run_chunks(db, run, planned)


@transactional
async def _plan(tx: Transaction, batch: BatchRow, worker: Worker) -> tuple[Run, list[Chunk]]:
    conversion = await converting(tx, Reach(batch.tenant_id), batch.conversion_key)
    planned = await planning.next_chunks(
        tx, batch, one_unit_each=conversion.definition.transaction_per_record
    )
    if not planned:
        await finish_if_done(tx, batch.id, found_none_pending=True)
    elif not faults.is_suspect(batch, planned[0]):
        still_runs = await take_in_hand(tx, batch, position(spans_of(planned[0])[0].first - 1, planned[0]))
        planned = planned if still_runs else []
    return Run(batch, conversion, worker.action_seconds), planned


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
            self._is_over = is_long or await self._db.one(batches.is_any_waiting())
        return self._is_over


async def _run_chunks(db: Database, run: Run, planned: Sequence[Chunk]) -> None:
    """While one chunk is written, the next is loaded and decided on another connection.

    That one then holds its documents and waits for its predecessor, where the database cannot see it. This
    is no risk of deadlock only because the predecessor has locked all of its own documents by then.
    """
    timer = _Timer(db)
    loading: asyncio.Task[OpenChunk] | None = None
    for chunk, following in zip(planned, [*planned[1:], None], strict=False):
        writing = asyncio.Event()
        try:
            loads_ahead = run.is_built_in and not await timer.is_over()
            opened = await (loading or OpenChunk.load(db, run, spans_of(chunk)))
            loading = None
            if following and loads_ahead:
                loading = asyncio.create_task(OpenChunk.load(db, run, spans_of(following), writing))
            status = await opened.convert(position(spans_of(chunk)[-1].last, following), writing)
        except Exception as error:
            writing.set()
            await _discard(loading)
            await faults.isolate(db, run, chunk, error)
            return
        if status is not BatchStatus.PROCESSING or (loading is None and await timer.is_over()):
            await _discard(loading)
            return


async def _discard(loading: asyncio.Task[OpenChunk] | None) -> None:
    if loading:
        with suppress(Exception):  # whatever is wrong with that chunk shows again when its turn comes
            await (await loading).close()
