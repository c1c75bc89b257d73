"""What goes through Redis after a commit. All of it is a hint: a lost signal only costs time."""

import asyncio
import datetime as dt
from collections.abc import AsyncIterator, Callable, Collection, Coroutine
from contextlib import asynccontextmanager, suppress
from typing import Any

import orjson
import structlog
from arq import ArqRedis
from redis.asyncio import ConnectionPool
from redis.asyncio.connection import parse_url
from redis.exceptions import RedisError

QUEUE = "batchwright:wake"
WAKE_JOB = "wake"
REDIS_ERRORS = (RedisError, OSError)

_CHANNEL = "batchwright:batches"
_TIMEOUT_SECONDS = 2.0  # a frozen Redis answers nothing, so every call needs one
# ARQ counts a job that expires as a failure, so the queue is bounded by its length and not by age.
_WAKE_UPS_WAITING = 64
_WAKE_UP_LIFE = dt.timedelta(days=365)

log = structlog.get_logger()


def serialize_job(job: dict[str, Any]) -> bytes:
    """ARQ also passes it the exception of a job that it could not start."""
    return orjson.dumps(job, default=repr)


def open_redis(url: str) -> ArqRedis:
    options: dict[str, Any] = {"socket_timeout": _TIMEOUT_SECONDS, "socket_connect_timeout": _TIMEOUT_SECONDS}
    if url.startswith("rediss://"):  # the client would accept any host's certificate
        options["ssl_check_hostname"] = parse_url(url).get("ssl_cert_reqs") != "none"
    pool = ConnectionPool.from_url(url, **options)
    return ArqRedis(
        pool, job_serializer=serialize_job, job_deserializer=orjson.loads, default_queue_name=QUEUE
    )


def check_redis_url(url: str) -> None:
    """The client looks at the parameters only when it first needs a connection."""
    try:
        open_redis(url).connection_pool.make_connection()  # type: ignore[no-untyped-call]
    except (TypeError, RedisError) as error:
        raise ValueError(f"has a parameter that cannot be honoured: {error}") from None


def warn_of_outage(error: Exception) -> None:
    log.warning("redis_unreachable", error=type(error).__name__, cause=str(error))


async def stoppable(loop: Callable[..., Coroutine[Any, Any, None]], *arguments: Any) -> None:
    """Run an endless loop that uses Redis, whose client on Python 3.11 can swallow a single cancellation."""
    task = asyncio.create_task(loop(*arguments))
    try:
        await asyncio.shield(task)
    finally:
        while task.cancel():
            await asyncio.wait([task], timeout=0.05)


class Signals:
    """Sends in the background, so that no transaction ever waits for Redis."""

    def __init__(self, redis: ArqRedis) -> None:
        self.redis = redis
        self._changed: set[tuple[int, int]] = set()
        self._has_changes = asyncio.Event()
        self._has_work = asyncio.Event()

    def announce(self, changed_batches: Collection[tuple[int, int]] = (), *, wake_workers: bool) -> None:
        if changed_batches:
            self._changed.update(changed_batches)
            self._has_changes.set()
        if wake_workers:
            self._has_work.set()

    async def listen(self, on_change: Callable[[int, int], None]) -> None:
        """Call `on_change(tenant, batch)` for each announced change, reconnecting for as long as it runs."""
        while True:
            with suppress(*REDIS_ERRORS):
                async with self.redis.pubsub(ignore_subscribe_messages=True) as subscription:
                    await subscription.subscribe(_CHANNEL)
                    while True:
                        if message := await subscription.get_message(timeout=10):
                            for tenant_id, batch_id in orjson.loads(message["data"]):
                                on_change(tenant_id, batch_id)
            await asyncio.sleep(0.5)

    async def _publish(self) -> None:
        changed, self._changed = list(self._changed), set()
        await self.redis.publish(_CHANNEL, orjson.dumps(changed))

    async def _wake(self) -> None:
        if await self.redis.zcard(QUEUE) < _WAKE_UPS_WAITING:
            await self.redis.enqueue_job(WAKE_JOB, _expires=_WAKE_UP_LIFE)


async def _send_when_set(flag: asyncio.Event, send: Callable[[], Any]) -> None:
    while True:
        await flag.wait()
        flag.clear()
        try:
            await send()
        except REDIS_ERRORS as error:
            warn_of_outage(error)
            await asyncio.sleep(1)


@asynccontextmanager
async def open_signals(url: str) -> AsyncIterator[Signals]:
    signals = Signals(open_redis(url))
    senders = [
        asyncio.create_task(stoppable(_send_when_set, signals._has_changes, signals._publish)),
        asyncio.create_task(stoppable(_send_when_set, signals._has_work, signals._wake)),
    ]
    try:
        yield signals
    finally:
        for sender in senders:
            sender.cancel()
        await asyncio.wait(senders)
        await signals.redis.connection_pool.disconnect()
