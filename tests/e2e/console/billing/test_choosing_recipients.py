from playwright.async_api import expect

from tests.e2e.console.billing.steps import an_order, invoiced


async def test_a_document_is_sent_to_the_addresses_that_are_typed(console, site, api, inbox):
    (invoice,) = await invoiced(api, an_order())
    site.start_worker(delivers=True)
    await console.sign_in(api, f"documents/{invoice.id}")
    await console.press("Send")
    await console.field("Send to").fill("ann@orchard.example; bob@orchard.example")
    await console.answer("Send")
    await expect(console.dialog.get_by_text("Sent", exact=True)).to_have_count(1)
    await console.shows("ann@orchard.example, bob@orchard.example")
    assert inbox.recipients == ["ann@orchard.example", "bob@orchard.example"]
