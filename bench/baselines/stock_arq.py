"""How long an ARQ worker with its default settings takes to pick a job up."""

import asyncio
import random
import statistics
import time
from typing import Any

import arq
from redis.asyncio import ConnectionPool


async def median_pick_up_seconds(redis_url: str, chance: random.Random, jobs: int = 31) -> float:
    picked_up: asyncio.Queue[float] = asyncio.Queue()

    async def note(ctx: dict[Any, Any], *args: Any, **kwargs: Any) -> None:
        picked_up.put_nowait(time.perf_counter())

    redis = arq.ArqRedis(ConnectionPool.from_url(redis_url))
    worker = arq.Worker([arq.func(note, name="note")], redis_pool=redis, handle_signals=False)
    running = asyncio.create_task(worker.main())
    waits = []
    for _ in range(jobs):
        await asyncio.sleep(chance.uniform(0, 0.5))  # jobs arrive at any moment between two polls
        sent = time.perf_counter()
        await redis.enqueue_job("note")
        waits.append(await picked_up.get() - sent)
    await asyncio.gather(*worker.tasks.values())
    running.cancel()
    await redis.connection_pool.disconnect()
    return statistics.median(waits)
