"""Creating, changing and deleting webhooks."""

import pytest

from tests.invoicing.steps import set_company
from tests.support.builders import codes, order
from tests.webhooks.receiver import create_webhook
from tests.webhooks.steps import send

WEBHOOK = "id url label eventTypes active"


async def test_a_webhook_is_managed_only_by_its_tenants_admins(site, api, receiver):
    hook, secret = await create_webhook(api, receiver.url, "BATCH_FINISHED", "BATCH_FINISHED")
    assert secret.startswith("whsec_")
    changed = await api.do(
        "changeWebhook", f"webhook {{ {WEBHOOK} }}", webhookId=hook, input={"label": "ERP"}
    )
    expected = {
        "id": hook,
        "url": receiver.url,
        "label": "ERP",
        "eventTypes": ["BATCH_FINISHED"],
        "active": True,
    }
    assert changed.webhook == expected

    operator, stranger = await site.user(api), await site.tenant("other")
    calls = {
        "changeWebhook": {"input": {}},
        "rotateWebhookSecret": {},
        "redeliverWebhook": {},
        "deleteWebhook": {},
    }
    for client, code in ((operator, "FORBIDDEN"), (stranger, "NOT_FOUND")):
        for mutation, more in calls.items():
            assert codes((await client.call(mutation, webhookId=hook, **more)).errors) == [code]
    assert (await operator.error_of("webhooks", "totalCount"))[0] == "FORBIDDEN"
    assert await stranger.call("webhook", "id", id=hook) is None
    assert (await api.call("webhooks", f"nodes {{ {WEBHOOK} }}")).nodes == [expected]

    await api.do("deleteWebhook", webhookId=hook)
    assert (await api.call("webhooks", "totalCount")).totalCount == 0


async def test_bad_input_is_refused_by_name(api, receiver):
    async def refusal(url, event_types=("BATCH_FINISHED",)):
        (error,) = (await api.call("createWebhook", input={"url": url, "eventTypes": event_types})).errors
        return error.code, error.path

    with_password = receiver.url.replace("//", "//user:password@")
    for url in (
        "",
        "hook",
        "ftp://localhost/",
        "http://",
        "http://[",
        "http://localhost:99999/",
        with_password,
    ):
        assert await refusal(url) == ("INVALID_INPUT", ["input", "url"]), url
    assert await refusal(receiver.url, []) == ("INVALID_INPUT", ["input", "eventTypes"])
    for _ in range(20):
        await create_webhook(api, receiver.url)
    assert (await refusal(receiver.url))[0] == "LIMIT_EXCEEDED"


@pytest.mark.parametrize("settings", [{}])
async def test_loopback_is_refused_by_default(api, receiver):
    given = {"url": receiver.url, "eventTypes": ["BATCH_FINISHED"]}
    (error,) = (await api.call("createWebhook", input=given)).errors
    assert "BATCHWRIGHT_WEBHOOK_ALLOWED_NETWORKS" in error.message


async def test_a_webhook_can_be_limited_to_one_company(site, api, receiver):
    async def companies_told_of(*companies):
        await api.save(*(order(f"SO-{len(receiver.requests)}", company=each) for each in companies))
        before = len(receiver.requests)
        await send(site)
        return sorted(each.event["data"]["company"] for each in receiver.requests[before:])

    given = {"url": receiver.url, "eventTypes": ["DOCUMENTS_SAVED"], "company": "ACME"}
    assert codes((await api.call("createWebhook", input=given)).errors) == ["NOT_FOUND"]
    await set_company(api)
    hook = (await api.do("createWebhook", "webhook { id company }", input=given)).webhook
    await api.do("changeWebhook", webhookId=hook.id, input={"label": "Books"})
    assert (hook.company, await companies_told_of("ACME", "SISTER")) == ("ACME", ["ACME"])

    await api.do("changeWebhook", webhookId=hook.id, input={"company": None})
    assert await companies_told_of("ACME", "SISTER") == ["ACME", "SISTER"]
