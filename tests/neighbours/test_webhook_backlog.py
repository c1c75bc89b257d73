"""A backlog of webhook deliveries beside another tenant's work."""

import asyncio
import time

import pytest

from tests.support.builders import order
from tests.webhooks.receiver import QUICK, Receiver, create_webhook

BACKLOG = 1_000


@pytest.fixture
def settings():
    return QUICK


@pytest.fixture
async def receivers():
    async with Receiver() as first, Receiver() as second:
        yield first, second


async def test_a_backlog_gives_way_to_converting_and_to_another_tenants_events(site, api, gate, receivers):
    draining, prompt = receivers
    other = await site.tenant("other")
    await other.define(actionName="tricky", checksStock=False)
    await other.submit(await other.save(order("SO-1", attributes=gate.attributes)))
    await create_webhook(other, prompt.url)
    for _ in range(5):
        await create_webhook(api, draining.url)
    site.spawn("worker", **QUICK)
    await gate.reached()

    started = time.monotonic()
    await api.save(order("SO-1"))
    await site.sql(
        """insert into events (tenant_id, type, company, branch, document_ids, data)
        select tenant_id, type, company, branch, document_ids, data
        from (select * from events order by id desc limit 1) newest, generate_series(2, $1::int)""",
        BACKLOG,
    )
    await draining.received(1)
    await other.save(order("SO-2"))
    await prompt.received(1)
    await asyncio.sleep(2)

    first_rounds = 5 * 4
    assert len(draining.requests) <= first_rounds + 25 * (time.monotonic() - started)
