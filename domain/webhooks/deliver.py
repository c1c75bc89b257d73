"""From the outbox to the endpoints."""

import asyncio
import datetime as dt

import structlog

from db import changes, deliveries, events, webhooks
from db.database import Database
from db.deliveries import Claimed, DeliveryStatus
from domain.webhooks import message
from domain.webhooks.policy import WebhookPolicy
from domain.webhooks.post import post

REQUESTS_AT_ONCE = 4
DELIVERIES_KEPT = dt.timedelta(days=30)

_ROWS_AT_ONCE = 5_000

log = structlog.get_logger()


async def queue_deliveries(db: Database) -> list[int]:
    """Make the deliveries of new events. Returns the endpoints that may have some due."""
    endpoints = await db.all(webhooks.outstanding())
    behind = [endpoint for endpoint in endpoints if endpoint.has_new_events]
    for tenant_id in {endpoint.tenant_id for endpoint in behind}:
        await events.put_in_order(db, tenant_id)
    for endpoint in behind:
        await db.run(deliveries.add_for_new_events(endpoint.id, _ROWS_AT_ONCE))
    return [endpoint.id for endpoint in endpoints]


async def deliver_due(db: Database, webhook_id: int, policy: WebhookPolicy) -> None:
    """Stops when a whole round fails, so that a dead endpoint with a long backlog costs little."""
    while claimed := await db.all(deliveries.claim(webhook_id, REQUESTS_AT_ONCE, policy.lease)):
        if not any(await asyncio.gather(*(_attempt(db, delivery, policy) for delivery in claimed))):
            return


async def _attempt(db: Database, delivery: Claimed, policy: WebhookPolicy) -> bool:
    content = message.body(delivery, await db.all(changes.of_event(delivery.event_id)))
    outcome = await post(delivery.url, message.headers(delivery, content), content, policy)
    status, wait = DeliveryStatus.DELIVERED, None
    if outcome.error:
        wait = policy.wait_after(delivery.attempt_count)
        status = DeliveryStatus.PENDING if wait else DeliveryStatus.FAILED
        # Neither the URL nor the answer, since either may hold a secret.
        log.warning(
            "webhook_failed",
            webhook_id=delivery.webhook_id,
            delivery_id=delivery.id,
            attempt=delivery.attempt_count,
            response_status=outcome.response_status,
            gave_up=wait is None,
        )
    await db.run(deliveries.record(delivery, outcome, status, wait))
    return status is DeliveryStatus.DELIVERED


async def prune_deliveries(db: Database) -> None:
    while await db.all(deliveries.prune(DELIVERIES_KEPT, _ROWS_AT_ONCE)):
        pass
