"""Emptying the outbox, with a task for each of its queues so that none waits for another."""

import asyncio
from collections.abc import Awaitable, Callable
from typing import Protocol, TypeVar

from db.core.database import Database
from jobs.duties import every, survive

POLL_SECONDS = 0.5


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
