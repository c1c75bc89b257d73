"""File import."""

import re
from decimal import Decimal

from playwright.async_api import expect

from tests.e2e.console.data import ORDERS_CSV, days_ago, fresh, place_rows, upload_and_map
from tests.imports.shops import case
from tests.invoicing.steps import set_company
from tests.support.builders import COMPANY
from tests.support.repository import ROOT


async def test_an_import_maps_columns_lists_faulty_rows_and_can_skip_them(console, api):
    await console.sign_in(api, "import")
    await upload_and_map(console)
    await console.press("Import documents")
    problem = console.page.get_by_role("table", name="Problems").locator("tbody td")
    await expect(problem).to_contain_text(["4", "Qty", "SO-502", "plenty"])
    assert await api.documents("SalesOrder") == []
    await console.press("Import the rest", "Create and import")
    await console.shows("orders.csv is partly imported")
    await console.shows_facts({"Created": 1, "Skipped": 1})
    await console.follow("Go to Convert")
    await expect(console.row("SO-501")).to_contain_text("£17.20")


async def test_an_import_asks_for_statuses_is_checked_and_keeps_its_layout(console, api):
    text = "Ref,date,item,quantity,unitPrice,status\n{},2026-03-02,TEA,1,2,Shipped\n"
    await console.sign_in(api, "import")
    await console.upload(text.format("A"))
    await console.field("Column for Number").select_option("Ref")
    await place_rows(console)
    await console.field("Save these choices as").fill("Wholesale")
    await console.press("Check only")
    await console.field("“Shipped” means").select_option("CONFIRMED")
    await console.press("Go on")
    await console.shows_facts({"Created": 1, "Confirmed total": "£2.00"})
    assert await api.documents("SalesOrder") == []
    await console.press("Import documents", "Create and import")
    await console.shows("is imported")

    await console.upload(text.format("B"), "next.csv")
    await expect(console.field("Layout")).to_have_value("Wholesale")
    await console.press("Import documents")
    await console.shows("next.csv is imported")
    assert [each.number for each in await api.documents("SalesOrder")] == ["A", "B"]

    await console.upload(text.format("C"), "last.csv")
    await expect(console.field("Layout")).to_have_value("Wholesale")
    await console.press("Delete Wholesale")
    await console.answer("Delete layout")
    await expect(console.field("Layout")).to_have_value("none")
    await expect(console.button("Delete Wholesale")).to_have_count(0)
    assert await api.call("importLayouts", "name") == []


async def test_etsys_unlisted_tax_is_held_with_the_way_past_it(console, api):
    await console.sign_in(api, "import")
    await console.upload(
        "Sale Date,Order ID,Number of Items,Order Value,Order Total\n03/02/26,1,2,16,17.20\n"
    )
    await place_rows(console)
    await console.press("Import documents", "Create and import")
    await console.shows("1 order held", "choose no column for the stated total")
    await expect(console.page.get_by_role("table", name="Holds")).to_contain_text("stated total is 17.20")

    await console.field("Column for Stated total").select_option(label="No column")
    await console.press("Import documents")
    await console.shows_facts({"Changed": 1, "Confirmed total": "£16.00"})


async def test_an_unknown_payment_method_is_asked_once_and_a_tax_column_by_a_button(console, api):
    await set_company(api, currency="EUR", addBranches=["MAIN"])
    await console.sign_in(api, "import")
    await console.upload(case("woo-paid.csv", "Credit card", "Auf Ziel"))
    await console.press("Import documents")
    await console.field("“Auf Ziel” means").select_option("UNPAID")
    await console.press("Go on")
    await expect(console.button("Delete WooCommerce")).to_be_visible()

    await console.upload(case("woo-paid.csv", "Credit card", "Auf Ziel", "601", "602"), "next.csv")
    await console.press("Import documents")
    await console.shows("next.csv is imported")
    assert (await api.call("documents", "nodes { prepaid }", kind="SalesOrder")).nodes == [
        {"prepaid": False}
    ] * 2

    await console.upload(case("line-tax-column.csv"), "till.csv")
    await console.press("Import documents", "Each line's own tax")
    await console.shows_facts({"Confirmed total": "€108.00"})


async def test_an_import_shows_its_notes(console, api):
    await console.sign_in(api, "import")
    await console.field("File").set_input_files(ROOT / "tests/imports/workbooks/libreoffice/hidden.xlsx")
    await place_rows(console)
    await console.press("Import documents", "Create and import")
    notes = console.page.get_by_role("table", name="Notes").locator("tbody td")
    await expect(notes).to_contain_text(["3", "Hidden rows", "taxPercent", "Column F is hidden"])


async def test_each_file_is_asked_afresh_how_to_read_an_ambiguous_number(console, api):
    text = 'company,branch,item,onHand\nACME,NORTH,{},"{}"\n'
    await console.sign_in(api, "import?of=stock")
    await console.upload(text.format("TEA", "1,200"), "stock.csv")
    await console.press("Import stock levels", "Comma (1.234,50)", "Create and import")
    await console.shows("stock.csv is imported", "Go to Stock")

    await console.upload(text.format("RICE", "8.500"), "next.csv")
    await console.press("Import stock levels", "Point (1,234.50)")
    await console.shows("next.csv is imported")
    assert [await api.on_hand(item) for item in ("TEA", "RICE")] == [Decimal("1.2"), Decimal("8.5")]


async def test_the_mapping_survives_choosing_a_corrected_file(console, api):
    await console.sign_in(api, "import")
    await upload_and_map(console)
    await console.press("Import documents")
    await console.shows("Nothing was imported")
    await console.upload(ORDERS_CSV.format(day=days_ago(0)).replace("plenty", "3"), "corrected.csv")
    await console.shows("Match the columns of corrected.csv")
    await expect(console.field("Column for Number")).to_have_value("Order no")
    await console.press("Import documents", "Create and import")
    await console.shows_facts({"Created": 2})


async def test_an_import_that_saves_nothing_says_so(console, api):
    head = "company,branch,currency,number,date,item,quantity,unitPrice,status\n"
    row = "ACME,NORTH,GBP,A,2026-03-02,TEA,plenty,2,{}\n"
    await console.sign_in(api, "import")
    for name, status, said in (
        ("faulty.csv", "CONFIRMED", "Nothing was imported: the file has 1 problem"),
        ("cancelled.csv", "CANCELLED", "Nothing in cancelled.csv was imported"),
    ):
        await console.upload(head + row.format(status), name)
        await console.press("Import documents")
        await expect(console.page.get_by_role("alert")).to_contain_text(said)
        await expect(console.button("Import the rest")).to_have_count(0)


async def test_accounts_in_another_encoding_give_their_names_to_imported_orders_and_returns(console, api):
    await console.sign_in(api, "import?of=accounts")
    await console.upload("company,code,name\nACME,A7,Café Müller\n", "a.csv", "cp1252")
    await console.press("Western European (Windows)", "Import accounts", "Create and import")
    await console.shows("a.csv is imported")

    await console.press("Documents")
    await console.upload(
        "company,branch,currency,number,date,account,item,quantity,unitPrice\n"
        "ACME,NORTH,GBP,SO-1,2026-03-02,A7,TEA,5,2\nACME,NORTH,GBP,R-1,2026-03-02,A7,TEA,-3,2\n"
    )
    await console.press("Import documents", "Create and import")
    await api.save(fresh("R-0", kind="SalesReturn"))
    await console.follow("Credit the returns")
    await expect(console.rows).to_have_text([re.compile("R-1.*Café Müller")])
    await console.page.get_by_role("button", name="One file's returns").click()
    await expect(console.rows).to_have_count(2)


async def test_the_only_company_fills_the_gaps_and_a_line_amount_will_do_for_a_price(console, api):
    await set_company(api, currency="EUR", addBranches=["MAIN"])
    await console.sign_in(api, "import")
    await console.upload("number,date,Customer,item,quantity,Sales\nA1,2026-03-02,17,DESK,3,100.00\n")
    await console.shows("Not used yet: Customer, Sales.")
    await console.field("Column for Account").select_option("Customer")
    await console.field("Column for Line amount").select_option("Sales")
    await expect(console.page.get_by_text("Not used yet")).to_be_hidden()
    await console.press("Import documents")
    await console.shows_facts({"Created": 1, "Confirmed total": "€100.00"})
    stored = await api.call("documents", "nodes { company branch account }", kind="SalesOrder")
    assert stored.nodes == [{"company": COMPANY, "branch": "MAIN", "account": "17"}]
