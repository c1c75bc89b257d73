"""What Standard Webhooks asks of a sender: heeding answers, jitter and small bodies."""

import datetime as dt
from email.utils import format_datetime

import pytest
from standardwebhooks.webhooks import Webhook

from cli.settings import Settings
from domain.exchange.webhooks import post
from domain.exchange.webhooks.deliver import REQUESTS_AT_ONCE, queue_deliveries
from tests.activity.steps import story
from tests.batches.steps import from_now, seconds_between
from tests.support.builders import ids, order, orders
from tests.webhooks.receiver import QUICK, all_are, answer, create_webhook, deliveries
from tests.webhooks.steps import make_due, send

PATIENT = Settings(**QUICK | {"webhook_backoff_seconds": 60}).webhooks
LONGEST_KIND = "K" * 60
LONGEST = "\U0001f4e6" * 96  # of four bytes each


async def test_gone_switches_the_webhook_off_and_loses_no_event(site, api, receiver):
    hook, _ = await create_webhook(api, receiver.url)
    receiver.reply = answer(410)
    for number in ("SO-1", "SO-2"):
        await api.save(order(number))
        await make_due(site)
        await send(site)

    assert ((await api.call("webhook", "active", id=hook)).active, len(receiver.requests)) == (False, 1)
    assert "switched off" in (await deliveries(api, hook))[0].error
    gone = f"Switched off webhook {hook} at 127.0.0.1, since its receiver answered that it is gone."
    assert (None, gone, None) in await story(api)

    receiver.reply = answer(200)
    await api.do("changeWebhook", webhookId=hook, input={"active": True})
    await send(site)
    await deliveries(api, hook, all_are("DELIVERED", 2))


@pytest.mark.parametrize(
    ("status", "retry_after", "seconds"),
    [(429, None, 60), (502, None, 60), (504, None, 60), (429, 7_200, 7_200), (503, 600, 600)],
)
async def test_an_endpoint_under_load_is_left_alone(site, api, receiver, status, retry_after, seconds):
    hook, _ = await create_webhook(api, receiver.url)
    receiver.reply = answer(status, retry_after)
    for number in range(REQUESTS_AT_ONCE + 2):
        await api.save(order(f"SO-{number}"))
        await send(site, PATIENT)

    assert len(receiver.requests) == 1
    until = (await api.call("webhook", "throttledUntil", id=hook)).throttledUntil
    assert seconds - 30 < seconds_between(from_now(), until) <= seconds

    receiver.reply = answer(200)
    await site.sql("update webhooks set throttled_until = now()")
    await send(site, PATIENT)
    assert len(receiver.requests) == REQUESTS_AT_ONCE + 2


async def test_redelivering_or_another_url_ends_the_pause(site, api, receiver):
    hook, _ = await create_webhook(api, receiver.url)
    receiver.reply = answer(429, 600)
    await api.save(order("SO-1"))
    await send(site)
    await api.do("redeliverWebhook", webhookId=hook)
    await send(site)
    assert len(receiver.requests) == 2

    for changes, is_paused in (({"label": "ERP"}, True), ({"url": receiver.url + "2"}, False)):
        changed = await api.do("changeWebhook", "webhook { throttledUntil }", webhookId=hook, input=changes)
        assert bool(changed.webhook.throttledUntil) is is_paused


async def test_waits_are_spread_and_never_shorter_than_retry_after(site, api, receiver):
    hook, _ = await create_webhook(api, receiver.url)
    for retry_after in [None] * 12 + [900]:
        receiver.reply = answer(500, retry_after)
        await api.save(order(f"SO-{len(receiver.requests)}"))
        await send(site, PATIENT)

    log = await api.call("webhook", "deliveries { nodes { lastAttemptAt nextAttemptAt } }", id=hook)
    asked, *waits = [seconds_between(each.lastAttemptAt, each.nextAttemptAt) for each in log.deliveries.nodes]
    assert 900 <= asked < 930
    assert min(waits) >= 60 and min(waits) + 2 < max(waits) < 90


def test_retry_after_is_seconds_or_a_date_and_at_most_a_day():
    soon = dt.datetime.now(dt.UTC) + dt.timedelta(hours=2)
    for header in ("7200", format_datetime(soon, usegmt=True), soon.ctime()):
        assert post.retry_after(header).total_seconds() == pytest.approx(7_200, abs=30)
    for header in ("9" * 5_000, "Fri, 31 Dec 9999 23:59:59 GMT"):
        assert post.retry_after(header) == dt.timedelta(days=1)
    for header in ("", "0", "-5", "1.5", "nan", "²", "soon", "Sun, 06 Nov 1994 08:49:37 GMT"):
        assert post.retry_after(header) is None


def told(requests):
    return sorted(
        (each for r in requests for each in r.event["data"]["documents"]), key=lambda d: int(d["id"])
    )


@pytest.mark.parametrize(
    "documents",
    [
        orders(1_000),
        [order(f"{n:04}{LONGEST}", kind=LONGEST_KIND, company=LONGEST, branch=LONGEST) for n in range(200)],
        [order(f"{n:04}" + '"' * 96) for n in range(200)],
    ],
    ids=["ordinary", "longest", "escaped"],
)
async def test_a_large_event_comes_in_small_parts_that_never_change(site, api, receiver, documents):
    await api.define("long", displayName="Long", type="PRINT", sourceKind=LONGEST_KIND, report="invoice")
    hook, secret = await create_webhook(api, receiver.url)
    saved = (await api.do("saveDocuments", "documents { id kind number }", documents=documents)).documents
    await queue_deliveries(site.db)
    (stored,) = await deliveries(api, hook)

    await send(site)

    bodies = {request.headers["webhook-id"]: request.body for request in receiver.requests}
    assert 19_000 < max(map(len, bodies.values())) < 20_000
    assert stored.messageId in bodies and len(bodies) == len(receiver.requests)
    assert told(receiver.requests) == sorted(saved, key=lambda document: int(document.id))
    assert len({Webhook(secret).verify(r.body, r.headers)["timestamp"] for r in receiver.requests}) == 1

    receiver.requests.clear()
    for delivery in await deliveries(api, hook, all_are("DELIVERED", len(bodies))):
        await api.do("redeliverWebhook", webhookId=hook, deliveryId=delivery.id)
    await send(site)
    assert {request.headers["webhook-id"]: request.body for request in receiver.requests} == bodies


async def test_a_part_keeps_its_documents_when_one_is_deleted(site, api, receiver):
    await create_webhook(api, receiver.url)
    documents = [order(f"{n:04}{LONGEST}") for n in range(100)]
    saved = (await api.do("saveDocuments", "documents { id }", documents=documents)).documents
    receiver.reply = answer(500)
    await send(site, PATIENT)
    (first,) = receiver.requests

    await api.do("deleteDocument", documentId=told([first])[0]["id"])
    receiver.reply = answer(200)
    await make_due(site)
    await send(site)

    (again,) = [r for r in receiver.requests[1:] if r.headers["webhook-id"] == first.headers["webhook-id"]]
    assert [each["id"] for each in told([again])] == [each["id"] for each in told([first])]
    assert sorted(each["id"] for each in told(receiver.requests[1:])) == sorted(ids(saved))
