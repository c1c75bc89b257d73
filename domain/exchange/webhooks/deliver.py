"""From the outbox to the endpoints."""

import asyncio
import datetime as dt
from http import HTTPStatus

from db.core.database import Database
from db.model.outbox import Outcome
from db.outbox import changes, deliveries, events, webhooks
from db.outbox.deliveries import Claimed
from db.outbox.webhooks import Outstanding
from domain.exchange.webhooks import message
from domain.exchange.webhooks.endpoints import switch_off
from domain.exchange.webhooks.policy import WebhookPolicy
from domain.exchange.webhooks.post import post
from domain.foundation.outbox.pace import Pace
from domain.foundation.outbox.retries import conclude

REQUESTS_AT_ONCE = 4
DELIVERIES_KEPT = dt.timedelta(days=30)

_ROWS_AT_ONCE = 5_000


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
    """It stops after a round in which nothing arrived, so that a dead receiver costs little."""
    while claimed := await db.all(deliveries.claim(endpoint.id, REQUESTS_AT_ONCE, policy.lease)):
        arrived = await asyncio.gather(*(_attempt(db, delivery, policy) for delivery in claimed))
        await pace.rest_after(db.tenant, len(claimed))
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
    await db.run(deliveries.end_attempt(delivery, outcome))
    await _pause_or_switch_off(db, delivery, outcome, policy)
    return await conclude(
        db, deliveries.TABLE, delivery, outcome, policy, "webhook", webhook_id=delivery.webhook_id
    )


async def _pause_or_switch_off(
    db: Database, delivery: Claimed, outcome: Outcome, policy: WebhookPolicy
) -> None:
    """410 switches the endpoint off, and an answer that shows overload pauses all its deliveries."""
    if outcome.response_status == HTTPStatus.GONE:
        await switch_off(db, delivery.webhook_id, delivery.url)
    elif pause := policy.pause(outcome):
        await db.run(webhooks.throttle(delivery.webhook_id, delivery.url, pause))


async def prune_deliveries(db: Database) -> None:
    while await db.all(deliveries.prune(DELIVERIES_KEPT, _ROWS_AT_ONCE)):
        pass
