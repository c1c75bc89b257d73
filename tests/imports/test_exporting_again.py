"""A shop lists an order in many exports, and people work on it in between."""

import pytest

from tests.imports.shops import billed, case, changed, imported, orders, set_up, sums
from tests.imports.uploading import PLACE, counts, upload
from tests.invoicing.steps import bill
from tests.support.builders import ONLY_SOUTH

GIFT = "shopify-gift-card.csv"
EDIT = "number,date,currency,accountName,item,quantity,unitPrice,statedTotal\n"
EDIT += "#702,2026-12-02,EUR,Someone Else,POT,1,119,119\n"


@pytest.fixture(autouse=True)
async def company(api):
    await set_up(api)


async def edit(api):
    await imported(api, EDIT, query=[("set", "pricesIncludeTax=yes"), ("set", "taxAmount=19")])


async def test_an_unchanged_export_undoes_nothing_that_a_person_did(api):
    files = case(GIFT), case("woo-paid.csv", "Completed", "Cancelled"), case("woo-small-order.csv")
    await imported(api, *files)
    found = await orders(api)
    await edit(api)
    await api.do("reopenDocuments", documentIds=[found["601"].id])
    await api.do("cancelDocuments", documentIds=[found["605"].id])
    before = await orders(api)

    for file in (*files, files[0].replace("169.00", "169.0")):
        report = await imported(api, file)
        ignored = [each.document for each in report.ignored]
        assert (counts(report), ignored) == ((1, 0, 0, 1, 0), ["605"] if file == files[2] else [])

    assert await orders(api) == before


async def test_edited_lines_stay_until_the_shops_own_change_or_the_file_is_given_a_time(api):
    await imported(api, case(GIFT))
    await edit(api)
    shipped = changed(GIFT, {"Fulfilled at": "2026-12-09"})

    await imported(api, shipped)
    order = (await orders(api))["#702"]
    assert (order.totalAmount, order.deliveryDate) == (119, "2026-12-09")

    await imported(api, shipped, query=[("set", "sourceUpdatedAt=2026-12-10")])
    assert sums(await orders(api)) == {"#702": "169.00"}


async def test_the_same_export_read_another_way_is_followed(api):
    await imported(api, case(GIFT))
    assert (await imported(api, case(GIFT), query=[("set", "stocked=no")])).changed == 1


async def test_an_unchanged_order_out_of_reach_is_refused_and_not_confirmed(api, site):
    await imported(api, case(GIFT))
    status, report = await upload(await site.user(api, scopes=ONLY_SOUTH), case(GIFT), constants=PLACE)
    assert (status, report.problems[0].code) == (422, "FORBIDDEN")


async def test_a_lower_refund_or_shopify_total_is_an_older_export(api):
    raised = changed(GIFT, {"Total": "179.00"}, {"Lineitem price": "60.00"})
    refunded = changed(GIFT, {"Total": "179.00", "Refunded Amount": "60.00"}, {"Lineitem price": "60.00"})
    whole = case("woo-part-refund.csv", "11.90", "0", "cup,2", "cup,3")

    for newer, older, cause in (
        (raised, case(GIFT), "total of 169.00 is lower"),
        (refunded, raised, "refund of 0.00 is lower"),
        (case("woo-part-refund.csv"), whole, "refund of 0 is lower"),
    ):
        report = await imported(api, newer, older)
        assert (counts(report), cause in report.ignored[0].message) == ((1, 0, 0, 1, 0), True)

    assert sums(await billed(api)) == {"#702": "179.00", "603": "23.80"}


async def test_a_lower_total_is_followed_from_another_shop_or_with_a_cancellation(api):
    lowered = case("woo-paid.csv", "11.90,1.90", "5.95,0.95", "cup,1,10", "cup,1,5")
    voided = changed(GIFT, {"Financial Status": "voided", "Total": "0.00"})

    await imported(api, case("woo-paid.csv"), lowered, case(GIFT), voided)

    assert sums(await billed(api)) == {"601": "5.95"}


async def test_a_refund_after_billing_leaves_the_order_as_it_was_billed(api):
    await billed(api, case("woo-part-refund.csv", "11.90", "0", "cup,2", "cup,3"))

    report = await imported(api, case("woo-part-refund.csv"))

    assert (report.holdCount, sums(await billed(api))) == (0, {"603": "35.70"})
    assert [each.message for each in report.refunds] == ["The return 603-R1 is for its refund of 11.90 EUR."]


async def test_a_sound_export_comes_back_after_a_faulty_one_that_was_skipped(api):
    await imported(api, case(GIFT), changed(GIFT, {"Lineitem price": "x"}), query=[("skipInvalid", "true")])
    assert (await orders(api))["#702"].status == "ON_HOLD"
    assert list(await billed(api, case(GIFT))) == ["#702"]


async def test_odoos_count_is_followed_and_never_exceeds_what_is_left(api):
    def odoo(invoiced):
        return changed("odoo-19.csv", {}, {}, {"Order Lines/Invoiced Quantity": invoiced})

    async def tea_elsewhere():
        return (await api.quantities((await orders(api))["S00902"]))[1].convertedElsewhere

    assert (await imported(api, odoo("1"))).invoicedElsewhere == 1
    assert await tea_elsewhere() == 1
    await imported(api, odoo("0"))
    await bill(api, (await orders(api))["S00902"], 0, 2)

    report = await imported(api, odoo("2"))

    assert (report.holdCount, await tea_elsewhere()) == (0, 0)
    assert "Check that they are billed once" in report.notes[-1].message


async def test_a_day_that_moves_with_the_time_zone_is_the_same_order(api):
    file = case("amazon-de.tsv", "true", "false")
    await set_up(api, timeZone="UTC")
    await imported(api, file)
    await api.do("deleteDocument", documentId=(await orders(api))["302-0000001-0000001"].id)
    await set_up(api)

    assert (await imported(api, file)).created == 0
