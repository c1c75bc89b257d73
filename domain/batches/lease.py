"""Taking a batch under a lease, keeping it, and noticing its loss."""

import asyncio
import datetime as dt
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, suppress

from db.batches import batches, job_runs
from db.core.database import Database, Transaction
from db.core.errors import DatabaseUnavailable
from db.model.batches import BatchRow, Worker
from db.model.codes import BatchStatus, JobKind, Task
from db.setup import tenants
from domain.batches import lifecycle

POSTPONEMENT = dt.timedelta(seconds=0.5)

_JOB_KINDS = {Task.STAGE: JobKind.STAGING, Task.VOID: JobKind.VOIDING}


class LeaseLost(Exception):
    """Another worker has the batch, or a user has stopped it. Raised in a transaction, it undoes that."""


async def claim(db: Database, worker: Worker, releasing: BatchRow | None = None) -> BatchRow | None:
    """Lease the most urgent batch that is due, which may be the one just given up."""
    async with db.transaction() as tx:
        was_released = releasing is not None and await _release(tx, releasing)
        batch = await tx.first(batches.lock_most_urgent())
        if batch is None:
            return None
        tx.wakes_workers = releasing is None or (was_released and releasing.id != batch.id)  # more may be due
        is_starting = batch.task is Task.CONVERT and batch.status is not BatchStatus.PROCESSING
        if is_starting:
            lifecycle.start(batch)
            batch.job_run_id = await _start_job(tx, worker, batch, JobKind.BATCH_ATTEMPT)
        elif batch.task in _JOB_KINDS and batch.job_run_id is None:
            batch.job_run_id = await _start_job(tx, worker, batch, _JOB_KINDS[batch.task])
        if batch.chunk_last > batch.suspect_until:  # its last worker died with a whole chunk in hand
            batch.suspect_until, batch.chunk_first, batch.chunk_last = batch.chunk_last, 0, 0
        batch.lease_owner, batch.lease_expires_at = worker.name, batch.now + worker.lease
        batch.lease_token += 1
        batch.last_turn_at = batch.now
        return await batches.save(tx, batch, tenants.note_turn(batch.tenant_id), moved=is_starting)


async def _start_job(tx: Transaction, worker: Worker, batch: BatchRow, kind: JobKind) -> int:
    where = batch.conversion_key, batch.company, batch.branch
    return await tx.one(
        job_runs.start(job_runs.Job(batch.tenant_id, kind, batch.number, worker.name, batch.id, *where))
    )


async def postpone(db: Database, leased: BatchRow) -> None:
    """Delays a batch whose rows are locked, unless it has just moved: then the lock is probably brief."""
    if leased.now - leased.updated_at > POSTPONEMENT:
        await db.run(batches.postpone(leased.id, leased.lease_token, POSTPONEMENT))


async def release(db: Database, batch: BatchRow) -> None:
    async with db.transaction() as tx:
        tx.wakes_workers = await _release(tx, batch)


async def _release(tx: Transaction, batch: BatchRow) -> bool:
    tx.changed_batches.add((batch.tenant_id, batch.id))
    return await tx.first(batches.release_lease(batch.id, batch.lease_token)) is not None


async def lock_leased(tx: Transaction, leased: BatchRow) -> BatchRow:
    batch = await tx.first(batches.lock(leased.id))
    if batch is None or batch.lease_token != leased.lease_token:
        raise LeaseLost
    return batch


async def take_in_hand(tx: Transaction, leased: BatchRow, position: batches.Position) -> bool:
    """Records the chunk, for the next worker to suspect if this one dies. Returns whether to run it."""
    status = await tx.first(batches.set_position(leased.id, leased.lease_token, position))
    if status is None:
        raise LeaseLost
    return status is BatchStatus.PROCESSING


@asynccontextmanager
async def renewing(db: Database, worker: Worker, batch: BatchRow) -> AsyncIterator[None]:
    """Keeps the lease through work that takes longer than it lasts."""

    async def renew() -> None:
        while True:
            await asyncio.sleep(worker.lease.total_seconds() / 3)
            with suppress(DatabaseUnavailable):
                await db.run(batches.renew_lease(batch.id, batch.lease_token, worker.lease))

    heartbeat = asyncio.create_task(renew())
    try:
        yield
    finally:
        heartbeat.cancel()
