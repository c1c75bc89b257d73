"""The schedule dialog, the print preview and file import."""

import datetime as dt

from playwright.async_api import expect
from pypdf import PdfReader

from tests.e2e.console import ROOT
from tests.e2e.data import days_ago, fresh, fresh_orders, upload_and_map
from tests.support.builders import PRINTING, SCHEDULED_INVOICING, condition

SCHEDULES = "nodes { label cron active filter { branch datePreset } filterRules { field operator values } }"


async def test_a_repeating_schedule_is_built_with_its_own_rules_then_changed(console, api):
    await api.define(SCHEDULED_INVOICING, filterRules=[condition("attributes.route", "IN", "Coast")])
    await api.stocked(
        *fresh_orders(2, attributes={"route": "Coast"}), fresh("SO-3", attributes={"route": "City"})
    )
    await console.sign_in(api, f"convert/{SCHEDULED_INVOICING}")
    await console.press("Schedule orders")
    await console.shows("Matches 2 records now")
    await console.field("Rule 1 field").fill("colour")
    await expect(console.dialog.locator(".badge")).to_have_text("Invalid")
    await console.press("Use the definition's rules")
    await console.field("Rule 1 values").fill("Coast, City")
    await console.shows("Matches 3 records now")
    await console.field("Name").fill("Twice a week")
    await console.field("Schedule").select_option(label="Custom schedule…")
    await console.field("Repeats").select_option("week")
    await console.field("Thu").check()
    await console.field("At").fill("07:30")
    await expect(console.page.get_by_text("Next runs")).to_contain_text("7:30")
    await console.answer("Confirm")
    await expect(console.row("Twice a week")).to_contain_text("At 07:30 on Monday and Thursday")
    (saved,) = (await api.call("schedules", SCHEDULES)).nodes
    assert (saved.cron, saved.filter) == ("30 7 * * MON,THU", {"branch": "NORTH", "datePreset": None})
    assert saved.filterRules == [condition("attributes.route", "IN", "Coast", "City")]

    await console.press("Edit Twice a week")
    await console.field("Schedule").select_option(label="Every hour")
    await console.answer("Save")
    await expect(console.rows).to_contain_text("Every hour")
    await console.press("Pause Twice a week")
    await expect(console.rows).to_contain_text("Paused")
    await console.press("Delete Twice a week", "Delete schedule")
    await console.shows("No schedules yet")


async def test_a_single_run_is_refused_in_the_past_and_reserved_for_the_future(console, api):
    (order,) = await api.stocked(fresh("SO-1"))
    await console.sign_in(api, f"convert/{SCHEDULED_INVOICING}")
    await console.tick("SO-1")
    await console.press("Schedule 1 order")
    await console.page.get_by_label("Run once, at a set time").check()
    await console.field("Run at").fill(f"{days_ago(1)}T09:00")
    await console.answer("Confirm")
    await expect(console.dialog.get_by_role("alert")).to_be_visible()
    await console.field("Run at").fill(f"{days_ago(-2)}T09:00")
    await console.answer("Confirm")
    await console.shows("Batch CVB-000001 scheduled")
    (batch,) = (await api.call("batches", "nodes { runAt }")).nodes
    assert dt.datetime.fromisoformat(batch.runAt) == dt.datetime.fromisoformat(f"{days_ago(-2)}T09:00Z")
    assert (await api.quantities(order))[0].held == 10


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


async def test_an_import_maps_columns_lists_faulty_rows_and_can_skip_them(console, api):
    await console.sign_in(api, "import")
    await upload_and_map(console)
    await console.press("Import documents")
    problem = console.page.get_by_role("table", name="Problems").locator("tbody td")
    await expect(problem).to_contain_text(["4", "Qty", "SO-502", "plenty"])
    assert await api.documents("SalesOrder") == []
    await console.press("Import the rest")
    await console.shows_facts({"Created": 1, "Skipped": 1})
    await console.follow("Go to Convert")
    await expect(console.row("SO-501")).to_contain_text("£17.20")


async def test_an_import_asks_for_statuses_is_checked_and_keeps_its_layout(console, api):
    text = "Ref,date,item,quantity,unitPrice,status\n{},2026-03-02,TEA,1,2,Shipped\n"
    await console.sign_in(api, "import")
    await console.upload(text.format("A"))
    await console.field("Column for Number").select_option("Ref")
    for field, value in {"Company": "ACME", "Branch": "NORTH", "Currency": "GBP"}.items():
        await console.field(f"Fixed value for {field}").fill(value)
    await console.field("Save these choices as").fill("Wholesale")
    await console.press("Check only")
    await console.field("“Shipped” means").select_option("CONFIRMED")
    await console.press("Go on")
    await console.shows_facts({"Created": 1, "Confirmed total": "£2.00"})
    assert await api.documents("SalesOrder") == []
    await console.press("Import documents")
    await console.shows("is imported")

    await console.upload(text.format("B"), "next.csv")
    await expect(console.field("Layout")).to_have_value("Wholesale")
    await console.press("Import documents")
    await console.shows("next.csv is imported")
    assert [each.number for each in await api.documents("SalesOrder")] == ["A", "B"]


async def test_an_import_shows_its_notes(console, api):
    await console.sign_in(api, "import")
    await console.field("File").set_input_files(ROOT / "tests/imports/workbooks/libreoffice/hidden.xlsx")
    for field, value in {"Company": "ACME", "Branch": "NORTH", "Currency": "GBP"}.items():
        await console.field(f"Fixed value for {field}").fill(value)
    await console.press("Import documents")
    notes = console.page.get_by_role("table", name="Notes").locator("tbody td")
    await expect(notes).to_contain_text(["3", "Hidden rows", "taxPercent", "Column F is hidden"])


async def test_an_import_asks_how_to_read_an_ambiguous_number(console, api):
    await console.sign_in(api, "import?of=stock")
    await console.upload('company,branch,item,onHand\nACME,NORTH,TEA,"1,200"\n', "stock.csv")
    await console.press("Import stock levels", "Point (1,234.50)")
    await console.shows("stock.csv is imported")
    assert await api.on_hand("TEA") == 1200
