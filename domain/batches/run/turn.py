"""One turn at a leased batch: a short piece of whatever it needs next."""

import structlog

from db.batches import batches, job_runs
from db.core.database import Database, Transaction, transactional
from db.core.errors import Blocked, DatabaseUnavailable, TookTooLong
from db.model.batches import BatchRow, Worker
from db.model.codes import Reason, Task
from domain.basics.errors import Refusal
from domain.batches import lifecycle
from domain.batches.control.voiding import void_slice
from domain.batches.control.wind_down import release_slice
from domain.batches.lease import LeaseLost, lock_leased, postpone, renewing
from domain.batches.run.converting import convert_some
from domain.batches.submit.staging import stage_slice

log = structlog.get_logger()


async def take_turn(db: Database, worker: Worker, batch: BatchRow) -> None:
    with structlog.contextvars.bound_contextvars(batch_id=batch.id, batch=batch.number):
        try:
            async with renewing(db, worker, batch):
                await _do_task(db, worker, batch)
        except LeaseLost:
            log.info("lease_lost")
        except Blocked:
            log.debug("batch_postponed")
            await postpone(db, batch)


async def _do_task(db: Database, worker: Worker, batch: BatchRow) -> None:
    try:
        match batch.task:
            case Task.STAGE:
                await stage_slice(db, batch)
            case Task.CONVERT:
                await convert_some(db, worker, batch)
            case Task.VOID:
                await void_slice(db, batch)
            case _:
                await release_slice(db, batch)
    except TookTooLong as error:
        await _fail(db, batch, worker, Reason.UNEXPECTED_ERROR, str(error))
    except (LeaseLost, DatabaseUnavailable):
        raise
    except Refusal as refused:
        await _fail(db, batch, worker, refused.code, str(refused))
    except Exception:
        log.exception("turn_failed", task=batch.task)
        await _fail(
            db, batch, worker, Reason.UNEXPECTED_ERROR, "An unexpected error; the worker's log has it."
        )


@transactional
async def _fail(tx: Transaction, leased: BatchRow, worker: Worker, reason: Reason, message: str) -> None:
    batch = await lock_leased(tx, leased)
    if batch.task is not leased.task:  # it was cancelled meanwhile
        return
    if batch.task is Task.CONVERT:
        lifecycle.fail_attempt(
            batch, reason, f"Attempt {batch.attempt_count} could not run. {message}", worker.backoff
        )
    elif batch.task is Task.STAGE:
        lifecycle.give_up(batch, reason, f"Staging failed. {message}")
    else:  # what has begun to wind down or void must get to its end
        lifecycle.assign(batch, batch.task, batch.now + worker.lease)
        await batches.save(tx, batch, moved=False)
        return
    await batches.save(tx, batch, job_runs.end(batch.job_run_id, batch.error_message, failed=True))
