"""New lines, higher quantities and further charges on an order that is billed."""

from decimal import Decimal

import pytest

from tests.imports.uploading import PLACE, counts, upload
from tests.invoicing.steps import allowance, bill, charge, made
from tests.rates.selling import AMERICAN, goods, gross, rows, sale, seller, tax
from tests.refunds.correcting import bill_rest, billed, edit, figures, in_the_books, reread
from tests.support.builders import codes


@pytest.fixture(autouse=True)
async def german_seller(api):
    await seller(api)


POT, CUP = goods(100), goods(10, "CUP")
SHIPPING = charge("5")


@pytest.mark.parametrize(
    ("before", "after"),
    [
        (sale(POT), sale(POT, CUP)),
        (sale(goods(10, quantity=10)), sale(goods(10, quantity=11))),
        (
            gross(goods(119, taxPercent="19"), statedTotal="119"),
            gross(goods(119, taxPercent="19"), goods("11.90", "CUP", taxPercent="19"), statedTotal="130.90"),
        ),
        (
            sale(POT, taxes=[tax("19")], statedTotal="119"),
            sale(POT, CUP, taxes=[tax("20.90")], statedTotal="130.90"),
        ),
        (sale(POT), sale(POT, adjustments=[charge("10")])),
        (gross(goods(119)), gross(goods(119), adjustments=[charge("11.90")])),
        (
            sale(POT, taxes=[tax("19")], statedTotal="119"),
            sale(POT, adjustments=[charge("10")], taxes=[tax("20.90")], statedTotal="130.90"),
        ),
        (sale(goods(95), adjustments=[SHIPPING]), sale(goods(95), adjustments=[charge("15")])),
        (sale(POT), sale(POT, goods(20, "CUP"), adjustments=[allowance("10")])),
    ],
)
async def test_what_is_added_gets_an_invoice_of_its_own(api, before, after):
    order, first = await billed(api, before)
    saved = await edit(api, after)
    second = await bill_rest(api, order)
    again = await edit(api, after)

    assert [figures(first), figures(second)] == ["100.00 + 19.00", "10.00 + 1.90"]
    assert rows(await api.call("document", RATES, id=second.id)) == ["19% of 10.00 = 1.90"]
    assert (saved.billedDifference, saved.notes) == ("0.00", [])
    assert (again.quantities.pending, again.billedDifference) == (0, "0.00")


RATES = "taxByRate { name percent isEffective netAmount taxAmount }"


async def test_an_added_item_gets_the_rate_that_the_further_tax_shows(api):
    order, _ = await billed(api, sale(POT, taxes=[tax("19")]))
    await edit(api, sale(POT, goods(100, "TEA"), taxes=[tax("26")]))
    second = await bill_rest(api, order)
    assert rows(await api.call("document", RATES, id=second.id)) == ["7% of 100.00 = 7.00"]


@pytest.mark.parametrize(("taxes", "expected"), [(None, "0.00"), ("27.90", "0.00"), ("27.30", "-0.60")])
async def test_billed_shipping_keeps_its_rate_when_an_item_of_another_is_added(api, taxes, expected):
    """Only a stated tax can say that the shipping now follows both."""
    pot, tea, shipping = goods(100, taxPercent="19"), goods(100, "TEA", taxPercent="7"), [charge("10")]
    order, _ = await billed(api, sale(pot, adjustments=shipping, taxes=[tax("20.90")] if taxes else []))
    saved = await edit(api, sale(pot, tea, adjustments=shipping, taxes=[tax(taxes)] if taxes else []))
    second = await bill_rest(api, order)
    assert (figures(second), second.adjustments, saved.billedDifference) == ("100.00 + 7.00", [], expected)


@pytest.mark.parametrize(("stated", "expected"), [("8.80", "10.00 + 0.80"), ("8", "10.00 + 0.00")])
async def test_a_sales_tax_is_billed_for_its_difference(api, stated, expected):
    await seller(api, AMERICAN, taxId=None, defaultTaxPercent=None)
    order, _ = await billed(api, sale(POT, currency="USD", taxes=[tax("8", name="Tax")]))
    saved = await edit(api, sale(POT, CUP, currency="USD", taxes=[tax(stated, name="Tax")]))
    assert (figures(await bill_rest(api, order)), saved.billedDifference) == (expected, "0.00")


@pytest.mark.parametrize(
    "adjustments",
    [
        [SHIPPING, charge("7")],
        [charge("7"), SHIPPING],
        [charge("12")],
        [charge("7", reason="Second parcel"), charge("5", reason="First parcel")],
        [allowance("0"), charge("7", reason="Second parcel"), SHIPPING],
    ],
)
async def test_freight_for_a_second_parcel_is_billed_once(api, adjustments):
    three = goods(100, quantity=3)
    order = await edit(api, sale(three, adjustments=[SHIPPING]))
    await bill(api, order, 1)
    await edit(api, sale(three, adjustments=adjustments))
    await bill(api, order, 1)
    await bill_rest(api, order)
    assert [each.netAmount for each in await made(api)] == [105, 107, 100]


async def test_a_charge_without_goods_has_a_free_line_for_as_long_as_it_needs_one(api):
    order, _ = await billed(api, sale(POT))
    items = []
    for given in (sale(POT, adjustments=[SHIPPING]), sale(POT), sale(POT, adjustments=[SHIPPING])):
        items.append([line.item for line in (await edit(api, given)).lines.nodes])
    assert items == [["POT", "CHARGES"], ["POT"], ["POT", "CHARGES"]]

    saved = await edit(api, sale(POT, CUP, adjustments=[SHIPPING]))
    assert [line.item for line in saved.lines.nodes] == ["POT", "CUP"]
    assert (await bill_rest(api, order)).netAmount == 15


async def test_further_charges_are_billed_once_through_voids_and_more_edits(api):
    order, _ = await billed(api, sale(POT))
    await edit(api, sale(POT, adjustments=[SHIPPING]))
    await api.do("voidDocuments", documentIds=[(await bill_rest(api, order)).id])
    await bill_rest(api, order)
    last = await edit(api, sale(POT, adjustments=[SHIPPING, charge("7")]))
    await bill_rest(api, order)

    assert [each.netAmount for each in await made(api)] == [100, 5, 7]
    assert await in_the_books(api) == Decimal("133.28")
    assert (last.billedDifference, (await reread(api, order)).quantities.pending) == ("0.00", 0)


async def test_a_charge_that_is_added_while_a_batch_holds_the_rest_goes_with_it(api):
    order = await edit(api, sale(POT, CUP))
    await bill(api, order, 1)
    await api.submit([order])
    await edit(api, sale(POT, CUP, adjustments=[SHIPPING]))
    await api.site.work()
    assert [each.netAmount for each in await made(api)] == [100, 15]


async def test_what_was_paid_does_not_cover_what_is_added(api):
    order, _ = await billed(api, sale(POT, prepaid=True))
    await edit(api, sale(POT, CUP, paidAmount="119"))
    assert (await bill_rest(api, order)).dueAmount == Decimal("11.90")


async def test_charges_stay_locked_where_another_system_has_billed_a_part(api):
    theirs = goods(
        100, convertedElsewhere=[{"pendingQuantityField": "pendingInvoiceQuantity", "quantity": "1"}]
    )
    await edit(api, sale(theirs))
    refused = await api.call("saveDocuments", documents=[sale(theirs, adjustments=[SHIPPING])])
    assert codes(refused.errors) == ["DOCUMENT_LOCKED"]


async def test_a_file_with_an_edited_order_is_imported(api):
    header = "number,date,item,quantity,unitPrice,taxAmount,shippingAmount,statedTotal,stocked\n"
    first = "A,2026-03-02,POT,1,100,19,0,119,no\n"
    edited = "A,2026-03-02,POT,1,100,21.85,5,136.85,no\nA,2026-03-02,CUP,1,10,21.85,5,136.85,no\n"
    constants = [*PLACE, ("set", "currency=EUR"), ("set", "accountName=Buyer")]
    await upload(api, header + first, constants=constants)
    await api.convert(allMatching={})
    status, report = await upload(api, header + edited + first.replace("A", "B"), constants=constants)
    await api.convert(allMatching={})

    assert (status, counts(report)) == (200, (2, 1, 1, 0, 0))
    assert [str(each.totalAmount) for each in await made(api)] == ["119.00", "17.85", "119.00"]
