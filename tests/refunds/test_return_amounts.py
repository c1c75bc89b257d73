"""The cents of a return's credit note, whatever sort of invoice it names."""

from decimal import Decimal

import pytest

from tests.invoicing.steps import (
    CREDITING_RETURNS,
    allowance,
    bill,
    charge,
    credit,
    invoiced,
    made,
    set_company,
    totals,
)
from tests.rates.selling import AMERICAN, GERMAN, seller, tax
from tests.refunds.returning import (
    BOOK,
    LAMP,
    accounts,
    by_rate,
    credited,
    money,
    problems,
    refund,
    refused,
    returned,
    sale,
)
from tests.support.builders import CONSOLIDATE, line

GROSS = line(1, "LAMP", 119, taxPercent="19"), line(1, "BOOK", 107, taxPercent="7")


def rows_of(document):
    return [(str(each.netAmount), str(each.taxAmount)) for each in document.taxByRate]


@pytest.mark.parametrize("sold", [sale(), sale(*GROSS, pricesIncludeTax=True)], ids=["net", "gross"])
async def test_an_amount_is_exact_with_or_without_tax(api, sold):
    await invoiced(api, sold)

    notes = await credited(
        api,
        refund("0.03"),
        returned(money("100.00", taxPercent="19"), number="SR-2", pricesIncludeTax=True),
        returned(money("10.00", taxPercent="7"), number="SR-3"),
        returned(money("5.00"), number="SR-4", statedTotal="5.00"),
    )

    assert [str(each.totalAmount) for each in notes] == ["0.03", "100.00", "10.70", "5.00"]
    assert rows_of(notes[1]) == [("84.03", "15.97")]


async def test_tax_is_rounded_once_a_rate(api):
    await invoiced(api, sale())

    (note,) = await credited(api, returned(*[money("0.50", taxPercent="19")] * 10))

    assert rows_of(note) == [("5.00", "0.95")]


@pytest.mark.parametrize(
    "terms",
    [
        {"lines": [line(1, "BOOK", 100)]},
        {"lines": [line(1, "BOOK", 90)]},
        {"lines": [line(1, "BOOK", 107)], "pricesIncludeTax": True},
        {"lines": [line(1, "BOOK", 100)], "adjustments": [allowance("10")]},
    ],
    ids=["list price", "as paid", "with tax", "own allowance"],
)
async def test_goods_go_back_with_their_share_of_the_discount_once(api, terms):
    await invoiced(api, sale(adjustments=[allowance(percent="10"), charge("5")]))

    (note,) = await credited(
        api, returned(*terms["lines"], **{x: terms[x] for x in terms.keys() - {"lines"}})
    )

    assert (by_rate(note), [each.reason for each in note.adjustments]) == ({7: "96.30"}, ["Coupon"])


@pytest.mark.parametrize("repeated", [[], [line(1, "OFF", -20)]])
async def test_a_discount_line_goes_with_the_goods_of_its_rate(api, repeated):
    (invoice,) = await invoiced(api, sale(LAMP, BOOK, line(1, "OFF", -20, taxPercent="19")))

    (note,) = await credited(api, returned(line(1, "LAMP", 100), *repeated))
    await credit(api, invoice)

    assert (by_rate(note), await accounts(api)) == ({19: "95.20"}, {})


async def test_a_picked_line_takes_the_discount_that_its_rate_could_not_keep(api):
    (invoice,) = await invoiced(api, sale(LAMP, BOOK, line(1, "OFF", -20, taxPercent="19")))

    await credit(api, invoice, 1)

    assert by_rate(*await made(api, "CreditNote")) == {19: "95.20"}


async def test_a_lower_price_or_a_fee_stays_with_the_seller(api):
    (invoice,) = await invoiced(api, sale(LAMP, line(3, "BOOK", 100, taxPercent="7")))

    cheaper, _ = await credited(
        api,
        returned(line(1, "BOOK", "100.00"), line(1, "BOOK", 107), pricesIncludeTax=True),
        returned(line(1, "BOOK", 100), money(-10, "FEE"), number="SR-2"),
    )
    await credit(api, invoice)

    assert [(each.reason, each.netAmount) for each in cheaper.adjustments] == [
        ("Not refunded", Decimal("6.54"))
    ]
    assert await totals(api, "CreditNote") == [207, Decimal("96.30"), 119]
    assert (await refused(api, returned(money(1), money(-2, "FEE"), number="SR-3")))[0] == "NEGATIVE_TOTAL"


async def test_shipping_is_given_back_alone_or_with_lines_and_only_once(api):
    sold = sale(LAMP, line(3, "BOOK", 100, taxPercent="7"), adjustments=[charge("8.00")])
    (invoice,) = await invoiced(api, sold)

    alone, with_book = await credited(
        api,
        returned(money("4.40", "shipping"), pricesIncludeTax=True),
        returned(BOOK, number="SR-2", adjustments=[charge("4.00")]),
    )

    assert (by_rate(alone), by_rate(with_book)) == ({19: "1.19", 7: "3.21"}, {19: "1.19", 7: "110.21"})
    assert await refused(api, returned(money("1.00", "X", description="Shipping"), number="SR-3")) == (
        "EXCEEDS_INVOICE",
        "This would credit 1.00 EUR for Shipping, and only 0.00 is left of that charge on INV-000001.",
    )
    await credit(api, invoice)
    assert ((await made(api, "CreditNote"))[-1].adjustments, await accounts(api)) == ([], {})


async def test_the_last_goods_leave_the_shipping_unless_it_is_asked_for(api):
    await invoiced(api, sale(LAMP, adjustments=[charge("10.00")]))

    notes = await credited(api, returned(LAMP), returned(money("10.00", "Shipping"), number="SR-2"))

    assert ([str(each.totalAmount) for each in notes], await accounts(api)) == (["119.00", "11.90"], {})


async def test_a_return_in_parts_gives_its_charge_once(api):
    await invoiced(api, sale(line(3, "LAMP", 10, taxPercent="0"), adjustments=[charge("1.00")]))
    (given,) = await api.save(returned(line(3, "LAMP", 10), adjustments=[charge("1.00")]))

    for _ in range(3):
        await bill(api, given, 1, conversion=CREDITING_RETURNS)

    assert list(map(str, await totals(api, "CreditNote"))) == ["10.33", "10.34", "10.33"]


@pytest.mark.parametrize("stated", ["226.02", "225.98"])
async def test_all_that_is_left_includes_the_rounding(api, stated):
    await invoiced(api, sale(statedTotal=stated))

    await credited(api, refund("100.00"), refund(Decimal(stated) - 100, number="SR-2"))

    assert await accounts(api) == {}


class TestMergedInvoices:
    @pytest.fixture
    async def invoice(self, api):
        orders = (
            sale(LAMP, account="A"),
            sale(LAMP, BOOK, number="SO-2", account="A", adjustments=[charge("2")]),
        )
        return (await invoiced(api, *orders, options=CONSOLIDATE))[0]

    async def test_a_return_is_bounded_by_the_part_of_its_order(self, api, invoice):
        assert await refused(api, refund("120.00", of="SO-1")) == (
            "EXCEEDS_INVOICE",
            "This would credit 120.00 EUR, and only 119.00 is left of SO-1 on INV-000001.",
        )
        assert (await refused(api, returned(line(2, "LAMP", 100), of="SO-1")))[0] == "EXCEEDS_INVOICE"

        (note,) = await credited(api, refund("119.00", of="SO-1"))

        assert (by_rate(note), note.lines.nodes[0].orderNumber) == ({19: "119.00"}, "SO-1")

    async def test_the_last_lines_of_an_order_deduct_its_own_money(self, api, invoice):
        await credited(api, refund("19.00", of="SO-1"), refund("28.26", number="SR-2", of="SO-2"))

        assert await problems(api, await credit(api, invoice, "0.9")) == [
            (
                "EXCEEDS_INVOICE",
                "This would credit 107.10 EUR at 19%, and only 100.00 is left of SO-1 on INV-000001.",
            )
        ]
        await credit(api, invoice, 1)
        await credit(api, invoice)

        assert ((await totals(api, "CreditNote"))[2:], await accounts(api)) == ([100, 200], {})


async def test_tax_that_a_marketplace_collected_goes_back_to_it(api):
    await seller(api, AMERICAN)
    taxes = [tax("1.60", "8", "Sales Tax", collectedBy="eBay")]
    (invoice,) = await invoiced(
        api, sale(line(2, "POT", 10), currency="USD", marketplace="eBay", taxes=taxes)
    )

    notes = await credited(
        api,
        returned(line(1, "POT", 10), currency="USD"),
        returned(money("5.40", taxPercent="8"), number="SR-2", currency="USD", pricesIncludeTax=True),
    )
    await credit(api, invoice)

    assert list(map(rows_of, notes)) == [[("10.00", "0.80")], [("5.00", "0.40")]]
    assert await accounts(api) == {}


async def test_a_sales_tax_that_spares_shipping_spares_it_in_a_credit_too(api):
    await seller(api, AMERICAN)
    taxes = [tax("5.50", "5", "State"), tax("2.00", "2", "City")]
    (invoice,) = await invoiced(
        api, sale(line(2, "POT", 50), currency="USD", taxes=taxes, adjustments=[charge("10")])
    )

    notes = await credited(
        api,
        refund("11.75", currency="USD"),
        returned(line(1, "POT", 50), number="SR-2", currency="USD"),
        returned(money("5.25", "Shipping"), number="SR-3", currency="USD", pricesIncludeTax=True),
    )
    await credit(api, invoice)

    assert list(map(rows_of, notes)) == [
        [("11.00", "0.55"), ("10.00", "0.20")],
        [("50.00", "2.50"), ("50.00", "1.00")],
        [("5.00", "0.25"), ("0.00", "0.00")],
    ]
    assert await accounts(api) == {}


async def test_nothing_is_left_in_the_currency_of_the_books(api):
    await set_company(api, **GERMAN)
    sold = sale(line(3, "LAMP", "33.33", taxPercent="19"), BOOK, currency="USD", exchangeRate="0.9173")
    (invoice,) = await invoiced(api, sold)

    await credited(api, *(refund("3.33", number=f"SR-{n}", currency="USD") for n in range(7)))
    await credited(api, returned(line(1, "LAMP", "33.33"), number="SR-7", currency="USD"))
    await credit(api, invoice)

    assert await accounts(api) == {}


async def test_what_another_system_has_credited_counts(api):
    there = [{"pendingQuantityField": "pendingCreditQuantity", "quantity": "1"}]
    await api.save(sale(LAMP | {"convertedElsewhere": there}, BOOK, number="OLD-1", kind="Invoice"))

    assert (await refused(api, returned(LAMP, of="OLD-1")))[0] == "EXCEEDS_INVOICE"
    assert by_rate(*await credited(api, refund("10.70", of="OLD-1"))) == {7: "10.70"}
