"""Sending webhooks, with a task for each endpoint so that none waits for another."""

import asyncio
from functools import partial

from db.core.database import Database
from db.outbox.webhooks import Outstanding
from domain.webhooks.deliver import deliver_due, queue_deliveries
from domain.webhooks.pace import Pace
from domain.webhooks.policy import WebhookPolicy
from jobs.duties import every, survive

POLL_SECONDS = 0.5


async def send_webhooks(db: Database, policy: WebhookPolicy, pace: Pace) -> None:
    being_served: set[int] = set()

    async def serve(endpoint: Outstanding) -> None:
        await survive("webhook", partial(deliver_due, db.serving(endpoint.tenant_id), endpoint, policy, pace))
        being_served.remove(endpoint.id)

    async def poll() -> None:
        for endpoint in await queue_deliveries(db):
            if endpoint.id not in being_served:
                being_served.add(endpoint.id)
                senders.create_task(serve(endpoint))

    async with asyncio.TaskGroup() as senders:
        await every(POLL_SECONDS, "webhooks", poll)
