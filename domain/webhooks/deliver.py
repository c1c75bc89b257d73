"""From the outbox to the endpoints."""

import asyncio
import datetime as dt
from http import HTTPStatus

import structlog

from db.core.database import Database
from db.outbox import changes, deliveries, events, webhooks
from db.outbox.deliveries import Claimed, DeliveryStatus, Outcome
from db.outbox.webhooks import Outstanding
from domain.webhooks import message
from domain.webhooks.pace import Pace
from domain.webhooks.policy import WebhookPolicy
from domain.webhooks.post import post

REQUESTS_AT_ONCE = 4
DELIVERIES_KEPT = dt.timedelta(days=30)

_ROWS_AT_ONCE = 5_000

log = structlog.get_logger()


async def queue_deliveries(db: Database) -> list[Outstanding]:
    """Make the deliveries of new events. Returns the endpoints that may have some due."""
    endpoints = await db.all(webhooks.outstanding())
    behind = [endpoint for endpoint in endpoints if endpoint.has_new_events]
    for tenant_id in {endpoint.tenant_id for endpoint in behind}:
        await events.put_in_order(db, tenant_id)
    for endpoint in behind:
        await db.run(deliveries.add_for_new_events(endpoint.id, _ROWS_AT_ONCE))
    return endpoints


async def deliver_due(db: Database, endpoint: Outstanding, policy: WebhookPolicy, pace: Pace) -> None:
    """Stops when a whole round fails, so that a dead endpoint with a long backlog costs little."""
    while claimed := await db.all(deliveries.claim(endpoint.id, REQUESTS_AT_ONCE, policy.lease)):
        arrived = await asyncio.gather(*(_attempt(db, delivery, policy) for delivery in claimed))
        await pace.rest_after(endpoint.tenant_id, len(claimed))
        if not any(arrived):
            return


async def _attempt(db: Database, delivery: Claimed, policy: WebhookPolicy) -> bool:
    rows = await db.all(changes.of_event(delivery.event_id, delivery.first_ordinal, delivery.last_ordinal))
    parts = message.parts(delivery, rows)
    if len(parts) > 1:
        if not await db.first(deliveries.split(delivery, parts)):
            return False
        rows = [row for row in rows if row.ordinal <= parts[0].last_ordinal]
    content = message.body(delivery, rows)
    outcome = await post(delivery.url, message.headers(delivery, content), content, policy)
    await _slow_endpoint(db, delivery, outcome, policy)
    await _record(db, delivery, outcome, policy)
    return outcome.error is None


async def _slow_endpoint(db: Database, delivery: Claimed, outcome: Outcome, policy: WebhookPolicy) -> None:
    """410 switches the endpoint off, and an answer that shows overload pauses all its deliveries."""
    if outcome.response_status == HTTPStatus.GONE:
        await db.run(webhooks.switch_off(delivery.webhook_id, delivery.url))
    elif pause := policy.pause(outcome):
        await db.run(webhooks.throttle(delivery.webhook_id, delivery.url, pause))


async def _record(db: Database, delivery: Claimed, outcome: Outcome, policy: WebhookPolicy) -> None:
    status, wait = DeliveryStatus.DELIVERED, None
    if outcome.error:
        wait = policy.next_wait(delivery.attempt_count, outcome)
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


async def prune_deliveries(db: Database) -> None:
    while await db.all(deliveries.prune(DELIVERIES_KEPT, _ROWS_AT_ONCE)):
        pass
