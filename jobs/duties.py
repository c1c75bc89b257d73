"""Running a duty again and again, whatever goes wrong with it."""

import asyncio
from collections.abc import Awaitable, Callable
from typing import Protocol, TypeVar

import structlog

from db.core.database import Database
from db.core.errors import DatabaseUnavailable

POLL_SECONDS = 0.5

Duty = Callable[[], Awaitable[object]]

log = structlog.get_logger()


async def survive(name: str, duty: Duty) -> None:
    try:
        await duty()
    except DatabaseUnavailable as error:
        log.warning("database_unavailable", duty=name, cause=repr(error.__cause__))
    except Exception:
        log.exception("duty_failed", duty=name)


async def every(seconds: float, name: str, duty: Duty) -> None:
    while True:
        await survive(name, duty)
        await asyncio.sleep(seconds)


class Outstanding(Protocol):
    id: int
    tenant_id: int


Queue = TypeVar("Queue", bound=Outstanding)


async def serve_queues(
    db: Database,
    name: str,
    find: Callable[[Database], Awaitable[list[Queue]]],
    deliver: Callable[[Database, Queue], Awaitable[None]],
) -> None:
    """Empties the outbox, with a task for each of its queues so that none waits for another."""
    being_served: set[int] = set()

    async def serve(queue: Queue) -> None:
        await survive(name, lambda: deliver(db.serving(queue.tenant_id), queue))
        being_served.remove(queue.id)

    async def poll() -> None:
        for queue in await find(db):
            if queue.id not in being_served:
                being_served.add(queue.id)
                senders.create_task(serve(queue))

    async with asyncio.TaskGroup() as senders:
        await every(POLL_SECONDS, name, poll)
