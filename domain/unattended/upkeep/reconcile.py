"""The hourly tidying of each tenant."""

import datetime as dt

from db.batches import batches, job_runs
from db.core.database import Database, Transaction, transactional
from db.core.errors import Blocked
from db.documents import documents, open_documents, pools, prints
from db.model.access import Reach
from db.model.codes import JobKind, Reason, Task
from db.setup import tenants
from domain.basics.wording import counted
from domain.batches import lifecycle
from domain.batches.progress import STUCK_AFTER

INTERVAL = dt.timedelta(hours=1)
POSTPONEMENT = dt.timedelta(minutes=1)
WAIT_FOR_PARTS = dt.timedelta(hours=1)
JOB_RUNS_KEPT = dt.timedelta(days=30)
PRINTS_KEPT = dt.timedelta(days=1)

_DOCUMENTS_AT_ONCE = 1_000


async def reconcile_due(db: Database, worker: str) -> None:
    while (tenant_id := await db.first(tenants.claim_reconcile(INTERVAL))) is not None:
        try:
            await reconcile(db, Reach(tenant_id), worker)
        except Blocked:
            await db.run(tenants.backdate_reconcile(tenant_id, INTERVAL - POSTPONEMENT))


async def reconcile(db: Database, tenant: Reach, worker: str) -> None:
    released = 0
    while ids := await db.all(pools.documents_with_orphans(tenant.tenant_id, _DOCUMENTS_AT_ONCE)):
        released += await _release_orphans(db, tenant, ids)
    await _tidy(db, tenant, worker, released)


@transactional
async def _release_orphans(tx: Transaction, tenant: Reach, document_ids: list[int]) -> int:
    await tx.run(documents.lock(tenant.tenant_id, document_ids))
    released = await tx.all(pools.release_orphans(document_ids))
    await tx.run(open_documents.open_available(document_ids))
    return len(released)


@transactional
async def _tidy(tx: Transaction, tenant: Reach, worker: str, released: int) -> None:
    restarted = abandoned = 0
    for draft in await tx.all(batches.lock_open_drafts(tenant.tenant_id, STUCK_AFTER)):
        if draft.task is Task.STAGE:
            lifecycle.assign(draft, Task.STAGE)
            restarted += 1
        elif draft.task is None and draft.now - draft.updated_at >= WAIT_FOR_PARTS:
            message = (
                "A part of the submission did not arrive within an hour. Submit it again with a new key."
            )
            lifecycle.give_up(draft, Reason.INVALID_INPUT, message)
            abandoned += 1
        else:
            continue
        tx.wakes_workers = True
        await batches.save(tx, draft)
    outcome = (
        f"Released {counted(released, 'reservation')} that no line owned, "
        f"restarted {counted(restarted, 'staging')} and failed {counted(abandoned, 'incomplete draft')}."
    )
    run_id = await tx.one(
        job_runs.start(job_runs.Job(tenant.tenant_id, JobKind.RECONCILE, "reconcile", worker))
    )
    await tx.run(
        job_runs.end(run_id, outcome),
        job_runs.prune(tenant.tenant_id, JOB_RUNS_KEPT),
        prints.prune(tenant.tenant_id, PRINTS_KEPT),
    )
