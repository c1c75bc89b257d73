"""Voiding and crediting what a colleague has just voided or credited."""

from playwright.async_api import expect

from tests.documents.steps import statuses, void
from tests.e2e.console.billing.steps import an_order, invoiced

CREDITING = "sales.invoice-to-credit-note"


async def test_a_void_that_came_second_offers_to_hold_the_order(console, api):
    (invoice,) = await invoiced(api)
    await console.sign_in(api, f"documents/{invoice.id}")
    await console.press("Void")
    await void(api, invoice)
    await console.field("Reason").fill("Wrong date")
    await console.field("Put the orders on hold").check()
    await console.answer("Void")
    await console.shows("SO-1 was not put on hold, since INV-000001 was void already.")
    await console.answer("Put them on hold")
    await expect(console.status).to_have_text(["Void"])
    assert await statuses(api, "SalesOrder") == ["ON_HOLD"]


async def test_a_credit_that_came_second_says_that_nothing_was_credited_and_why(console, api):
    (invoice,) = await invoiced(api)
    await console.sign_in(api, f"documents/{invoice.id}")
    await console.press("Credit")
    await console.dialog.get_by_text("The invoice was wrong").click()
    await console.shows("1 credit note for")
    await api.convert([invoice], conversion=CREDITING)
    await console.answer("Credit")
    await console.shows("Nothing was credited.", "INV-000001 line 1 (TEA) has nothing pending")
    assert (await api.call("batches", "totalCount")).totalCount == 2


async def test_so_does_that_of_a_batch_whose_rows_then_offer_no_credit(console, api):
    batch = await api.convert(await api.stocked(an_order("SO-1"), an_order("SO-2")))
    await console.sign_in(api, f"batches/{batch.id}?tab=documents")
    await expect(console.button("Credit INV-000001")).to_be_visible()
    await console.press("Credit")
    await console.shows("2 credit notes for")
    await api.convert(await api.documents(), conversion=CREDITING)
    await console.answer("Credit")
    await console.shows(
        "Nothing was credited.", "Each invoice is void, credited in full or in another batch."
    )
    assert (await api.call("batches", "totalCount")).totalCount == 2

    await console.page.reload()
    await expect(console.button("Download INV-000001")).to_be_visible()
    await expect(console.button("Credit INV-000001")).to_have_count(0)
