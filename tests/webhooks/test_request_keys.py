"""Calls that are repeated because their answer was lost."""

import asyncio

from tests.activity.steps import summaries
from tests.support.builders import codes

HOOK = {"url": "https://partner.example/hook", "eventTypes": ["BATCH_FINISHED"]}


def create(api, key="lost", **changes):
    fields = "secret webhook { id } errors { code message }"
    return api.call("createWebhook", fields, input=HOOK | changes, requestKey=key)


async def test_a_repeat_makes_no_second_webhook(api, site):
    assert codes((await create(api, url="no address")).errors) == ["INVALID_INPUT"]
    first, *repeats = await asyncio.gather(*(create(api) for _ in range(3)))
    assert first.secret
    assert repeats == [first] * 2

    (changed,) = (await create(api, label="Shop")).errors
    await api.do("rotateWebhookSecret", webhookId=first.webhook.id)
    (outdated,) = (await create(api)).errors
    assert codes([changed, outdated]) == ["REQUEST_KEY_REUSED"] * 2
    assert "made a webhook at partner.example" in changed.message
    assert (await api.call("webhooks", "totalCount")).totalCount == 1

    colleagues = await create(await site.user(api, "ADMIN", "colleague"))
    assert colleagues.webhook.id != first.webhook.id


async def test_a_repeated_rotation_keeps_the_secret_that_the_receiver_holds(api, site):
    made = await create(api)

    def rotate(key="lost", **more):
        fields = "secret errors { code message }"
        return api.call("rotateWebhookSecret", fields, webhookId=made.webhook.id, requestKey=key, **more)

    first = await rotate()
    assert await rotate() == first
    (refused,) = (await rotate(overlapHours=0)).errors
    assert "with an overlap of 24 hours" in refused.message
    signing = await site.sql(
        "select secret, previous_secret from webhooks where id = $1", int(made.webhook.id)
    )
    assert [tuple(row) for row in signing] == [(first.secret, made.secret)]
    assert sum("a new secret" in each for each in await summaries(api)) == 1

    assert (await rotate("next")).secret not in (None, first.secret)
    assert codes((await rotate()).errors) == ["REQUEST_KEY_REUSED"]


async def test_a_repeat_makes_no_second_api_key_and_names_the_first(api):
    call = {"input": {"userName": "anna", "role": "VIEWER"}, "requestKey": "lost"}
    first = await api.do("createApiKey", "secret", **call)
    (refused,) = (await api.call("createApiKey", **call)).errors

    assert refused.code == "REQUEST_KEY_REUSED"
    assert f"the key of anna that ends in {first.secret[-4:]}" in refused.message
    keys = (await api.call("apiKeys", "nodes { user { name } }")).nodes
    assert [key.user.name for key in keys].count("anna") == 1
    assert sum("for anna" in each for each in await summaries(api)) == 1
