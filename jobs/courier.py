"""Sending webhooks, with a task for each endpoint so that none waits for another."""

import asyncio
from functools import partial

from db.database import Database
from domain.webhooks.deliver import deliver_due, queue_deliveries
from domain.webhooks.policy import WebhookPolicy
from jobs.duties import every, survive

POLL_SECONDS = 0.5


async def send_webhooks(db: Database, policy: WebhookPolicy) -> None:
    in_hand: set[int] = set()

    async def serve(webhook_id: int) -> None:
        await survive("webhook", partial(deliver_due, db, webhook_id, policy))
        in_hand.remove(webhook_id)

    async def poll() -> None:
        for webhook_id in set(await queue_deliveries(db)) - in_hand:
            in_hand.add(webhook_id)
            senders.create_task(serve(webhook_id))

    async with asyncio.TaskGroup() as senders:
        await every(POLL_SECONDS, "webhooks", poll)
