"""The print preview."""

from playwright.async_api import expect
from pypdf import PdfReader

from tests.e2e.console.data import fresh_orders
from tests.support.builders import PRINTING

SCHEDULES = "nodes { label cron active filter { branch datePreset } filterRules { field operator values } }"


async def test_invoices_are_previewed_and_downloaded_without_a_batch(console, api):
    batch = await api.convert(await api.stocked(*fresh_orders(3)))
    await console.sign_in(api, f"convert/{PRINTING}")
    await console.tick("all invoices")
    await console.untick("INV-000002")
    await console.press("Print 2 invoices")
    await expect(console.page.get_by_title("The printed documents")).to_be_visible()
    async with console.page.expect_download() as started:
        await console.answer("Download PDF")
    first, second = PdfReader(await (await started.value).path()).pages
    assert "INV-000001" in first.extract_text() and "INV-000003" in second.extract_text()
    assert (await api.call("batches", "totalCount")).totalCount == 1

    await console.go(f"batches/{batch.id}?tab=documents")
    await console.press("Print these documents")
    await expect(console.page.get_by_title("The printed documents")).to_be_visible()
