"""A batch's page: its money, its shortages, and what can be done with its documents."""

import zipfile
from io import BytesIO

from playwright.async_api import expect

from tests.e2e.console.data import fresh, fresh_orders
from tests.e2e.console.driver import PHONE
from tests.support.builders import line


async def one_invoice_and_a_failure(api):
    await api.stock(TEA=100)
    return await api.convert(
        await api.save(fresh("SO-1", line(taxPercent="20")), fresh("SO-2", line(5, "HONEY")))
    )


async def test_a_shortage_is_corrected_and_retried_and_the_total_follows(console, site, api):
    batch = await one_invoice_and_a_failure(api)
    await console.sign_in(api, f"batches/{batch.id}")
    await console.shows_facts({"Valid": 1, "Net": "£20.00", "Total": "£24.00"})
    await console.press("Show shortages")
    await expect(console.rows.locator("td")).to_contain_text(["HONEY", "1", "5", "No record", "5"])

    await console.press("Correct stock of HONEY")
    await console.field("On hand").fill("7,5")
    await console.answer("Save stock")
    await expect(console.rows.locator("td")).to_contain_text(["HONEY", "1", "5", "7.5", "None"])
    await expect(console.button("Correct stock of HONEY")).to_be_focused()
    await console.press("Retry failed lines")
    await expect(console.status).to_have_text("Queued")
    await site.work()

    await console.shows("Nothing is short")
    await console.shows_facts({"Valid": 2, "Total": "£34.00"})


async def test_deleting_offers_to_void_first_and_a_voided_batch_says_so_and_has_no_retry(console, site, api):
    batch = await one_invoice_and_a_failure(api)
    await console.sign_in(api, f"batches/{batch.id}")
    await console.press("Delete")
    await console.shows("1 invoice for £24.00 will stay valid")
    await console.answer("Void first")
    await console.field("Reason").fill("Wrong date")
    await console.answer("Void")
    await expect(console.status).to_have_text("Voiding")
    await site.work()

    await expect(console.status).to_have_text("Voided")
    await console.shows("Voided by admin: Wrong date")
    await console.shows_facts({"Valid": 0, "Total": "£0.00"})
    await expect(console.button("Retry failed lines")).to_have_count(0)
    await expect(console.row("SO-1")).to_contain_text("INV-000001 Void")
    await console.tab("Activity")
    await console.shows("Reason: Wrong date")

    await console.page.set_viewport_size(PHONE)
    await console.go("runs")
    await expect(console.rows.locator(".badge")).to_have_text("Voided")
    for label in ("Submitted", "Completed"):
        await expect(console.rows.locator(f"[data-label={label}]")).to_be_visible()


async def test_deleting_a_line_says_what_stays_and_leaves_true_counts(console, api):
    batch = await one_invoice_and_a_failure(api)
    made, failed = await api.lines(batch)
    await console.sign_in(api, f"lines/{made.id}")
    await console.press("Delete")
    await console.shows("INV-000001 will stay valid", "Void first")

    await console.go(f"lines/{failed.id}")
    await console.press("Delete")
    await console.answer("Delete line")

    await console.shows_facts({"Lines": 1, "Failed": 0})
    await expect(console.button("Retry failed lines")).to_have_count(0)
    await expect(console.page.get_by_text("No stock")).to_have_count(0)


async def test_a_batch_is_downloaded_in_a_format_and_credited(console, site, api):
    batch = await api.convert(await api.stocked(*fresh_orders(2)))
    await console.sign_in(api, f"batches/{batch.id}?tab=documents")
    await console.press("Download")
    await console.dialog.get_by_label("Peppol").check()
    _, content = await console.downloaded(console.answer("Download"))
    with zipfile.ZipFile(BytesIO(content)) as archive:
        assert "cannot be written as Peppol" in archive.read("INV-000001.error.txt").decode()

    await console.press("Credit INV-000002")
    await console.dialog.get_by_text("Goods came back").click()
    await console.shows("1 credit note for £20.00")
    await console.answer("Cancel")
    await console.press("Credit")
    await console.shows("2 credit notes for £40.00")
    await console.answer("Credit")
    await expect(console.status).to_have_text("Draft")
    await site.work()
    await console.shows("Credit notes", "CN-000002")
