"""File import."""

from playwright.async_api import expect

from tests.e2e.console.data import upload_and_map
from tests.e2e.console.driver import ROOT

SCHEDULES = "nodes { label cron active filter { branch datePreset } filterRules { field operator values } }"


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
