"""Doing a worker's part by hand."""

from cli.settings import Settings
from domain.exchange.webhooks.deliver import deliver_due, queue_deliveries
from domain.foundation.outbox.pace import Pace
from tests.webhooks.receiver import QUICK

POLICY = Settings(**QUICK).webhooks


async def send(site, policy=POLICY):
    """What a worker does at one poll."""
    for endpoint in await queue_deliveries(site.db):
        await deliver_due(site.db, endpoint, policy, Pace(lambda: False))


async def make_due(site):
    await site.sql("update webhook_deliveries set next_attempt_at = now() where status = 'PENDING'")
