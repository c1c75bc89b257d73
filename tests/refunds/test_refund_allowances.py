"""Money that was given back before an invoice is corrected stays given back."""

from decimal import Decimal

import pytest

from tests.invoicing.steps import bill, credit, made
from tests.rates.selling import AMERICAN, goods, gross, sale, seller, tax
from tests.refunds.correcting import bill_rest, billed, difference, edit, figures, in_the_books
from tests.refunds.returning import accounts, by_rate, credited, money, refund, returned, void
from tests.support.builders import CONSOLIDATE, codes


@pytest.fixture(autouse=True)
async def german_seller(api):
    await seller(api)


async def rebilled(api, invoice, *, is_afterwards=False):
    assert (await credit(api, invoice, rebill=not is_afterwards)).problems == []
    note = (await made(api, "CreditNote"))[-1]
    if is_afterwards:
        await api.do("rebillCreditNotes", documentIds=[note.id])
    return note


async def allowed(api, order):
    return (await api.call("document", "refundAllowance", id=order.id)).refundAllowance


@pytest.mark.parametrize("is_afterwards", [False, True])
@pytest.mark.parametrize(
    "given",
    [
        gross(goods(120)),
        sale(goods("100.84")),
        sale(goods("100.84"), taxes=[tax("19.16")], statedTotal="120"),
    ],
)
async def test_120_billed_and_60_refunded_and_then_corrected_leaves_60(api, given, is_afterwards):
    order, invoice = await billed(api, given)
    await credited(api, refund(60))
    await rebilled(api, invoice, is_afterwards=is_afterwards)
    assert (await accounts(api), await allowed(api, order)) == ({}, "60.00")

    saved = await edit(api, given | {"accountName": "Right Name"})
    assert saved.totalAmount == order.totalAmount
    second = await bill_rest(api, order)

    assert (figures(second), await in_the_books(api)) == ("50.42 + 9.58", 60)
    assert [(each.type, each.reason) for each in second.adjustments] == [("ALLOWANCE", "Already credited")]
    more = given | {"lines": [*given["lines"], {"number": 2, **goods(0, "GIFT")}]}
    assert ((await edit(api, more)).billedDifference, (await bill_rest(api, order)).totalAmount) == (
        "0.00",
        0,
    )


LAMP, BOOK = goods(100, "LAMP", taxPercent="19"), goods(100, "BOOK", taxPercent="7")


@pytest.mark.parametrize(
    ("corrected", "expected"),
    [
        (sale(LAMP, BOOK), {19: "107.10", 7: "96.30"}),
        (sale(LAMP, BOOK | {"taxPercent": "19"}), {19: "215.40"}),
        (
            gross(goods(238, "URN", number=7), goods(107, "MAP", number=8, taxPercent="7")),
            {19: "226.10", 7: "96.30"},
        ),
    ],
)
async def test_it_keeps_its_rates_as_far_as_the_corrected_order_has_them(api, corrected, expected):
    order, invoice = await billed(api, sale(LAMP, BOOK))
    await credited(api, refund("22.60"))
    await rebilled(api, invoice)
    assert (await edit(api, corrected)).billedDifference == "0.00"
    assert by_rate(await bill_rest(api, order)) == expected


def mugs_books_and_tea(percent):
    books = goods("21.40", "BOOK", quantity=2, taxPercent=percent)
    tea = goods("10.70", "TEA", quantity=3, taxPercent="7")
    return gross(goods("23.80", "MUG", quantity=2, taxPercent="19"), books, tea)


@pytest.mark.parametrize("is_afterwards", [False, True])
@pytest.mark.parametrize(
    ("given_back", "expected"),
    [
        ([money("42.80", "BOOK", taxPercent="19")], {19: "47.60", 7: "32.10"}),
        ([money("23.80", "MUG", taxPercent="19")], {19: "23.80", 7: "74.90"}),
        ([money("12.25")], {19: "42.84", 7: "67.41"}),  # a tenth of everything
        (
            [money("42.80", "BOOK", taxPercent="19"), money("7.97")],
            {19: "42.84", 7: "28.89"},
        ),  # and of the rest
    ],
)
async def test_it_follows_its_items_to_their_new_rates(api, given_back, expected, is_afterwards):
    order, invoice = await billed(api, mugs_books_and_tea("19"))
    for n, each in enumerate(given_back):
        await credited(api, returned(each, number=f"SR-{n}", pricesIncludeTax=True))
    await rebilled(api, invoice, is_afterwards=is_afterwards)
    assert (await edit(api, mugs_books_and_tea("7"))).billedDifference == "0.00"
    assert by_rate(await bill_rest(api, order)) == expected


async def test_parts_share_it_and_a_second_correction_adds_to_it(api):
    order, invoice = await billed(api, gross(goods(40, quantity=3), prepaid=True))
    await credited(api, refund(60, prepaid=True))
    await rebilled(api, invoice)
    second = await bill_rest(api, order)
    await credited(api, refund(30, number="SR-2", of=second.number, prepaid=True))
    await rebilled(api, second)
    for _ in range(3):
        await bill(api, order, 1)

    assert [(each.totalAmount, each.prepaid) for each in (await made(api))[2:]] == [(10, True)] * 3
    assert await in_the_books(api) == 30


async def test_it_goes_when_the_credit_note_is_voided(api):
    order, invoice = await billed(api, gross(goods(120)))
    (given_back,) = await credited(api, refund(60))
    note = await rebilled(api, invoice)
    refused = await api.call("saveDocuments", documents=[gross(goods(120), currency="USD")])
    assert codes(refused.errors) == ["DOCUMENT_LOCKED"]

    assert [await void(api, each) for each in (note, given_back, invoice)] == [[]] * 3
    assert (await allowed(api, order), (await bill_rest(api, order)).totalAmount) == ("0.00", 120)


async def test_it_lowers_a_sales_tax_too(api):
    await seller(api, AMERICAN, taxId=None, defaultTaxPercent=None)
    taxes = [tax("6", name="State"), tax("2", name="City")]
    order, invoice = await billed(api, sale(goods(100), currency="USD", taxes=taxes))
    await credited(api, refund(54, currency="USD"))
    await rebilled(api, invoice)
    assert [each.taxAmount for each in (await bill_rest(api, order)).taxByRate] == [3, 1]
    assert await in_the_books(api) == 54


@pytest.mark.parametrize(
    ("of", "expected"), [("SO-2", ["119.00", "202.30"]), ("INV-000001", ["107.10", "214.20"])]
)
async def test_merged_orders_each_get_their_own(api, of, expected):
    orders = await api.save(*(sale(goods(100 * n), number=f"SO-{n}", account="A") for n in (1, 2)))
    await api.convert(orders, options=CONSOLIDATE)
    await credited(api, refund("35.70", of=of))
    await rebilled(api, (await made(api))[0])
    assert [str((await bill_rest(api, order)).totalAmount) for order in orders] == expected


async def test_a_credit_for_just_the_difference_corrects_it(api):
    order, _ = await billed(api, sale(goods(100)))
    await edit(api, sale(goods(90)))
    await credited(api, refund(5))
    assert await difference(api, order) == "-11.90"

    (note,) = await credited(api, refund("11.90", number="SR-2"))
    assert await difference(api, order) == "0.00"
    assert (await edit(api, sale(goods(70)))).billedDifference == "-23.80"

    await void(api, note)
    assert Decimal(await difference(api, order)) == Decimal("-35.70")
