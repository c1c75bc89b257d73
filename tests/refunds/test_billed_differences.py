"""Another price for what is billed changes no invoice, and shows until it is corrected or dismissed."""

import pytest

from tests.imports.uploading import PLACE, upload
from tests.invoicing.steps import allowance, bill, charge, credit, made
from tests.rates.selling import AMERICAN, goods, gross, sale, seller, tax
from tests.refunds.correcting import bill_rest, billed, difference, edit, figures, offered
from tests.support.builders import INVOICING, ONLY_SOUTH, codes


@pytest.fixture(autouse=True)
async def german_seller(api):
    await seller(api)


POT, CUP = goods(100), goods(10, "CUP")


async def listed(api, **filtering):
    found = await api.call(
        "documents",
        "totalCount nodes { number }",
        kind="SalesOrder",
        hasBilledDifference=True,
        filter=filtering,
    )
    assert found.totalCount == len(found.nodes)
    return [each.number for each in found.nodes]


@pytest.mark.parametrize(
    ("before", "after", "expected"),
    [
        (sale(POT), sale(goods(110)), "11.90"),
        (sale(POT), sale(goods(100, discountPercent="10")), "-11.90"),
        (sale(POT), sale(goods(100, taxPercent="7")), "-12.00"),
        (gross(goods(119)), gross(goods(100)), "-19.00"),
        (sale(POT, taxes=[tax("19")]), sale(goods(90), taxes=[tax("17.10")]), "-11.90"),
        (sale(POT, taxes=[tax("19")]), sale(POT, taxes=[tax("7")]), "-12.00"),
        (sale(POT), sale(POT, adjustments=[allowance("10")]), "-11.90"),
        (sale(POT, adjustments=[allowance(percent="10")]), sale(POT), "11.90"),
        (sale(POT, adjustments=[charge("10")]), sale(POT), "-11.90"),
        (
            sale(POT, adjustments=[charge("10")]),
            sale(POT, adjustments=[charge("10", taxPercent="7")]),
            "-1.20",
        ),
    ],
)
async def test_it_says_by_how_much_the_invoice_is_off_until_the_edit_is_taken_back(
    api, before, after, expected
):
    order, invoice = await billed(api, before)
    saved = await edit(api, after)

    assert (saved.billedDifference, saved.quantities.pending) == (expected, 0)
    assert codes(saved.notes) == ["BILLED_DIFFERENCE"]
    assert f"{expected.lstrip('-')} EUR {'less' if '-' in expected else 'more'}" in saved.notes[0].message
    assert (await made(api), await listed(api)) == ([invoice], [order.number])

    back = await edit(api, before)
    assert (back.billedDifference, back.quantities.pending, back.notes) == ("0.00", 0, [])
    assert await listed(api) == []


def two(price=100, **fields):
    return sale(goods(price, quantity=2), **fields)


def american(price, amount, percent=None):
    return two(price, currency="USD", accountCountry="US", taxes=[tax(amount, percent, "Tax")])


@pytest.mark.parametrize(
    ("before", "after", "expected", "rest"),
    [
        (two(), two(90), "-11.90", "90.00 + 17.10"),
        (two(taxes=[tax("38")]), two(90, taxes=[tax("34.20")]), "-11.90", "90.00 + 17.10"),
        (two(), two(adjustments=[allowance("20")]), "-11.90", "90.00 + 17.10"),
        (two(adjustments=[allowance("40")]), two(adjustments=[allowance("20")]), "11.90", "90.00 + 17.10"),
        (
            two(adjustments=[allowance(percent="10")]),
            two(adjustments=[allowance(percent="20")]),
            "-11.90",
            "80.00 + 15.20",
        ),
        (american(100, "16"), american(90, "14.40"), "-10.80", "90.00 + 7.20"),
        (american(100, "16"), american(100, "18"), "1.00", "100.00 + 9.00"),
        (american(100, None, "8"), american(100, None, "9"), "1.00", "100.00 + 9.00"),
    ],
)
async def test_a_later_part_does_not_make_up_for_it(api, before, after, expected, rest):
    if before["currency"] == "USD":
        await seller(api, AMERICAN, taxId=None, defaultTaxPercent=None)
    order = await edit(api, before)
    await bill(api, order, 1)
    await edit(api, after)

    assert figures(await bill_rest(api, order)) == rest
    assert await difference(api, order) == expected

    await api.do("voidDocuments", documentIds=[(await made(api))[0].id])
    assert await difference(api, order) == "0.00"
    assert figures(await bill_rest(api, order)) == rest


async def test_goods_that_are_added_later_do_not_take_a_coupon_that_missed_the_invoice(api):
    order, _ = await billed(api, sale(POT))
    await edit(api, sale(POT, adjustments=[allowance("5")]))
    saved = await edit(api, sale(POT, CUP, adjustments=[allowance("5")]))
    assert (saved.billedDifference, figures(await bill_rest(api, order))) == ("-5.95", "10.00 + 1.90")


async def test_cents_of_rounding_and_another_default_rate_are_no_difference(api):
    def version(*more):
        return sale(goods("0.335", quantity=3), *more, adjustments=[allowance(percent="10"), charge("1")])

    order = await edit(api, version())
    for _ in range(3):
        await bill(api, order, 1)
    await seller(api, defaultTaxPercent="7")
    assert (await edit(api, version(CUP))).billedDifference == "0.00"


async def test_a_dismissed_difference_shows_again_only_with_another_amount(api):
    order, _ = await billed(api, sale(POT))
    await edit(api, sale(goods(110)))
    assert await offered(api, order, "DISMISS_DIFFERENCE")
    for _ in range(2):
        await api.do("dismissBilledDifferences", documentIds=[order.id])

    assert (await listed(api), await offered(api, order, "DISMISS_DIFFERENCE")) == ([], False)
    assert (await edit(api, sale(goods(110), CUP))).notes == []
    assert (await edit(api, sale(goods(120), CUP))).billedDifference == "23.80"
    history = await api.call("document", "activity { nodes { action summary } }", id=order.id)
    assert [each.summary for each in history.activity.nodes if each.action == "DIFFERENCE_DISMISSED"] == [
        "Dismissed the billed difference of sales order SO-1: 11.90 EUR."
    ]


async def test_a_credit_with_rebill_ends_it_and_voiding_that_brings_it_back(api):
    order, invoice = await billed(api, sale(POT))
    await edit(api, sale(goods(110)))
    await credit(api, invoice, rebill=True)
    assert await difference(api, order) == "0.00"

    await api.do("voidDocuments", documentIds=[(await made(api, "CreditNote"))[0].id])
    assert await difference(api, order) == "11.90"


async def test_a_delivery_note_counts_as_billed_only_if_invoices_are_made_from_it(api):
    step = {"displayName": "Step", "actionName": "copy"}
    delivering = {
        "sourceKind": "SalesOrder",
        "targetKind": "DeliveryNote",
        "pendingQuantityField": "toDeliver",
    }
    for built_in in ("sales.order-to-delivery", "sales.delivery-to-invoice"):
        await api.define(built_in, active=False)
    await api.define("deliver", **step, **delivering)
    order = await edit(api, sale(POT))
    await api.convert([order], conversion="deliver")
    assert (await edit(api, sale(goods(110)))).billedDifference == "0.00"

    await api.define(INVOICING, active=False)
    await api.define("sales.scheduled-invoice", active=False)
    await api.define(
        "bill", **step, sourceKind="DeliveryNote", targetKind="Invoice", pendingQuantityField="toBill"
    )
    assert (await edit(api, sale(goods(120)))).billedDifference == "23.80"


async def test_the_list_keeps_to_its_filter_and_to_what_the_caller_may_see(site, api):
    for number, branch in (("SO-1", "NORTH"), ("SO-2", "SOUTH")):
        await billed(api, sale(POT, number=number, branch=branch))
        await edit(api, sale(goods(110), number=number, branch=branch))
    assert await listed(api, branch="NORTH") == ["SO-1"]
    assert await listed(await site.user(api, scopes=ONLY_SOUTH)) == ["SO-2"]


async def test_an_import_names_it(api):
    header = "number,date,item,quantity,unitPrice,stocked\n"
    constants = [*PLACE, ("set", "currency=EUR"), ("set", "accountName=Buyer")]
    await upload(api, header + "A,2026-03-02,POT,1,100,no\n", constants=constants)
    await api.convert(allMatching={})
    status, report = await upload(api, header + "A,2026-03-02,POT,1,90,no\n", constants=constants)

    assert (status, [note.document for note in report.notes]) == (200, ["A"])
    assert "11.90 EUR less" in report.notes[0].message
