"""Webhooks for one branch or conversion, what they say of a made document, and the feed's types."""

import pytest

from tests.deliveries.night_steps import DELIVERING, deliver
from tests.support.builders import CONSOLIDATE, PRINTING, codes, ids, order
from tests.webhooks.receiver import QUICK, Receiver
from tests.webhooks.steps import send

OF_BATCHES = ["DOCUMENTS_CREATED", "DOCUMENTS_VOIDED", "BATCH_FINISHED"]


@pytest.fixture
def settings():
    return QUICK


@pytest.fixture
async def receiver():
    async with Receiver() as started:
        yield started


async def create(api, receiver, **fields):
    given = {"url": receiver.url, "eventTypes": OF_BATCHES, **fields}
    return await api.call("createWebhook", "webhook { id company branch conversion }", input=given)


def told(receiver):
    events = [request.event for request in receiver.requests]
    return sorted(
        (each["type"], each["data"]["branch"], [d["kind"] for d in each["data"].get("documents", ())])
        for each in events
    )


async def test_it_hears_only_of_its_branch_and_conversion(api, site, receiver):
    direct = await api.stocked(order("DIRECT"))
    await create(api, receiver, company="ACME", branch="NORTH", conversion=DELIVERING)
    await api.convert(direct)
    await deliver(api, "SO-1")
    await deliver(api, "SO-2", branch="SOUTH")
    made = [*await api.documents(), *await api.documents("DeliveryNote")]
    await api.do("voidDocuments", documentIds=ids(made))

    await send(site)

    assert told(receiver) == [
        ("batch.finished", "NORTH", []),
        ("documents.created", "NORTH", ["DeliveryNote"]),
        ("documents.voided", "NORTH", ["DeliveryNote"]),
    ]


async def test_a_made_document_is_named_with_its_source(api, site, receiver):
    saved = await api.stocked(order("SO-1"), order("SO-2", account="C1"), order("SO-3", account="C1"))
    await create(api, receiver, eventTypes=["DOCUMENTS_CREATED"])
    await api.convert(saved, options=CONSOLIDATE)

    await send(site)

    (request,) = receiver.requests
    named = [(each["number"], each["sourceNumber"]) for each in request.event["data"]["documents"]]
    assert named == [("INV-000001", "SO-1"), ("INV-000002", None)]


async def test_its_limits_are_checked_and_can_be_changed(api, receiver):
    await api.stock(TEA=0)
    for fields, code, name in (
        ({"branch": "NORTH"}, "INVALID_INPUT", "company"),
        ({"company": "ACME", "branch": "WEST"}, "NOT_FOUND", "branch"),
        ({"conversion": "no-such"}, "NOT_FOUND", "conversion"),
        ({"conversion": PRINTING}, "NOT_FOUND", "conversion"),
        ({"conversion": DELIVERING, "eventTypes": ["DOCUMENTS_SAVED"]}, "INVALID_INPUT", "eventTypes"),
    ):
        (error,) = (await create(api, receiver, **fields)).errors
        assert (error.code, error.path[-1]) == (code, name)

    hook = (await create(api, receiver, company="ACME", branch="NORTH", conversion=DELIVERING)).webhook
    (error,) = (await api.call("deleteBranch", company="ACME", branch="NORTH")).errors
    assert "webhook" in error.message
    refused = await api.call("changeWebhook", webhookId=hook.id, input={"company": None})
    assert codes(refused.errors) == ["INVALID_INPUT"]
    lifted = {"branch": None, "conversion": None}
    changed = await api.do("changeWebhook", "webhook { branch conversion }", webhookId=hook.id, input=lifted)
    assert changed.webhook == lifted


async def test_the_feed_refuses_the_type_that_it_never_has(api):
    code, message = await api.error_of("documentChanges", "cursor", types=OF_BATCHES)
    assert (code, "webhook" in message) == ("INVALID_INPUT", True)
