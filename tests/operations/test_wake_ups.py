"""ARQ has nothing to complain of, and is heard when it has."""

import asyncio

from arq.constants import job_key_prefix

from db.core.signals import QUEUE, WAKE_JOB
from jobs.wake_ups import serve_wake_ups
from tests.support.site import eventually


async def test_a_busy_worker_leaves_wake_ups_to_others_and_stops_without_an_error(site, caplog):
    redis, is_working = site.db.signals.redis, asyncio.Event()

    async def work():
        is_working.set()
        await asyncio.sleep(60)

    serving = asyncio.create_task(serve_wake_ups(redis, work))
    await redis.enqueue_job(WAKE_JOB)
    await is_working.wait()
    left = await redis.enqueue_job(WAKE_JOB)
    await asyncio.sleep(0.2)
    serving.cancel()
    await asyncio.wait([serving])

    assert caplog.messages == []
    assert await redis.zrange(QUEUE, 0, -1) == [left.job_id.encode()]


async def test_wake_ups_that_nobody_takes_neither_pile_up_nor_expire(site):
    redis = site.db.signals.redis
    for _ in range(200):
        site.db.signals.announce(wake_workers=True)
        await asyncio.sleep(0.003)

    waiting = await redis.zrange(QUEUE, 0, -1)
    assert 0 < len(waiting) <= 64
    assert await redis.ttl(job_key_prefix + waiting[0].decode()) > 30 * 86_400


async def test_what_arq_has_to_say_reaches_the_log(site, start):
    worker = start("worker")
    await site.db.signals.redis.enqueue_job("unheard-of")

    await eventually(lambda: [entry for entry in worker.log if "unheard-of" in entry["event"]], 90)
    await asyncio.sleep(0.2)
    assert [entry["level"] for entry in worker.log if entry["level"] != "info"] == ["warning"]
