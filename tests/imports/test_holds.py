"""One doubtful order does not stop a shop's file."""

import pytest

from tests.imports.shops import billed, case, changed, imported, orders, set_up, sums
from tests.imports.uploading import PLACE, counts, upload
from tests.rates.selling import rows

PAID = {"Financial Status": "paid", "Outstanding Balance": "0.00"}


def shopify(**cells):
    """Two orders of 119.00, of which the first has these cells."""
    own = {header.replace("_", " "): cell for header, cell in cells.items()}
    return changed("shopify-part-paid.csv", PAID | own, PAID)


async def release(api, number):
    await api.do("holdDocuments", documentIds=[(await orders(api))[number].id], onHold=False)


async def state(api, number="#703"):
    order = (await orders(api))[number]
    return order.status, order.holdReason


@pytest.fixture(autouse=True)
async def company(api):
    await set_up(api)


async def test_the_rest_goes_in_and_a_release_bills_what_the_lines_come_to(api):
    file = shopify(Total="140.00", Subtotal="140.00")

    for expected in ((2, 2, 0, 0, 0), (2, 0, 0, 2, 0)):
        report = await imported(api, file)
        assert (counts(report), report.holdCount, report.unconfirmed) == (expected, 1, {"ON_HOLD": 1})

    assert await state(api) == ("ON_HOLD", report.holds[0].message)
    assert "is 140.00, but it comes to 119.00" in report.holds[0].message
    assert report.holds[0].message.endswith("its lines come to: 119.00 EUR.")
    assert list(await billed(api)) == ["#704"]

    await release(api, "#703")
    assert ((await imported(api, file)).holdCount, await state(api)) == (0, ("CONFIRMED", None))
    assert rows((await billed(api))["#703"]) == ["19% of 100.00 = 19.00"]


async def test_a_released_order_without_tax_gets_no_default_rate(api):
    await imported(api, changed("woo-paid.csv", {"Order Total Tax Amount": "0", "Order Total Amount": "15"}))
    await release(api, "601")
    assert sums(await billed(api)) == {"601": "10.00"}


@pytest.mark.parametrize(
    ("cells", "cause"),
    [
        ({"Outstanding_Balance": "59.50"}, "outstanding"),
        ({"Total": "100.00"}, "stated total"),
        ({"Email": "none given"}, "e-mail address"),
        ({"Shipping_Country": "Atlantis"}, 'Shipping Country: "Atlantis"'),
        ({"Billing_Country": "ZZ", "Fulfilled_at": "soon"}, "ISO 3166"),
        ({"Lineitem_quantity": "0"}, "None of its rows"),
        ({"Lineitem_price": ""}, "None of its rows"),
        (
            {"Financial_Status": "partially_paid", "Outstanding_Balance": "1", "Lineitem_price": "50"},
            "comes to",
        ),
    ],
)
async def test_a_sound_export_lifts_the_hold(api, cells, cause):
    report = await imported(api, shopify(**cells))
    assert ([each.document for each in report.holds], cause in report.holds[0].message) == (["#703"], True)

    report = await imported(api, shopify())

    assert (report.holdCount, report.changed, await state(api)) == (0, 1, ("CONFIRMED", None))
    assert sums(await billed(api)) == {"#703": "119.00", "#704": "119.00"}


async def test_a_file_without_statuses_lifts_it_too(api):
    file = case("ebay-uk.csv")
    assert (await imported(api, changed("ebay-uk.csv", {"Total price": "£30.00"}))).holdCount == 1
    assert (await imported(api, file)).unconfirmed == {}


async def test_no_export_lifts_a_persons_hold_and_no_save_without_a_status_loses_the_reason(api):
    await imported(api, shopify(Outstanding_Balance="59.50"))
    before = await state(api)
    await upload(api, "number,date,currency,item,quantity,unitPrice\n#703,2026-12-02,EUR,POT,1,119\n")
    await api.do("holdDocuments", documentIds=[(await orders(api))["#703"].id])
    assert await state(api) == before

    await imported(api, shopify())

    assert await state(api) == ("ON_HOLD", None)


async def test_a_doubt_holds_a_stored_order_and_once_released_only_another_doubt_does(api):
    await imported(api, shopify(), shopify(Outstanding_Balance="59.50"))
    assert (await state(api))[0] == "ON_HOLD"
    await release(api, "#703")

    shipped = await imported(api, shopify(Outstanding_Balance="59.50", Fulfilled_at="2026-12-09"))
    assert (shipped.holdCount, [each.fields for each in shipped.changes]) == (0, [["deliveryDate"]])
    assert (await imported(api, shopify(Outstanding_Balance="70.00"))).holdCount == 1


async def test_an_edit_that_cannot_be_applied_to_a_billed_order_holds_it(api):
    await billed(api, shopify())
    twice = {"Lineitem_name": "Other", "Lineitem_sku": "OTHER", "Lineitem_quantity": "2"}
    twice |= {"Total": "238.00", "Taxes": "38.00", "Tax_1_Value": "38.00"}

    report = await imported(api, shopify(**twice))

    assert "it came to 119.00 EUR, and now comes to 238.00 EUR" in report.holds[0].message
    assert (await orders(api))["#703"].totalAmount == 119
    await release(api, "#703")
    assert (await imported(api, shopify(**twice, Fulfilled_at="2026-12-09"))).holdCount == 0


async def test_a_cancelled_order_is_never_held(api):
    await imported(api, shopify(Outstanding_Balance="59.50"))
    report = await imported(api, shopify(Financial_Status="voided", Total="140.00"))
    assert (report.holdCount, await state(api)) == (0, ("CANCELLED", None))


async def test_a_file_that_cannot_be_read_writes_nothing_and_a_plain_one_must_add_up(api):
    unreadable = changed("shopify-part-paid.csv", {"Total": "140.00"}, {"Lineitem price": "lots"})
    plain = "number,date,currency,item,quantity,unitPrice,statedTotal\n1,2026-12-02,EUR,POT,1,10,15\n"

    for file in (unreadable, plain):
        status, report = await upload(api, file, constants=PLACE)
        assert (status, report.holds, await orders(api)) == (422, [], {})
