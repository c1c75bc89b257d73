"""Amazon's report of shipments lists only what was shipped on its own days."""

import random
from collections import Counter
from decimal import Decimal

import pytest

from tests.imports.shops import billed, imported, orders, set_up, table
from tests.rates.selling import failure, goods, gross, item_rates, tax

ORDER = {
    "purchase-date": "2026-12-03T10:00:00+00:00",
    "currency": "EUR",
    "ship-city": "Berlin",
    "ship-postal-code": "10115",
    "ship-country": "DE",
}
PEOPLE = {"buyer-name": "Al Buyer", "recipient-name": "Al Buyer", "ship-address-1": "Weg 1"}
BILLING = {"bill-address-1": "", "bill-city": "", "bill-postal-code": "", "bill-country": ""}
PRICES = {"CUP": ("11.90", "1.90"), "POT": ("23.80", "3.80"), "TEA": ("10.70", "0.70")}
INVOICE = """number sourceNumber totalAmount taxAmount deliveryStart deliveryDate
    lines { nodes { item quantity deliveryDate } }"""


@pytest.fixture(autouse=True)
async def company(api):
    await set_up(api)


def priced(number, item, units):
    price, vat = (Decimal(each) * units for each in PRICES[item])
    return ORDER | {"amazon-order-id": number, "sku": item, "item-price": price, "item-tax": vat}


def shipment(day, item="CUP", number="302-1", **cells):
    when = {"shipment-id": f"S{day}", "shipment-date": f"2026-12-{day:02}T10:00:00+00:00"}
    others = {name.replace("_", "-"): cell for name, cell in cells.items()}
    return priced(number, item, 1) | PEOPLE | BILLING | when | {"quantity-shipped": 1} | others


def report(*rows):
    return table(rows, "\t")


def whole(**units):
    state = {"order-status": "Shipped", "last-updated-date": "2026-12-10T10:00:00+00:00"}
    return report(*(priced("302-1", item, n) | state | {"quantity": n} for item, n in units.items()))


async def invoices_after(api, *files):
    """Bills after each file."""
    for file in files:
        await imported(api, file)
        await api.try_submit(allMatching={})
        await api.site.work()
    found = await api.call("documents", f"nodes {{ {INVOICE} }}", kind="Invoice", first=500)
    return sorted(found.nodes, key=lambda each: each.number)


@pytest.mark.parametrize(("item", "amount"), [("CUP", "11.90"), ("POT", "23.80")])
async def test_a_shipment_after_an_invoice_gets_its_own_with_its_own_day(api, item, amount):
    later, earlier = report(shipment(9)), report(shipment(5, item))
    invoices = await invoices_after(api, later, earlier, later, report(shipment(5, item), shipment(9)))
    facts = [(each["totalAmount"], each.deliveryStart, each.deliveryDate) for each in invoices]
    assert facts == [("11.90", None, "2026-12-09"), (amount, None, "2026-12-05")]


@pytest.mark.parametrize("is_one_file", [True, False])
async def test_each_line_keeps_its_day_and_the_head_has_the_period(api, is_one_file):
    rows = shipment(4), shipment(6, "POT", shipment_date="2026-12-05T23:30:00+00:00")
    if not is_one_file:
        await imported(api, report(rows[0]))
    (invoice,) = await invoices_after(api, report(*rows[0 if is_one_file else 1 :]))
    assert (invoice.deliveryStart, invoice.deliveryDate) == ("2026-12-04", "2026-12-06")
    assert [each.deliveryDate for each in invoice.lines.nodes] == ["2026-12-04", "2026-12-06"]


async def test_etsys_lines_keep_their_days_too(api):
    row = {"Sale Date": "12/02/26", "Order ID": 1, "Item Total": 5, "Price": 5, "Quantity": 1}
    rows = [row | {"Item Name": f"Cup {day}", "Date Shipped": f"12/0{day}/26"} for day in (4, 6)]
    (invoice,) = await invoices_after(api, table(rows))
    assert (invoice.deliveryStart, invoice.deliveryDate) == ("2026-12-04", "2026-12-06")


async def test_only_a_rows_own_id_shows_that_a_file_repeats_it(api):
    first, second = (shipment(5, shipment_item_id=each) for each in "AB")
    await imported(api, report(first, second, first))
    again = await imported(api, report(shipment(5), shipment(5)))
    assert (again.holdCount, (await orders(api))["302-1"]["totalAmount"]) == (0, "23.80")


@pytest.mark.parametrize("is_taxed", [True, False])
async def test_every_shipment_is_billed_once_whatever_the_order_and_overlap_of_reports(api, is_taxed):
    chance, rows = random.Random(7), []
    for number in range(12):
        for day in chance.sample(range(4, 12), 3):
            item = chance.choice(list(PRICES))
            shipping, off = (chance.choice([0, 0, 1]) for _ in range(2))
            price, vat = map(Decimal, PRICES[item])
            cells = {"shipping_price": price * shipping, "shipping_tax": vat * shipping}
            cells |= {"item_promotion_discount": -price * off / 10, "item_tax": vat - vat * off / 10}
            cells |= {} if is_taxed else {"item_tax": 0, "shipping_tax": 0}
            rows.append((day, shipment(day, item, f"302-{number}", **cells)))
    spans = [(8, 9), (4, 5), (9, 11), (5, 7), (4, 11)]
    files = [report(*(row for day, row in rows if first <= day <= last)) for first, last in spans]

    found, wanted = Counter(), Counter()
    for invoice in await invoices_after(api, *files):
        found[invoice.sourceNumber, "total"] += Decimal(invoice["totalAmount"])
        found[invoice.sourceNumber, "tax"] += Decimal(invoice["taxAmount"]) * is_taxed
        for line in invoice.lines.nodes:
            found[invoice.sourceNumber, line.item] += Decimal(line.quantity)
    for _, row in rows:
        number = row["amazon-order-id"]
        wanted[number, "total"] += row["item-price"] + row["shipping-price"] + row["item-promotion-discount"]
        wanted[number, "tax"] += row["item-tax"] + row["shipping-tax"]
        wanted[number, row["sku"]] += 1
    assert [each.holdReason for each in (await orders(api)).values() if each.holdReason] == []
    assert found == wanted


@pytest.mark.parametrize("place", range(3))
async def test_the_orders_report_and_the_shipments_bill_an_order_once(api, place):
    files = [report(shipment(5)), report(shipment(9))]
    files.insert(place, whole(CUP=2))
    invoices = await invoices_after(api, *files, *files)
    assert sum(Decimal(each["totalAmount"]) for each in invoices) == Decimal("23.80")
    assert (await orders(api))["302-1"].status == "CONFIRMED"


async def test_more_shipped_than_the_orders_report_had_holds_the_order(api):
    await invoices_after(api, whole(CUP=1), report(shipment(5)))
    (hold,) = (await imported(api, report(shipment(9)))).holds
    assert "2 of CUP, which is more than it has" in hold.message

    invoices = await invoices_after(api, whole(CUP=2))
    assert [each["totalAmount"] for each in invoices] == ["11.90", "11.90"]


@pytest.mark.parametrize("is_billed", [True, False])
async def test_an_order_of_an_earlier_release_is_held_once_for_each_new_shipment(api, is_billed):
    stored = gross(goods("11.90", "CUP"), number="302-1", taxes=[tax("1.90")], date="2026-12-03")
    await api.save(stored | {"accountName": "Al Buyer"})
    if is_billed:
        await billed(api)

    for day in (5, 9):
        (hold,) = (await imported(api, report(shipment(day)))).holds
        assert "nothing tells whether its lines include them" in hold.message
        order = (await orders(api))["302-1"]
        assert (order.status, order["totalAmount"]) == ("ON_HOLD", "11.90")
        await api.do("holdDocuments", documentIds=[order.id], onHold=False)
        assert (await imported(api, report(shipment(5)))).holds == []


async def test_the_buyer_is_at_the_billing_address_and_never_at_a_gifts(api):
    gift = {"recipient_name": "Rita Recipient"}
    rows = [
        shipment(5, bill_address_1="Billweg 5", bill_city="Bonn", bill_country="DE", **gift),
        shipment(5, number="gift", **gift),
        shipment(5, number="own", recipient_name="AL B. BUYER"),
        shipment(5, number="firm", buyer_company_name="Firm GmbH", **gift),
    ]
    await imported(api, report(*rows), whole(CUP=1))
    await billed(api)
    fields = "nodes { sourceNumber accountAddress accountCity accountPostalCode shipToCity }"
    found = (await api.call("documents", fields, kind="Invoice")).nodes
    assert {x.sourceNumber: (x.accountAddress, x.accountCity, x.accountPostalCode) for x in found} == {
        "302-1": ("Billweg 5", "Bonn", None),
        "gift": (None, None, None),
        "own": ("Weg 1", "Berlin", "10115"),
        "firm": ("Al Buyer\nWeg 1", "Berlin", "10115"),
    }
    assert {each.shipToCity for each in found} == {"Berlin"}


def test_a_column_that_the_user_names_for_the_buyer_holds_for_a_gift_too(files):
    gift = report(shipment(5, recipient_name="Rita Recipient"))
    (order,) = files.documents(gift, columns={"accountCountry": "ship-country"})
    assert (order.buyer.country, order.buyer.city) == ("DE", None)


SHIPPED = {"shipping_price": "4.76", "shipping_tax": "0.76"}
PROMOTED = {"item_promotion_discount": "-2.38"}


def promoted_report():
    none = dict.fromkeys([*SHIPPED, *PROMOTED, "ship_promotion_discount"], "")
    return report(
        shipment(5, "POT", "item", **none | PROMOTED),
        shipment(5, "POT", "shipped", **none | PROMOTED | SHIPPED),
        shipment(5, "POT", "both", **PROMOTED | SHIPPED, ship_promotion_discount="-4.76"),
        shipment(5, "POT", "free", **none | SHIPPED | {"ship_promotion_discount": "-4.76"}),
        shipment(5, "POT", "after", **none | PROMOTED | SHIPPED, item_tax="3.42"),
    )


@pytest.mark.parametrize("unread", [[], ["lineTaxAmount"]])
async def test_tax_before_promotions_is_worked_out_on_what_was_charged(api, unread):
    invoices = await billed(api, promoted_report(), query=[("map", f"{name}=") for name in unread])
    assert {number: (each["totalAmount"], each["taxAmount"]) for number, each in invoices.items()} == {
        "item": ("21.42", "3.42"),
        "shipped": ("26.18", "4.18"),
        "both": ("21.42", "3.42"),
        "free": ("23.80", "3.80"),
        "after": ("26.18", "4.18"),
    }


async def test_each_rows_promotion_lowers_the_tax_at_its_own_rate(api):
    rows = shipment(5, "POT", **PROMOTED), shipment(5, "TEA", item_promotion_discount="-1.07")
    assert (await billed(api, report(*rows)))["302-1"]["taxAmount"] == "4.05"


async def test_a_tax_that_fits_no_rate_can_be_left_unread_in_a_second_import(api):
    file = report(shipment(5, item_tax="1.11"))
    await item_rates(api, CUP=19)
    assert await billed(api, file) == {}
    (batch,) = (await api.call("batches", "nodes { id }", first=1)).nodes
    assert "the item rates of CUP, which do not come to its stated tax of 1.11" in await failure(api, batch)

    await imported(api, file, query=[("map", "lineTaxAmount=")])
    invoices = await billed(api, file, query=[("map", "lineTaxAmount="), ("map", "statedTax=")])
    assert invoices["302-1"]["taxAmount"] == "1.90"


def etsy(*rows):
    row = {"Sale Date": "12/02/26", "Order ID": 1, "Item Total": 5, "Price": 5, "Quantity": 1}
    return table([row | {"Item Name": f"Cup {n}"} | each for n, each in enumerate(rows)])


def ebay(summary, *days):
    row = {"Sales Record Number": 1, "Sale Date": "Dec-02-26", "Item Title": "", "Sold For": "EUR 5.00"}
    row |= {"Quantity": 1, "Total Price": "EUR 10.00", "Shipped On Date": summary}
    return table([row, *(row | {"Item Title": "Cup", "Shipped On Date": day} for day in days)])


@pytest.mark.parametrize(
    ("file", "days"),
    [
        (ebay("", "Dec-09-26", "Dec-05-26"), [9, 9, 5]),
        (ebay("Dec-05-26", "Dec-05-26", "Dec-09-26"), [9, 5, 9]),
        (ebay("Dec-05-26", "", ""), [5, None, None]),
        (ebay("Dec-05-26", "Dec-05-26", ""), [None, 5, None]),
    ],
)
def test_ebays_rows_have_their_own_days(files, file, days):
    (order,) = files.documents(file)
    assert [each.delivery_date and each.delivery_date.day for each in (order, *order.lines)] == days


async def test_a_row_that_is_not_shipped_has_the_invoices_date(api):
    await invoices_after(api, etsy({"Date Shipped": "12/04/26"}, {"Date Shipped": ""}))
    fields = "nodes { date lines { nodes { deliveryDate } } }"
    (invoice,) = (await api.call("documents", fields, kind="Invoice")).nodes
    assert [each.deliveryDate for each in invoice.lines.nodes] == ["2026-12-04", invoice.date]


@pytest.mark.parametrize(
    ("buyer", "name", "city"),
    [
        ("Alice Payer", "Alice Payer", None),
        ("Alice Payer (alice42)", "Alice Payer", None),
        ("bob giftee (bg1)", "Bob Giftee", "Bonn"),
        ("Alice (alice42)", "Bob Giftee", "Bonn"),
        ("alice42", "Bob Giftee", "Bonn"),
        ("", "Bob Giftee", "Bonn"),
    ],
)
def test_an_etsy_gift_is_billed_to_a_buyer_with_a_real_name(files, buyer, name, city):
    (order,) = files.documents(etsy({"Buyer": buyer, "Ship Name": "Bob Giftee", "Ship City": "Bonn"}))
    assert (order.buyer.name, order.buyer.city, order.ship_to_name) == (name, city, "Bob Giftee")
