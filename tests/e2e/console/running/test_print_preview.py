"""The print preview."""

from playwright.async_api import expect

from tests.e2e.console.data import fresh_orders
from tests.invoicing.steps import CREDITING
from tests.printing.steps import page_texts
from tests.support.builders import PRINTING


async def test_invoices_are_previewed_and_downloaded_without_a_batch(console, api):
    batch = await api.convert(await api.stocked(*fresh_orders(3)))
    await console.sign_in(api, f"convert/{PRINTING}")
    await console.tick("all invoices")
    await console.untick("INV-000002")
    await console.press("Print 2 invoices")
    await expect(console.page.get_by_title("The printed documents")).to_be_visible()
    _, pdf = await console.downloaded(console.answer("Download PDF"))
    first, second = page_texts(pdf)
    assert "INV-000001" in first and "INV-000003" in second
    assert (await api.call("batches", "totalCount")).totalCount == 1

    await console.go(f"batches/{batch.id}")
    await console.press("Print")
    await expect(console.page.get_by_title("The printed documents")).to_be_visible()


async def test_a_batchs_print_shows_progress_can_be_cancelled_and_names_what_it_left_out(console, site, api):
    batch = await api.convert(await api.stocked(*fresh_orders(3)))
    await api.do("voidDocuments", documentIds=[(await api.documents())[1].id])
    await console.sign_in(api, f"batches/{batch.id}")
    await console.page.route("**/prints/*", lambda route: None)  # as a long print does, it keeps us waiting
    await console.press("Print")
    await console.shows("0 of 2 documents")
    await site.sql("update prints set typeset = 1")
    await console.shows("1 of 2 documents")

    async with console.page.expect_event("requestfailed", lambda request: "/prints/" in request.url):
        await console.answer("Cancel")
    await expect(console.button("Print")).to_be_focused()

    await console.page.unroute("**/prints/*")
    await console.press("Print")
    await console.shows("Left out: 1 document", "INV-000002 is void.")


async def test_a_batch_of_credit_notes_is_printed(console, api):
    await api.convert(await api.stocked(*fresh_orders(1)))
    batch = await api.convert(await api.documents(), conversion=CREDITING)
    await console.sign_in(api, f"batches/{batch.id}")
    await console.press("Print")
    _, pdf = await console.downloaded(console.answer("Download PDF"))
    assert "CN-000001" in page_texts(pdf)[0]
