"""The ARQ side: a job is only a wake-up, so losing one loses nothing."""

import asyncio
from typing import Any

import arq
import orjson

from db.core.signals import REDIS_ERRORS, WAKE_JOB, serialize_job, stoppable, warn_of_outage
from jobs.duties import Duty

POLL_SECONDS = 0.02  # the wait for ARQ to notice a wake-up is most of a small batch's time


async def serve_wake_ups(redis: arq.ArqRedis, work: Duty) -> None:
    """ARQ's worker ends at the first Redis error, so a new one is started after each."""
    woken = asyncio.Event()

    async def wake(ctx: dict[Any, Any], *args: Any, **kwargs: Any) -> None:
        """The work is done outside the job, so that ARQ never has one to time out or cancel."""
        worker.allow_pick_jobs = False  # further wake-ups are left to idle workers
        woken.set()

    async def work_when_woken() -> None:
        while await woken.wait():
            woken.clear()
            await work()
            worker.allow_pick_jobs = True

    async with asyncio.TaskGroup() as group:
        group.create_task(work_when_woken())
        while True:
            worker = arq.Worker(
                [arq.func(wake, name=WAKE_JOB)],
                queue_name=redis.default_queue_name,
                redis_pool=redis,
                handle_signals=False,
                max_jobs=1,
                job_timeout=60,
                keep_result=0,
                retry_jobs=False,
                poll_delay=POLL_SECONDS,
                job_serializer=serialize_job,
                job_deserializer=orjson.loads,
            )
            try:
                await stoppable(worker.main)
            except REDIS_ERRORS as error:
                warn_of_outage(error)
            finally:
                await asyncio.shield(asyncio.gather(*worker.tasks.values(), return_exceptions=True))
            await asyncio.sleep(1)
