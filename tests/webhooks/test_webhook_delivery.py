"""Deliveries, against receivers that the tests run on loopback."""

import asyncio

import httpx
import pytest
from standardwebhooks.webhooks import Webhook, WebhookVerificationError

from cli.settings import Settings
from domain.exchange.webhooks import post
from domain.exchange.webhooks.deliver import prune_deliveries, queue_deliveries
from tests.support.builders import codes, ids, order, orders
from tests.support.certificates import server_context, trust_authority
from tests.support.metrics import counting
from tests.support.site import eventually
from tests.webhooks.receiver import QUICK, all_are, create_webhook, deliveries
from tests.webhooks.steps import POLICY, make_due, send


async def test_a_receiver_that_was_down_gets_every_event_signed(site, api, new_receiver):
    receiver = new_receiver()
    await api.define(chunkSize=2)
    types = "DOCUMENTS_CREATED", "DOCUMENTS_VOIDED", "BATCH_FINISHED"
    hook, secret = await create_webhook(api, receiver.url, *types)
    for _ in range(2):
        site.spawn("worker", **QUICK)
    batch = await api.convert(await api.stocked(*orders(6)))
    await deliveries(api, hook, lambda log: "BATCH_FINISHED" in [each.type for each in log])
    invoices = await api.documents()
    await api.do("voidDocuments", documentIds=ids(invoices[:1]))
    failing = await deliveries(
        api, hook, lambda log: log[0].type == "DOCUMENTS_VOIDED" and all(each.error for each in log)
    )
    assert {each.status for each in failing} == {"PENDING"}

    await receiver.start()
    log = await deliveries(api, hook, all_are("DELIVERED", len(failing)))
    assert sorted(r.headers["webhook-id"] for r in receiver.requests) == sorted(d.messageId for d in log)
    events = [Webhook(secret).verify(request.body, request.headers) for request in receiver.requests]

    def told(type_):
        found = [each for event in events if event["type"] == type_ for each in event["data"]["documents"]]
        return sorted(found, key=lambda document: document["number"])

    expected = [{"id": each.id, "kind": "Invoice", "number": each.number} for each in invoices]
    assert len(expected) == 6
    in_order = sorted(expected, key=lambda document: document["number"])
    sourced = [each | {"sourceNumber": f"SO-{n}", "reference": None} for n, each in enumerate(in_order, 1)]
    assert told("documents.created") == sourced
    assert told("documents.voided") == expected[:1]
    (finished,) = [event["data"] for event in events if event["type"] == "batch.finished"]
    assert (finished["company"], finished["batch"]["id"]) == ("ACME", batch.id)
    assert (finished["batch"]["status"], finished["batch"]["succeededLines"]) == ("COMPLETED", 6)


async def test_a_stalled_endpoint_delays_nothing_and_outlives_a_killed_worker(site, api, new_receiver):
    stalled, prompt = [await new_receiver().start() for _ in range(2)]
    stalled.answering.clear()
    stalled_hook, _ = await create_webhook(api, stalled.url)
    await create_webhook(api, prompt.url, "BATCH_FINISHED")
    worker = site.spawn("worker", **QUICK, webhook_timeout_seconds=120)
    sources = await api.stocked(order("SO-1"))
    await stalled.received(1)
    await api.submit(sources)
    assert (await prompt.received(1))[0].event["data"]["batch"]["status"] == "COMPLETED"

    worker.kill()
    stalled.answering.set()
    await send(site)
    assert len(stalled.requests) == 1  # the lease still holds
    await make_due(site)
    await send(site)
    await deliveries(api, stalled_hook, all_are("DELIVERED"))
    first, second = stalled.requests
    assert (first.headers["webhook-id"], first.body) == (second.headers["webhook-id"], second.body)


async def test_a_delivery_fails_for_good_is_redelivered_and_at_last_pruned(site, api, receiver):
    hook, _ = await create_webhook(api, receiver.url)
    receiver.reply = b"HTTP/1.1 500 Oops\r\ncontent-length: 9000000000\r\n\r\n\0\xff" + b"x" * 100_000
    counts = [counting(name, channel="webhook") for name in ("failed_delivery_attempts", "failed_deliveries")]
    await api.save(order("SO-1"))
    await send(site)
    await site.sql("update webhook_deliveries set attempt_count = 200, next_attempt_at = now()")
    await send(site)
    (failed,) = await deliveries(api, hook)
    assert (failed.status, failed.responseStatus, failed.nextAttemptAt) == ("FAILED", 500, None)
    assert "xxx" in failed.error and len(failed.error) < 600
    assert [count() for count in counts] == [2, 1]

    receiver.reply = b"HTTP/1.1 200 OK\r\n\r\n"
    for which, count in (({}, 1), ({}, 0), ({"deliveryId": failed.id}, 1)):
        assert (
            await api.do("redeliverWebhook", "deliveryCount", webhookId=hook, **which)
        ).deliveryCount == count
        await send(site)
    assert [request.headers["webhook-id"] for request in receiver.requests] == [failed.messageId] * 4
    assert codes((await api.call("redeliverWebhook", webhookId=hook, deliveryId="x")).errors) == ["NOT_FOUND"]

    await api.save(order("SO-2"))
    await queue_deliveries(site.db)
    await prune_deliveries(site.db)
    assert [each.status for each in await deliveries(api, hook)] == ["PENDING", "DELIVERED"]
    await site.sql("update webhook_deliveries set last_attempt_at = now() - interval '31 days'")
    await prune_deliveries(site.db)
    assert [each.status for each in await deliveries(api, hook)] == ["PENDING"]


async def test_only_later_events_of_the_tenant_are_sent_and_a_pause_loses_none(site, api, receiver):
    await api.save(order("EARLIER"))
    hook, _ = await create_webhook(api, receiver.url, "DOCUMENTS_SAVED", "DOCUMENTS_DELETED")
    await (await site.tenant("other")).save(order("THEIRS"))
    await api.do("changeWebhook", webhookId=hook, input={"active": False})
    _, gone = await api.save(order("KEPT"), order("GONE"))
    await api.do("deleteDocument", documentId=gone.id)
    await send(site)
    assert receiver.requests == []

    await api.do("changeWebhook", webhookId=hook, input={"active": True})
    await asyncio.gather(*(send(site) for _ in range(4)))
    await send(site)
    told = [(r.event["type"], [d["number"] for d in r.event["data"]["documents"]]) for r in receiver.requests]
    assert sorted(told) == [("documents.deleted", ["GONE"]), ("documents.saved", ["KEPT", None])]


async def test_the_old_secret_signs_too_until_the_overlap_ends(site, api, receiver):
    hook, first = await create_webhook(api, receiver.url)
    secrets = [first]
    for hours, valid in ((24, {0, 1}), (0, {2})):
        secrets.append(
            (await api.do("rotateWebhookSecret", "secret", webhookId=hook, overlapHours=hours)).secret
        )
        await api.save(order(f"SO-{hours}"))
        await send(site)
        _, headers, body = receiver.requests[-1]
        for position, secret in enumerate(secrets):
            if position in valid:
                assert Webhook(secret).verify(body, headers)["type"] == "documents.saved"
            else:
                with pytest.raises(WebhookVerificationError):
                    Webhook(secret).verify(body, headers)


async def test_a_name_that_leads_to_loopback_is_refused_at_delivery(site, api, receiver):
    hook, _ = await create_webhook(api, f"http://localhost:{receiver.port}/")
    await api.save(order("SO-1"))
    await send(site, Settings().webhooks)
    assert "WEBHOOK_ALLOWED_NETWORKS" in (await deliveries(api, hook))[0].error
    assert receiver.requests == []


async def test_neither_a_redirect_nor_a_proxy_is_followed(receiver, new_receiver, monkeypatch):
    elsewhere = await new_receiver().start()
    for name in ("http_proxy", "all_proxy"):
        monkeypatch.setenv(name, elsewhere.url)
    for name in ("no_proxy", "NO_PROXY"):
        monkeypatch.delenv(name, raising=False)
    receiver.reply = f"HTTP/1.1 307 Moved\r\nlocation: {elsewhere.url}\r\n\r\n".encode()
    outcome = await post.post(receiver.url, {}, b"{}", POLICY)
    assert (outcome.response_status, "redirect" in outcome.error) == (307, True)
    assert (len(receiver.requests), elsewhere.requests) == (1, [])


async def test_silence_and_nonsense_are_failed_attempts(receiver):
    receiver.reply = b"no HTTP at all\r\n\r\n"
    assert "request failed" in (await post.post(receiver.url, {}, b"{}", POLICY)).error
    receiver.answering.clear()
    impatient = Settings(**QUICK, webhook_timeout_seconds=1).webhooks
    assert (await post.post(receiver.url, {}, b"{}", impatient)).error == "No answer within 1 seconds."
    await eventually(lambda: len(receiver.requests) == 2)


async def test_https_checks_the_certificate_against_the_name(new_receiver, tmp_path, monkeypatch):
    receiver = await new_receiver().start(server_context("localhost"))
    by_name, by_address = (f"https://{host}:{receiver.port}/in?a=1" for host in ("localhost", "127.0.0.1"))
    assert "CERTIFICATE_VERIFY_FAILED" in (await post.post(by_name, {}, b"{}", POLICY)).error

    trust_authority(monkeypatch, tmp_path)
    monkeypatch.setattr(post, "_tls_context", httpx.create_ssl_context)
    assert "CERTIFICATE_VERIFY_FAILED" in (await post.post(by_address, {}, b"{}", POLICY)).error
    assert (await post.post(by_name, {}, b"{}", POLICY)).error is None
    assert [(r.path, r.headers["host"]) for r in receiver.requests] == [
        ("/in?a=1", f"localhost:{receiver.port}")
    ]
