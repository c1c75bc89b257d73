from decimal import Decimal

from tests.imports.shops import CASES, case
from tests.support.builders import INVOICING
from tests.support.client import parse
from tests.support.repository import ROOT

HEADER = "number,date,item,quantity,unitPrice"
PLACE = ["--company", "ACME", "--branch", "NORTH", "--currency", "GBP"]


async def test_a_foreign_file_with_a_faulty_row_is_invoiced_without_any_stock(terminal, api, site, tmp_path):
    file = tmp_path / "sales.csv"
    file.write_text("Ref;Day;Sku;Quantity;UnitPrice\n1;03/04/2026;A;2;1,50\nC2;03/04/2026;A;0;1,50\n")
    flags = ["--company", "UK", "--branch", "MAIN", "--currency", "GBP", "--set", "taxPercent=20"]
    flags += ["--map", "number=Ref", "--map", "date=Day", "--map", "item=Sku"]

    assert "--date-order dmy" in (await terminal.run("import", file, *flags, code=1)).stderr
    flags += ["--date-order", "dmy"]
    refused = parse((await terminal.run("import", file, *flags, "--json", code=1)).stdout)
    assert (refused.file, refused.created, refused.problems[0].row) == (str(file), 0, 3)
    skipping = await terminal.run("import", file, *flags, "--skip-invalid")
    assert "row 3, column Quantity (C2): quantity must be above zero" in skipping.stderr

    assert "does not check stock" in (await terminal.run("conversion", INVOICING, "--no-check-stock")).stdout
    site.start_worker()
    await terminal.run("submit")
    assert [each.totalAmount for each in await api.documents()] == [Decimal("3.60")]


async def test_an_order_that_is_spread_over_two_files_refuses_both(terminal, api, tmp_path):
    rows = {"a": "1,TEA\n", "b": "1,MUG\n", "c": "2,TEA\n", "d": "2,TEA\n3,TEA\n"}
    for name, text in rows.items():
        (tmp_path / name).write_text(f"number,item\n{text}")
    fixed = ["--set", "date=2026-03-02", "--set", "quantity=1", "--set", "unitPrice=2"]

    result = await terminal.run("import", *(tmp_path / name for name in rows), *PLACE, *fixed, code=1)

    assert result.stderr.count("gives other lines for 1") == 2
    assert [each.number for each in await api.documents("SalesOrder")] == ["2", "3"]


async def test_a_question_names_its_flag_and_the_answer_can_be_saved(terminal, api, tmp_path):
    file = tmp_path / "orders.csv"
    file.write_text(f"{HEADER},status\n1,2026-03-02,TEA,1,2,Sales Order\n")

    assert "--status 'Sales Order=STATUS'" in (await terminal.run("import", file, *PLACE, code=1)).stderr
    await terminal.run("import", file, *PLACE, "--status", "Sales Order=CONFIRMED", "--save-layout", "ERP")
    assert parse((await terminal.run("layout", "--json")).stdout).layouts[0].name == "ERP"

    file.write_text(f"{HEADER},status\n1,2026-03-02,TEA,3,2,Sales Order\n")
    told = (await terminal.run("import", file, "--dry-run")).stdout
    assert "layout ERP" in told
    assert "1 would change in lines: total 2.00, then 6.00 GBP" in told


async def test_etsys_unlisted_tax_is_held_with_the_flag_that_bills_without_it(terminal, api, tmp_path):
    file = tmp_path / "etsy.csv"
    file.write_text("Sale Date,Order ID,Number of Items,Order Value,Order Total\n03/02/26,1,2,16,17.20\n")

    held = (await terminal.run("import", file, *PLACE, code=3)).stderr
    assert "17.20, but it comes to 16.00" in held and "Use --map statedTotal=\n" in held
    assert "1 order held. Release each" in held

    assert (await terminal.run("import", file, *PLACE, "--map", "statedTotal=")).stderr == ""
    assert [(each.status, each.totalAmount) for each in await api.documents("SalesOrder")] == [
        ("CONFIRMED", 16)
    ]


async def test_a_payment_method_and_a_tax_column_are_asked_about_with_their_flags(terminal, tmp_path):
    (woo := tmp_path / "woo.csv").write_text(case("woo-paid.csv", "Credit card", "Auf Ziel"))
    plain = CASES / "line-tax-column.csv"

    asked = (await terminal.run("import", woo, plain, *PLACE, code=1)).stderr
    assert "Use --payment 'Auf Ziel=PREPAID', or UNPAID" in asked and "Use --tax-amounts line or" in asked

    await terminal.run("import", woo, plain, *PLACE, "--payment", "Auf Ziel=UNPAID", "--tax-amounts", "line")
    told = (await terminal.run("import", woo, CASES / "amazon-de.tsv", *PLACE)).stdout
    assert "1 unchanged" in told and "among them 1 invoiced elsewhere" in told


async def test_skipping_everything_is_a_failure(terminal, tmp_path):
    file = tmp_path / "orders.csv"
    file.write_text(f"{HEADER}\n1,2026-03-02,TEA,x,2\n")

    assert "Nothing in it" in (await terminal.run("import", file, *PLACE, "--skip-invalid", code=1)).stderr


async def test_an_import_shows_its_notes(terminal):
    file = ROOT / "tests/imports/workbooks/libreoffice/hidden.xlsx"

    result = await terminal.run("import", file, *PLACE)

    assert "row 3: Hidden rows are read" in result.stderr
    assert "column taxPercent: Column F is hidden" in result.stderr
    assert 'hidden.xlsx: Only the sheet "Orders"' in result.stderr


async def test_an_import_names_its_places_and_changes_and_a_mistyped_place_is_deleted(
    terminal, api, tmp_path
):
    file = tmp_path / "orders.csv"
    file.write_text(f"{HEADER}\n1,2026-03-02,TEA,1,2\n")
    flags = [*PLACE, "--number-prefix", "DE-"]

    refused = await terminal.run("import", file, *flags, "--known-places-only", code=1)
    assert "it would create the company ACME, the branch NORTH of ACME." in refused.stderr
    assert "created the branch NORTH of ACME" in (await terminal.run("import", file, *flags)).stdout
    file.write_text(f"{HEADER}\n1,2026-03-02,TEA,3,2\n")
    told = (await terminal.run("import", file, *flags)).stdout
    assert "DE-1 changed in lines: total 2.00, then 6.00 GBP" in told
    assert "1 document for the branch NORTH of ACME" in told and "created the" not in told

    await api.stock(branch="NROTH", TEA=0)
    await terminal.run("company", "ACME", "--delete-branch", "NROTH")
    saved = await terminal.run("account", "AMCE", "A ", "--set", "name=Anna")
    assert "Created the company AMCE" in saved.stderr and saved.stdout.startswith("A\n")
    assert "Use --with-contents" in (await terminal.run("company", "AMCE", "--delete", code=1)).stderr
    await terminal.run("company", "AMCE", "--delete", "--with-contents")
    await terminal.run("series", "AMCE", "Invoice", "--set", "width=4", code=1)
    assert await api.call("series", "kind") == []
    assert await api.call("companies", "code branches") == [{"code": "ACME", "branches": ["NORTH"]}]


async def test_the_returns_for_a_shops_refunds_are_named(terminal):
    command = "import", CASES / "shopify-refund-2.csv", "--company", "ACME", "--branch", "NORTH"

    checked, done = await terminal.run(*command, "--dry-run"), await terminal.run(*command)

    assert "1 return would be saved for refunds" in checked.stdout
    assert "row 3 (#6): The return #6-R1 is for its refund of 59.50 EUR." in done.stdout
    assert "1 return saved for refunds and cancellations, and not yet credited" in done.stdout
