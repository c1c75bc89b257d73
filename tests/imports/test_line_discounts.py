"""Shopify's Discount Amount includes each Lineitem discount, which is for the whole line."""

import pytest

from tests.imports.shops import billed, imported, orders, set_up, table
from tests.rates.selling import failure, rows


def shopify(discount, total, taxes, *lines):
    head = {"Currency": "EUR", "Financial Status": "paid", "Discount Amount": discount, "Total": total}
    head["Taxes"] = f"{sum(taxes):.2f}"
    for n, (name, amount) in enumerate(zip(("19%", "7%"), taxes, strict=True), 1):
        head |= {f"Tax {n} Name": f"MwSt {name}", f"Tax {n} Value": amount}
    columns = [f"Lineitem {each}" for each in ("sku", "quantity", "price", "discount")]
    own = [dict(zip(columns, line.split(), strict=True)) for line in lines]
    return table([{"Name": "#1", "Created at": "2026-12-02"} | each for each in (own[0] | head, *own[1:])])


HALF_OFF = "POT 2 119.00 119.00", "TEA 1 107.00 0.00"
AT_BOTH_RATES = "POT 1 119.00 11.90", "TEA 3 107.00 107.00"


@pytest.mark.parametrize(
    ("file", "nets", "rest"),
    [
        (shopify("119.00", "226.00", (19, 7), *HALF_OFF), (100, 100), []),
        (shopify("118.90", "321.10", (17.1, 14), *AT_BOTH_RATES), (200, 90), []),
        (shopify("141.60", "203.40", (17.1, 6.3), *HALF_OFF), (90, 90), ["22.60"]),
    ],
)
async def test_a_lines_discount_has_its_rate_and_the_rest_follows_all_lines(api, file, nets, rest):
    await set_up(api)

    invoice = (await billed(api, file))["#1"]

    assert rows(invoice) == [
        f"{rate}% of {net:.2f} = {net * rate / 100:.2f}" for rate, net in zip((7, 19), nets, strict=True)
    ]
    assert [each["amount"] for each in invoice.adjustments] == rest


def test_a_whole_percent_is_shown_and_any_other_discount_lowers_the_price(files):
    (order,) = files.priced(shopify("18.88", "171.00", (0, 0), "POT 2 50.00 10.00", "TEA 12 7.49 8.88"))

    assert [(float(x.unit_price), x.discount_percent) for x in order.lines] == [(50, 10), (6.75, 0)]


@pytest.mark.parametrize(("discount", "total"), [("0.00", "345.00"), ("119.00", "345.00")])
def test_it_is_not_taken_where_the_total_is_without_it(files, discount, total):
    (order,) = files.priced(shopify(discount, total, (0, 0), *HALF_OFF))

    assert (order.payable, order.adjustments) == (345, ())


async def test_a_newer_export_without_the_discount_takes_it_back(api):
    await set_up(api)
    without = shopify("0.00", "345.00", (38, 7), "POT 2 119.00 0.00", HALF_OFF[1])

    await imported(api, shopify("119.00", "226.00", (19, 7), *HALF_OFF), without)

    order = (await orders(api))["#1"]
    assert (order.status, order.totalAmount) == ("CONFIRMED", 345)


async def test_a_discount_that_the_file_does_not_place_names_the_way_on(api):
    await set_up(api)
    await imported(api, shopify("118.90", "321.10", (17.1, 14), "POT 1 119.00 0", "TEA 3 107.00 0"))

    assert "take it off those lines" in await failure(api, await api.convert(allMatching={}))
