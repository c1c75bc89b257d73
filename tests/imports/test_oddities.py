"""The report names what can be billed as it is, and is often a mistake."""

import pytest

from tests.imports.shops import billed, imported, orders, set_up, table

VALID, MISTYPED = "FR40303265045", "FR40303265046"


def woo(number, country="FR", tax=0, **cells):
    head = {
        "Order Number": number,
        "Order Status": "completed",
        "Order Date": "2026-12-02",
        "Currency": "EUR",
    }
    amounts = {"Item Cost": 100, "Order Total Tax Amount": tax, "Order Total Amount": 100 + tax}
    return head | amounts | {"Country Code (Billing)": country, "SKU": "POT", "Quantity": 1} | cells


def noted(report):
    return [(each.document, each.row, each.column) for each in report.notes]


async def test_an_untaxed_sale_in_the_eu_is_named_unless_something_explains_it(api):
    await set_up(api)
    business = woo("business", **{"VAT Number": VALID})
    rows = woo("abroad"), woo("home", "DE"), woo("export", "US"), woo("taxed", tax=19), business

    report = await imported(api, table(rows))

    assert noted(report) == [("abroad", 2, "Order Total Tax Amount"), ("home", 3, "Order Total Tax Amount")]
    assert "goes to a consumer in FR" in report.notes[0].message
    assert "billed as zero-rated" in report.notes[1].message
    assert (await imported(api, table([woo("exempt")]), query=[("set", "taxCategory=EXEMPT")])).notes == []


async def test_a_small_business_is_expected_to_charge_no_vat(api):
    await set_up(api, vatExemptReason="Kleinunternehmer")

    assert (await imported(api, table([woo("1")]))).notes == []


async def test_a_mistyped_vat_id_is_named(api):
    await set_up(api)

    report = await imported(api, table([woo("1", tax=19, **{"VAT Number": MISTYPED})]))

    assert (noted(report), report.holds) == ([("1", 2, "VAT Number")], [])
    assert f'"{MISTYPED}" is not a valid VAT id' in report.notes[0].message


async def test_an_untaxed_order_abroad_waits_for_the_right_vat_id(api):
    await set_up(api)

    assert await billed(api, table([woo("1", **{"VAT Number": MISTYPED})])) == {}
    assert MISTYPED in (await orders(api))["1"].holdReason

    invoices = await billed(api, table([woo("1", **{"VAT Number": VALID})]))
    assert invoices["1"].taxCategory == "INTRA_COMMUNITY"


@pytest.mark.parametrize(
    ("kind", "delivered", "is_named"),
    [
        ("SalesOrder", "2026-02-12", True),
        ("SalesOrder", "2026-12-02", False),
        ("Invoice", "2026-02-12", False),
    ],
)
def test_a_delivery_before_its_order_is_named(files, kind, delivered, is_named):
    file = f"number,date,deliveryDate,item,quantity,unitPrice\nA,2026-12-02,{delivered},POT,1,2\n"

    (entry,) = files.entries(file, {"kind": kind})

    assert [(each.column, delivered in each.message) for each in entry.notes] == [
        ("deliveryDate", True)
    ] * is_named


async def test_an_untaxed_sale_at_home_is_named_outside_the_eu_too(api):
    await set_up(api, {"country": "GB", "taxId": "GB980780684"}, currency="GBP")

    (note,) = (await imported(api, table([woo("home", "GB"), woo("export")]))).notes

    assert note.document == "home" and "stays in GB" in note.message


async def test_a_buyer_with_a_valid_vat_id_is_not_called_a_consumer(api):
    await set_up(api)

    (note,) = (await imported(api, table([woo("1", **{"VAT Number": "DE811569869"})]))).notes

    assert "goes to FR and the buyer's VAT id is not of another EU state" in note.message
