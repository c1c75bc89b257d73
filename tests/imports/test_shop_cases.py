"""Exports whose invoices could easily state what is not so."""

import pytest

from tests.imports.shops import BERLIN, billed, case, imported, orders, reasons, set_up, sums
from tests.invoicing.steps import credit
from tests.rates.selling import AMERICAN, item_rates, rows, standing

BRITISH = {"country": "GB", "taxId": "GB980780684", "currency": "GBP", "defaultTaxPercent": "20"}
ON_20 = ["19% of 20.00 = 3.80"]


@pytest.mark.parametrize(
    ("name", "seller", "total", "breakdown"),
    [
        ("shopify-gift-card.csv", BERLIN, "169.00", ["0% of 50.00 = 0.00", "19% of 100.00 = 19.00"]),
        ("woo-small-order.csv", BERLIN, "4.99", ["19% of 4.19 = 0.80"]),
        ("woo-item-cost-rounded.csv", BERLIN, "49.95", ["19% of 41.97 = 7.98"]),
        ("woo-paid.csv", BERLIN, "11.90", ["19% of 10.00 = 1.90"]),
        ("woo-part-refund.csv", BERLIN, "23.80", ON_20),
        ("ebay-uk.csv", BRITISH, "24.00", ["20% of 20.00 = 4.00"]),
        ("etsy-de.csv", BERLIN, "23.80", ON_20),
        ("amazon-promotion-row.tsv", BERLIN, "20.80", ["19% of 17.48 = 3.32"]),
        ("amazon-picked-up.tsv", AMERICAN, "10.80", ["Tax of 10.00 = 0.80"]),
    ],
)
async def test_a_paid_order_is_billed_with_its_true_tax(api, name, seller, total, breakdown):
    await set_up(api, seller)

    (invoice,) = (await billed(api, case(name))).values()

    assert (invoice["totalAmount"], rows(invoice), invoice.roundingAmount) == (total, breakdown, 0)
    assert (invoice.prepaid, invoice.dueAmount) == (True, 0)


async def test_shopify_with_two_rates_a_company_and_a_delivery(api):
    await set_up(api)

    invoice = (await billed(api, case("shopify-two-rates.csv")))["#701"]

    assert rows(invoice) == ["7% of 100.00 = 7.00", "19% of 100.00 = 19.00"]
    assert (invoice.accountName, invoice.accountAddress) == ("Muster Café GmbH", "Ada Muster\nTestweg 1")
    assert invoice.deliveryDate == "2026-12-03"
    await credit(api, invoice, 0, 1)
    assert [each.taxAmount for each in await standing(api, "CreditNote")] == [7]


async def test_shopifys_untaxed_sale_to_switzerland_is_an_export(api):
    await set_up(api)
    invoice = (await billed(api, case("shopify-export-sale.csv")))["#705"]
    assert [(each.category, each.netAmount) for each in invoice.taxByRate] == [("EXPORT", 100)]


async def test_shopifys_part_paid_order_asks_for_the_rest_and_an_authorized_one_for_nothing(api):
    await set_up(api)
    invoices = await billed(api, case("shopify-part-paid.csv"))
    assert sums(invoices, "dueAmount") == {"#703": "19.00", "#704": "0.00"}


async def test_shopifys_paid_order_with_a_balance_is_held(api):
    await set_up(api)

    assert await billed(api, case("shopify-paid-with-balance.csv")) == {}

    held = (await orders(api))["#2"]
    assert (held.status, "80.00 of its total of 160.00 is outstanding" in held.holdReason) == (
        "ON_HOLD",
        True,
    )


async def test_woocommerces_two_rates_need_one_items_rate_and_no_new_import(api):
    await set_up(api)
    assert (await billed(api, case("woo-two-rates.csv")), await reasons(api)) == ({}, {"604": "INCOMPLETE"})

    await item_rates(api, TEA=7)

    assert rows((await billed(api))["604"]) == ["7% of 20.00 = 1.40", *ON_20]


async def test_ebays_own_tax_has_its_rate_and_its_collector(api):
    await set_up(api, AMERICAN)

    (invoice,) = (await billed(api, case("ebay-rate.csv"))).values()

    taxed = [each for each in invoice.taxByRate if each.taxAmount]
    assert [(float(x["percent"]), x.netAmount, x.collectedBy) for x in taxed] == [(8, 20, "eBay")]
    assert (invoice["totalAmount"], invoice["taxAmount"]) == ("51.60", "1.60")


async def test_amazons_own_invoice_is_not_issued_again_and_no_tax_is_not_zero(api):
    await set_up(api)

    report = await imported(api, case("amazon-de.tsv"))

    assert (report.created, report.invoicedElsewhere) == (3, 1)
    assert (await orders(api))["302-0000001-0000001"].date == "2026-12-01"
    assert {number: rows(each) for number, each in (await billed(api)).items()} == {
        "302-0000002-0000002": ON_20,
        "302-0000003-0000003": ON_20,
    }


async def test_what_amazon_only_shipped_is_left_out_and_named(api):
    await set_up(api, AMERICAN)

    report = await imported(api, case("amazon-non-amazon.tsv"))

    assert (report.leftOut, [each.document for each in report.notes]) == (1, ["S01-0000003-0000003"])
    assert sums(await billed(api)) == {"111-0000002-0000002": "10.80"}


async def test_amazons_cancelled_order_is_not_billed_after_an_older_export(api):
    await set_up(api)
    assert await billed(api, case("amazon-newer.tsv"), case("amazon-older.tsv")) == {}
    assert (await orders(api))["304-1"].status == "CANCELLED"


async def test_odoo_19(api):
    await set_up(api)

    invoices = await billed(api, case("odoo-19.csv"))

    assert sorted(invoices) == ["S00902", "S00903"]
    assert rows(invoices["S00902"]) == ["7% of 100.00 = 7.00", "19% of 100.00 = 19.00"]
    assert [line.unit for line in invoices["S00902"].lines.nodes] == ["Units", "kg"]
    assert [each.category for each in invoices["S00903"].taxByRate] == ["INTRA_COMMUNITY"]


async def test_odoos_note_row_makes_no_line(api):
    await set_up(api)
    assert sums(await billed(api, case("odoo-free-order.csv"))) == {"S1": "20.00", "S2": "0.00"}


async def test_no_intra_community_supply_without_ids_of_two_states(api):
    await set_up(api)
    assert await billed(api, case("intra-community.csv"), query=[("set", "currency=EUR")]) == {}
    assert await reasons(api) == dict.fromkeys(("SAME", "NOID", "NOTEU"), "INCOMPLETE")
