import asyncio
import datetime as dt
import signal
from dataclasses import replace

from domain.batches import lease
from tests.batches.steps import (
    chunk_waiting_for_stock,
    counts,
    finished,
    invoices,
    outcomes,
    pass_time,
    with_trick,
)
from tests.support.builders import orders
from tests.support.site import eventually


async def assert_each_invoiced_once(api, batch, count):
    batch = await finished(api, batch)
    lines = await api.lines(batch)
    assert (batch.status, batch.attemptCount, await invoices(api)) == ("COMPLETED", 1, count)
    assert [each.resultDocument.number for each in lines] == [f"INV-{n:06}" for n in range(1, count + 1)]
    assert {each.attemptCount for each in lines} == {1}
    assert await api.on_hand("TEA") == 1_000_000 - 10 * count


async def test_a_worker_that_has_lost_its_lease_commits_nothing(api, site, gate):
    batch = await api.submit(await with_trick(api, gate.attributes, at=1))
    overtaken = asyncio.create_task(site.turn())
    await gate.reached()
    other = replace(site.worker, name="other")
    assert await site.turn(other) is None

    await pass_time(site, minutes=1)
    assert await lease.claim(site.db, other)
    gate.open()
    await overtaken

    untouched = await api.batch(batch)
    assert (counts(untouched), untouched.leaseOwner, await invoices(api)) == ({"pending": 3}, "other", 0)
    await pass_time(site, minutes=1)
    await site.work()
    await assert_each_invoiced_once(api, batch, 3)


async def test_a_worker_renews_its_lease_through_a_slow_chunk(api, site):
    batch = await api.submit(await api.stocked(*orders(1)))
    site.worker = replace(site.worker, lease=dt.timedelta(seconds=1))

    async def expiry():
        return (await api.call("batch", "leaseExpiresAt", id=batch.id)).leaseExpiresAt

    async def is_renewed():
        return await expiry() > first

    async with chunk_waiting_for_stock(site):
        first = await expiry()
        await eventually(is_renewed)

    await assert_each_invoiced_once(api, batch, 1)


async def test_another_process_finishes_the_batch_of_a_killed_worker(api, site, gate):
    batch = await api.submit(await with_trick(api, gate.attributes, count=30, at=13, chunkSize=5))
    doomed = site.spawn("worker")
    await gate.reached()

    doomed.kill()
    doomed.wait()
    gate.open()
    assert counts(await api.batch(batch)) == {"succeeded": 10, "pending": 20}
    await pass_time(site, minutes=1)
    site.spawn("worker")

    await assert_each_invoiced_once(api, batch, 30)


async def test_a_frozen_worker_loses_its_locks_and_adds_nothing_when_it_thaws(api, site, gate):
    batch = await api.submit(await with_trick(api, gate.attributes))
    frozen = site.spawn("worker", lease_seconds=3)
    await gate.reached()

    frozen.send_signal(signal.SIGSTOP)
    gate.open()
    await pass_time(site, minutes=1)
    await site.work()
    frozen.send_signal(signal.SIGCONT)
    frozen.terminate()

    assert await asyncio.to_thread(frozen.wait) == 0
    await assert_each_invoiced_once(api, batch, 3)


async def test_a_worker_told_to_stop_ends_its_chunk_hands_the_batch_back_and_uses_no_attempt(api, site, gate):
    batch = await api.submit(await with_trick(api, gate.attributes, count=200, maxAttempts=1))
    worker = site.spawn("worker")
    await gate.reached()

    worker.terminate()
    gate.open()

    assert await asyncio.to_thread(worker.wait) == 0
    left = await api.batch(batch)
    assert (left.status, left.leaseOwner, left.succeededLines >= 2) == ("PROCESSING", None, True)
    await site.work()
    await assert_each_invoiced_once(api, batch, 200)


async def test_an_action_that_kills_its_worker_costs_only_its_record(api, site):
    batch = await api.submit(await with_trick(api, {"trick": "kill"}, chunkSize=50, maxLineAttempts=1))

    for _ in ("in the whole chunk", "on its own"):
        assert await asyncio.to_thread(site.spawn("worker").wait) == -signal.SIGKILL
        await pass_time(site, minutes=1)
    site.spawn("worker")

    assert (await finished(api, batch)).status == "COMPLETED_WITH_ERRORS"
    assert [reason for _, reason in await outcomes(api, batch)] == [None, "UNEXPECTED_ERROR", None]


async def test_a_batch_finishes_although_redis_has_lost_its_wake_up(api, site):
    batch = await api.submit(await api.stocked(*orders(3)))
    await eventually(site.db.signals.redis.dbsize)

    await site.db.signals.redis.flushall()
    site.start_worker()

    await assert_each_invoiced_once(api, batch, 3)
