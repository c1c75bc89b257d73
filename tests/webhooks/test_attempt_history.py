"""A delivery keeps every attempt."""

import asyncio
from dataclasses import replace

from tests.support.builders import order
from tests.webhooks.receiver import answer, create_webhook, deliveries
from tests.webhooks.steps import POLICY, make_due, send

PATIENT = replace(POLICY, backoff_seconds=60)


async def attempts(api, hook, delivery):
    shown = "nodes { attempts { nodes { startedAt responseStatus error } } }"
    found = await api.call("webhook", f'deliveries(id: "{delivery.id}") {{ {shown} }}', id=hook)
    return [attempt for each in found.deliveries.nodes for attempt in each.attempts.nodes]


async def test_redelivering_keeps_every_attempt(site, api, receiver):
    hook, _ = await create_webhook(api, receiver.url)
    await api.save(order("SO-1"))
    for status in (500, 404, 204):
        receiver.reply = answer(status)
        await make_due(site)
        await send(site, PATIENT)
    (delivery,) = await deliveries(api, hook)
    before = await attempts(api, hook, delivery)
    assert [(each.responseStatus, each.error) for each in before] == [
        (204, None),
        (404, "The endpoint answered 404."),
        (500, "The endpoint answered 500."),
    ]

    await api.do("redeliverWebhook", webhookId=hook, deliveryId=delivery.id)
    receiver.reply = answer(409)
    await send(site, PATIENT)

    newest, *older = await attempts(api, hook, delivery)
    assert (newest.responseStatus, older) == (409, before)
    assert newest.startedAt > older[0].startedAt
    other, _ = await create_webhook(api, receiver.url)
    assert await attempts(api, other, delivery) == []

    await api.do("deleteWebhook", webhookId=hook)
    assert await site.sql("table webhook_attempts") == []


async def test_an_attempt_is_kept_if_its_worker_stops_or_it_is_redelivered_meanwhile(site, api, receiver):
    hook, _ = await create_webhook(api, receiver.url)
    await api.save(order("SO-1"))
    receiver.answering.clear()
    stopped = asyncio.create_task(send(site))
    await receiver.received(1)
    stopped.cancel()
    await make_due(site)
    receiver.reply = answer(500)
    overtaken = asyncio.create_task(send(site))
    await receiver.received(2)

    await api.do("redeliverWebhook", webhookId=hook)
    receiver.answering.set()
    await overtaken

    (delivery,) = await deliveries(api, hook)
    assert [each.responseStatus for each in await attempts(api, hook, delivery)] == [500, None]
