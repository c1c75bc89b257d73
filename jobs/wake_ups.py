"""The ARQ side: a job is only a wake-up, so losing one loses nothing."""

import asyncio
from typing import Any

import arq
import orjson
import structlog

from db.signals import REDIS_ERRORS, WAKE_JOB, stoppable
from jobs.duties import Duty

POLL_SECONDS = 0.02  # the wait for ARQ to notice a wake-up is most of a small batch's time

log = structlog.get_logger()


async def serve_wake_ups(redis: arq.ArqRedis, work: Duty) -> None:
    await stoppable(_serve, redis, work)


async def _serve(redis: arq.ArqRedis, work: Duty) -> None:
    """ARQ's worker ends at the first Redis error, so a new one is started after each."""

    async def wake(ctx: dict[Any, Any], *args: Any, **kwargs: Any) -> None:
        await asyncio.shield(work())  # ARQ cancels a job that it gives up on; the turn must go on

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
            job_serializer=orjson.dumps,
            job_deserializer=orjson.loads,
        )
        try:
            await worker.main()
        except REDIS_ERRORS as error:
            log.warning("redis_unreachable", error=type(error).__name__)
        finally:
            for job in worker.tasks.values():
                job.cancel()
            await asyncio.gather(*worker.tasks.values(), return_exceptions=True)
        await asyncio.sleep(1)
