"""A delivery's history in the console."""

from playwright.async_api import expect

from tests.support.builders import order
from tests.webhooks.receiver import Receiver, answer, create_webhook, deliveries
from tests.webhooks.steps import send


async def test_the_log_lists_the_attempts_from_before_a_redelivery(console, site, api):
    async with Receiver() as receiver:
        hook, _ = await create_webhook(api, receiver.url)
        await api.save(order("SO-1"))
        for status in (500, 204):
            receiver.reply = answer(status)
            await api.do("redeliverWebhook", webhookId=hook)
            await send(site)
    (delivery,) = await deliveries(api, hook)
    await console.sign_in(api, f"webhooks/{hook}")

    await console.press(f"Show 2 attempts: {delivery.messageId}")

    outcomes = console.dialog.locator("[data-label='Outcome']")
    await expect(outcomes).to_have_text(["Delivered", "The endpoint answered 500."])
    assert await console.sideways_scrollers() == []
