"""One tenant's locks, such as an import holds, delay neither the worker nor another tenant's calls."""

import asyncio

import pytest

from db.core import locks
from db.core.connections.connection_pool import POOL_SIZE
from domain.unattended.upkeep.reconcile import reconcile_due
from tests.batches.steps import after, finished, invoices, sessions_wait, very_large_from
from tests.schedules.steps import save_schedule
from tests.support.builders import COMPANY, orders
from tests.support.site import eventually

PATIENCE_SECONDS = 15
LEAP_DAYS = "0 0 29 2 *"


@pytest.fixture
async def neighbour(site):
    return await site.tenant("neighbour")


async def importing(site):
    tenant_id = (await site.reach()).tenant_id
    return site.db.transaction(f"select from documents where tenant_id = {tenant_id} for no key update")


async def changing_setup(site):
    return site.db.transaction(locks.own_setup((await site.reach()).tenant_id))


async def converts_an_order(client):
    async with asyncio.timeout(PATIENCE_SECONDS):
        batch = await client.submit(await client.stocked(*orders(1)))
        return (await finished(client, batch)).status == "COMPLETED"


async def to_stage(api, saved):
    return await api.submit(allMatching={})


async def to_convert(api, saved):
    return await api.submit(saved)


async def to_cancel(api, saved):
    batch = await api.submit(saved)
    with pytest.MonkeyPatch.context() as patch:
        very_large_from(patch, 2)  # so that it is left to a worker
        return await after(api, "cancelBatch", batch)


async def to_void(api, saved):
    batch = await api.convert(saved)
    await api.do("voidBatchDocuments", batchId=batch.id)
    return batch


@pytest.mark.parametrize("lock", [importing, changing_setup])
@pytest.mark.parametrize("task", [to_stage, to_convert, to_cancel, to_void])
async def test_a_blocked_batch_is_postponed_at_no_cost(api, neighbour, site, task, lock):
    await api.define(maxAttempts=1, maxLineAttempts=1)
    batch = await task(api, await api.stocked(*orders(3)))

    async with await lock(site):
        site.start_worker()
        await sessions_wait(site)
        assert await converts_an_order(neighbour)
        await eventually(lambda: site.sql("select from batches where due_at > now()"))

    await eventually(lambda: site.sql("select where not exists (select from batches where task is not null)"))
    batch = await api.batch(batch)
    assert (batch.status, batch.attemptCount) == (("CANCELLED", 0) if task is to_cancel else ("COMPLETED", 1))
    assert {line.attemptCount for line in await api.lines(batch)} == {batch.attemptCount}


async def test_a_blocked_schedule_stays_due_while_others_fire(api, neighbour, site):
    for client in (api, neighbour):
        await client.stocked(*orders(1))
        await save_schedule(client, cron=LEAP_DAYS, filter={"company": COMPANY})
    await site.sql(
        "update schedules set next_run_at = timestamptz '2020-01-01' + tenant_id * interval '1min'"
    )

    async with await changing_setup(site):
        site.start_worker()
        await eventually(lambda: invoices(neighbour), PATIENCE_SECONDS)

    await eventually(lambda: invoices(api))


async def test_a_blocked_tenant_is_reconciled_later_and_the_others_now(api, neighbour, site):
    await site.sql("update tenants set reconciled_at = now() - interval '2 hours'")

    async with await changing_setup(site), asyncio.timeout(PATIENCE_SECONDS):
        await reconcile_due(site.db.impatient(), "worker")

    done = await site.sql("select name from job_runs join tenants t on t.id = tenant_id")
    due_soon = await site.sql("select name from tenants where reconciled_at < now() - interval '58 minutes'")
    assert (done, due_soon) == ([("neighbour",)], [("main",)])


async def test_submissions_that_wait_leave_connections_for_other_tenants(api, neighbour, site):
    saved = await api.stocked(*orders(2 * POOL_SIZE))
    clerks = [await site.user(api, "ADMIN", f"clerk {n}") for n in range(len(saved))]

    async with await importing(site):
        waiting = asyncio.gather(*(clerk.submit([order]) for clerk, order in zip(clerks, saved, strict=True)))
        await sessions_wait(site, 7)
        await asyncio.sleep(0.3)  # for the rest to arrive
        site.start_worker()
        assert await converts_an_order(neighbour)

    assert len(await waiting) == len(saved)


async def test_reads_that_wait_leave_connections_for_other_tenants(api, neighbour, site):
    clerks = [await site.user(api, "ADMIN", f"clerk {n}") for n in range(2 * POOL_SIZE)]

    async with site.db.transaction("lock table job_runs"):
        waiting = asyncio.gather(*(clerk.call("jobRuns", "totalCount") for clerk in clerks))
        await sessions_wait(site, 8)
        await asyncio.sleep(0.3)
        assert await asyncio.wait_for(neighbour.documents(), PATIENCE_SECONDS) == []

    assert len(await waiting) == len(clerks)
