"""What the layouts read of buyers, deliveries and taxes."""

import pytest

from tests.imports.shops import billed, case, changed, imported, orders, reasons, set_up, table
from tests.rates.selling import AMERICAN, item_rates, rows, standing

FRENCH_ID = "FR40303265045"
SHIP_TO = {"Name": "Bo Test", "Address": "Rue 1", "City": "Lyon", "PostalCode": "69001", "Country": "FR"}


def ship_to(*headers):
    return dict(zip(headers, SHIP_TO.values(), strict=True))


def amazon(*lines, order="1", country="DE"):
    head = {"order-id": order, "purchase-date": "2026-12-02", "currency": "EUR", "quantity": "1"}
    head["ship-country"] = country
    columns = "sku", "item-price", "item-tax", "shipping-price", "shipping-tax", "item-promotion-discount"
    return table([head | dict(zip(columns, line.split(), strict=True)) for line in lines], "\t")


@pytest.mark.parametrize(
    ("name", "cells", "shipped"),
    [
        (
            "shopify-export-sale.csv",
            ship_to(*(f"Shipping {each}" for each in ("Name", "Address1", "City", "Zip", "Country"))),
            "Fulfilled at",
        ),
        (
            "woo-paid.csv",
            ship_to(
                *(f"{x} (Shipping)" for x in ("Last Name", "Address 1&2", "City", "Postcode", "Country Code"))
            ),
            "Completed Date",
        ),
        (
            "amazon-older.tsv",
            ship_to("recipient-name", "ship-address-1", "ship-city", "ship-postal-code", "ship-country"),
            "shipment-date",
        ),
        (
            "ebay-rate.csv",
            ship_to(*(f"Ship To {each}" for each in ("Name", "Address 1", "City", "Zip", "Country"))),
            "Shipped On Date",
        ),
        (
            "ebay-uk.csv",
            ship_to(*(f"Post to {each}" for each in ("name", "address 1", "city", "postcode", "country"))),
            "Dispatched on date",
        ),
        (
            "etsy-de.csv",
            ship_to(*(f"Ship {each}" for each in ("Name", "Address1", "City", "Zipcode", "Country"))),
            "Date Shipped",
        ),
        (
            "etsy-de.csv",
            dict.fromkeys((f"Ship {each}" for each in ("Name", "Address1", "City", "Zipcode", "Country")), "")
            | {"Date Shipped": ""}
            | ship_to(*(f"Delivery {each}" for each in ("Name", "Address1", "City", "Zipcode", "Country"))),
            "Date Posted",
        ),
        (
            "odoo-19.csv",
            ship_to(*(f"Delivery Address{each}" for each in ("", "/Street", "/City", "/Zip", "/Country"))),
            "Effective Date",
        ),
    ],
)
def test_each_layout_reads_where_and_when_an_order_went(files, name, cells, shipped):
    order = files.documents(changed(name, cells | {shipped: "2026-12-09"}))[0]

    address = order.ship_to_name, order.ship_to_address, order.ship_to_city, order.ship_to_postal_code
    assert [*address, order.ship_to_country] == list(SHIP_TO.values())
    assert str(order.delivery_date) == "2026-12-09"


@pytest.mark.parametrize(
    ("name", "company", "tax_id"),
    [
        ("woo-paid.csv", "Company (Billing)", "_billing_vat_number"),
        ("amazon-promotion-row.tsv", "buyer-company-name", "buyer-tax-registration-id"),
    ],
)
def test_a_company_is_the_buyer_and_only_a_valid_id_is_its_vat_id(files, name, company, tax_id):
    for given, taken in ((FRENCH_ID, FRENCH_ID), ("RSSMRA85T10A562S", None)):
        buyer = files.documents(changed(name, {company: "Exemple SAS", tax_id: given}))[0].buyer
        assert (buyer.name, buyer.address.split("\n")[0], buyer.tax_id) == (
            "Exemple SAS",
            "Ada Muster",
            taken,
        )


async def test_a_time_with_a_zone_is_the_companys_day_and_the_last_shipment_counts(api):
    await set_up(api)
    late = {"purchase-date": "2026-12-02T23:30:00Z", "shipment-date": "2026-12-04T23:30:00Z"}
    file = changed("amazon-promotion-row.tsv", late | {"shipment-date": "2026-12-03T10:00:00Z"}, late)

    await imported(api, file, changed("woo-paid.csv", {"Order Date": "2026-12-02 23:30"}))

    assert [(each.date, each.deliveryDate) for _, each in sorted((await orders(api)).items())] == [
        ("2026-12-03", "2026-12-05"),
        ("2026-12-02", None),
    ]


async def test_amazons_untaxed_business_order_to_france_needs_the_vat_id(api):
    await set_up(api)
    cells = {
        "item-tax": "0",
        "ship-country": "FR",
        "is-business-order": "true",
        "purchase-order-number": "PO7",
    }

    assert await billed(api, changed("amazon-older.tsv", cells)) == {}
    assert await reasons(api) == {"304-1": "INCOMPLETE"}

    invoice = await billed(api, changed("amazon-older.tsv", cells | {"buyer-tax-registration-id": FRENCH_ID}))
    assert (invoice["304-1"].taxCategory, invoice["304-1"].customerOrderNumber) == ("INTRA_COMMUNITY", "PO7")


async def test_nothing_to_ship_makes_an_untaxed_sale_abroad_out_of_scope(api):
    await set_up(api)
    file = changed("shopify-export-sale.csv", {"Lineitem requires shipping": "false"})
    assert (await billed(api, file))["#705"].taxCategory == "OUT_OF_SCOPE"


async def test_the_vat_that_etsy_adds_is_etsys(api):
    await set_up(api)
    file = changed("etsy-de.csv", {"Price": "20", "VAT Paid by Buyer": "4", "Ship Country": "United Kingdom"})

    invoice = (await billed(api, file))["801"]

    assert (rows(invoice), invoice.taxByRate[0].collectedBy) == (["20% of 20.00 = 4.00"], "Etsy")


async def test_amazons_shipping_and_discounts_have_their_own_lines_rates(api):
    await set_up(api)
    file = amazon(
        "POT 119.00 17.10 2.38 0.38 11.90", "TEA 10.70 0.70 10.70 0.70 0", "CUP 11.90 1.90 1.19 0.19 0"
    )

    invoice = (await billed(api, file))["1"]

    assert rows(invoice) == ["7% of 20.00 = 1.40", "19% of 103.00 = 19.57"]
    shipping = [str(each.amount) for each in invoice.adjustments if each.reason == "Shipping"]
    assert shipping == ["3.57", "10.70"]


async def test_amazons_shipping_is_one_charge_where_its_lines_bear_one_rate_or_the_tax_is_amazons(api):
    await set_up(api)
    alike = amazon("POT 119.00 19.00 2.38 0.38 0", "CUP 0.99 0.16 1.19 0.19 0")
    abroad = amazon("POT 120.00 20.00 2.40 0.40 0", "TEA 10.00 0 1.17 0 0", order="2", country="GB")

    invoices = await billed(api, alike, abroad)

    assert [[str(x.amount) for x in each.adjustments] for each in invoices.values()] == [["3.57"]] * 2
    assert [each.collectedBy for each in invoices["2"].taxByRate if each.taxAmount] == ["Amazon"]


@pytest.mark.parametrize(
    "columns",
    [{"Order Line Tax": ("3.80", "1.40")}, {"Tax Rates (exact)": ("19%", "7%")}],
    ids=["amounts", "rates"],
)
async def test_woocommerces_optional_columns_tell_each_lines_rate(api, columns):
    await set_up(api)
    ((header, cells),) = columns.items()
    invoice = (await billed(api, changed("woo-two-rates.csv", *({header: each} for each in cells))))["604"]
    assert [line.taxPercent for line in invoice.lines.nodes] == [19, 7]


@pytest.mark.parametrize("named", ["5%, 8%", "5%"])
async def test_a_named_rate_that_is_not_all_of_the_tax_is_no_lines_rate(api, named):
    await set_up(api, AMERICAN)
    file = changed("woo-paid.csv", {"Tax Rates (exact)": named, "Country Code (Billing)": "US"})
    assert rows((await billed(api, file))["601"]) == ["Tax of 10.00 = 1.90"]


@pytest.mark.parametrize(
    ("cells", "figures"),
    [
        ({"Order Line Total": "30", "Order Line Tax": "5.70"}, ("23.80", "3.80")),
        ({"Quantity": "3"}, ("35.70", "5.70")),
        ({"Quantity (- Refund)": "3"}, ("35.70", "5.70")),
        (
            {"Order Total Tax Amount": "4.50", "Order Total Amount": "34.50", "Order Refund Amount": "10.70"},
            None,
        ),
        (
            {"Order Shipping Amount": "5", "Order Total Tax Amount": "6.65", "Order Total Amount": "41.65"}
            | {"Order Refund Amount": "17.85"},
            ("23.80", "3.80"),
        ),
    ],
    ids=["the line's whole figures", "all units listed", "money alone", "another rate", "shipping too"],
)
def test_woocommerce_bills_what_was_kept_only_where_units_are_missing(files, cells, figures):
    (order,) = files.priced(changed("woo-part-refund.csv", cells))
    assert (str(order.payable), str(order.tax)) == (figures or ("23.80", "3.80"))


async def test_a_refund_that_the_missing_units_do_not_explain_is_held(api):
    await set_up(api)
    assert (await imported(api, case("woo-part-refund.csv", "11.90", "15.00"))).holdCount == 1


def test_woocommerces_line_total_wins_over_its_rounded_price(files):
    (order,) = files.priced(changed("woo-item-cost-rounded.csv", {"Order Line Total": "41.974790"}))
    assert (str(order.lines[0].unit_price), str(order.net), order.rounding) == ("8.394", "41.97", 0)


def test_a_plain_file_gives_the_same_facts_by_their_names(files):
    row = {
        "number": "1",
        "date": "2026-12-02T23:30:00-05:00",
        "item": "GIFT",
        "quantity": "1",
        "unitPrice": "50",
    }
    row |= {f"shipTo{part}": cell for part, cell in SHIP_TO.items()} | {"shipToCountry": "France"}
    row |= {"taxable": "no", "customerOrderNumber": "PO7", "taxCountry": "FR", "paidAmount": "20"}
    row |= {"marketplace": "Bol", "needsShipping": "no", "isBusinessOrder": "yes"}

    (order,) = files.priced(table([row]))

    assert (str(order.date), order.ship_to_country, order.tax_country) == ("2026-12-02", "FR", "FR")
    assert (order.lines[0].taxable, order.needs_shipping, order.is_business_order) == (False, False, True)
    assert (order.customer_order_number, order.paid_amount, order.marketplace) == ("PO7", 20, "Bol")


def test_a_date_with_dots_is_day_first(files):
    def days(*cells, **options):
        text = "number,date,item,quantity,unitPrice\n" + "".join(f"{x},{x},A,1,2\n" for x in cells)
        return [str(each.date) for each in files.documents(text, **options)]

    assert days("03.04.2026", "3. 4. 26") == ["2026-04-03"] * 2
    assert days("03.04.2026", date_order="mdy") == ["2026-03-04"]
    assert str(files.documents(case("etsy-de.csv", "12/02/26", "02.12.26", "12/03/", "03.12."))[0].date) == (
        "2026-12-02"
    )
    mixed = "number,date,item,quantity,unitPrice\n1,03.04.2026,A,1,2\n2,03/31/2026,A,1,2\n"
    assert files.refusal(mixed).option == "date_order"


def test_what_a_spreadsheet_does_to_an_export_changes_nothing(files):
    with_total = case("etsy-de.csv") + "Total,,,1,23.80,0.00,0.00,0,0,23.8,,,,,,,,,,0,\n"
    assert files.documents(with_total) == files.documents(case("etsy-de.csv"))
    with_comma = changed("ebay-rate.csv", {"eBay Collect And Remit Tax Rate": "8,00"})
    assert files.documents(with_comma) == files.documents(case("ebay-rate.csv"))


async def test_an_order_that_a_coupon_pays_for_keeps_its_rate(api):
    await set_up(api)
    free = {"Discount Amount": "226.00", "Total": "0.00", "Taxes": "0.00", "Tax 1 Value": "0.00"}

    made = await billed(api, changed("shopify-two-rates.csv", free | {"Tax 2 Name": "", "Tax 2 Value": ""}))

    assert [rows(each) for each in made.values()] == [["19% of 0.00 = 0.00"]]


async def test_a_tax_that_ebay_calls_the_sellers_stays_theirs(api):
    await set_up(api, AMERICAN)
    cells = {"Seller Collected Tax": "$1.60", "eBay Collected Tax": "$0.00"}

    (invoice,) = (await billed(api, changed("ebay-rate.csv", cells))).values()

    assert [(each.taxAmount > 0, each.collectedBy) for each in invoice.taxByRate] == [(True, None)]


def test_an_amazon_order_with_tax_and_no_price_is_a_problem(files):
    assert files.places(changed("amazon-older.tsv", {"item-price": ""})) == [(2, None, "304-1")]


async def test_a_promotion_stays_with_its_row_where_amazon_shows_no_tax(api):
    await set_up(api)
    await item_rates(api, TEA=7)

    (invoice,) = (await billed(api, amazon("CUP 119.00 0 0 0 59.50", "TEA 107.00 0 0 0 0"))).values()

    assert rows(invoice) == ["7% of 100.00 = 7.00", "19% of 50.00 = 9.50"]


async def test_goods_without_a_ship_to_address_are_not_known_to_have_left(api):
    await set_up(api, taxesAtDestination=True)

    def sold(name, billing, shipping="", tax=0, needs_shipping="true"):
        head = {"Name": name, "Created at": "2026-12-02", "Total": 100 + tax, "Taxes": tax}
        head |= {"Billing Country": billing, "Shipping Country": shipping}
        head |= {"Tax 1 Name": f"VAT {tax}%" if tax else "", "Tax 1 Value": tax or ""}
        line = {"sku": "CUP", "quantity": 1, "price": 100, "requires shipping": needs_shipping}
        return head | {f"Lineitem {name}": value for name, value in line.items()}

    given = sold("till", "CH"), sold("taxed", "CY", tax=19), sold("shipped", "CH", "CH")
    report = await imported(api, table([*given, sold("download", "CH", needs_shipping="false")]))

    made = await billed(api)
    assert {name: each.taxByRate[0].category for name, each in made.items()} == {
        "till": "ZERO_RATED",
        "taxed": "STANDARD",
        "shipped": "EXPORT",
        "download": "OUT_OF_SCOPE",
    }
    assert {each.taxCountry for each in await standing(api)} == {"DE"}
    assert [each.document for each in report.notes if "no ship-to address" in each.message] == ["till"]


async def test_an_invoice_tells_of_ebays_tax_that_is_not_in_its_total(api):
    await set_up(api, AMERICAN)

    def sold(number, country, rate):
        head = {"Sales Record Number": number, "Sale Date": "Dec-14-26", "Ship To Country": country}
        head |= {"Item Title": "Cup", "Quantity": 1, "Sold For": "$120.00", "Total Price": "$120.00"}
        return head | {"eBay Collected Tax": "$20.00", "eBay Collect And Remit Tax Rate": rate}

    made = await billed(api, table([sold("on top", "US", ""), sold("within", "GB", "20%")]))

    assert (made["on top"].totalAmount, made["within"].totalAmount) == (140, 120)
    assert [(row.collectedBy, row.taxAmount) for row in made["on top"].taxByRate] == [("eBay", 20)]
    assert "eBay collected the tax" in (await api.call("document", "note", id=made["within"].id)).note
