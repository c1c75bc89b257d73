"""A tax amount is evidence for the lines' rates, and is kept to the cent."""

import pytest

from tests.invoicing.steps import allowance, bill, charge, credit
from tests.rates.selling import (
    AMERICAN,
    failure,
    goods,
    gross,
    item_rates,
    outcome,
    rows,
    sale,
    seller,
    standing,
    tax,
)

POT_AND_TEA = goods("119.00"), goods("107.00", "TEA")
BOTH_RATES = [tax("19.00", "19"), tax("7.00", "7")]
CUP_AND_TEA = sale(goods(20, "CUP"), goods(20, "TEA"), taxes=[tax("5.20")])
GERMAN_ORDERS = {
    "a rounded tax": (gross(goods("9.99"), taxes=[tax("1.60")]), ["19% of 8.39 = 1.60"]),
    "two rates": (gross(*POT_AND_TEA, taxes=BOTH_RATES), ["7% of 100.00 = 7.00", "19% of 100.00 = 19.00"]),
    "shipping follows": (
        gross(*POT_AND_TEA, adjustments=[charge("11.30")], taxes=[tax("19.95", "19"), tax("7.35", "7")]),
        ["7% of 105.00 = 7.35", "19% of 105.00 = 19.95"],
    ),
    "a gift card": (
        gross(goods("119.00"), goods(50, "CARD", taxable=False), taxes=[tax("19.00")]),
        ["0% of 50.00 = 0.00", "19% of 100.00 = 19.00"],
    ),
    "untaxed shipping": (
        sale(goods(10), adjustments=[charge("10")], taxes=[tax("1.90")]),
        ["0% of 10.00 = 0.00", "19% of 10.00 = 1.90"],
    ),
    "shipping at the standard rate": (
        sale(goods(30, "TEA"), adjustments=[charge("4")], taxes=[tax("2.86")]),
        ["7% of 30.00 = 2.10", "19% of 4.00 = 0.76"],
    ),
    "the only reading": (
        sale(goods(20), goods(35, "TEA"), goods(0, "GIFT"), taxes=[tax("6.25")]),
        ["7% of 35.00 = 2.45", "19% of 20.00 = 3.80"],
    ),
    "rounding by unit": (sale(goods("0.10", quantity=1000), taxes=[tax("20.00")]), ["19% of 100.00 = 20.00"]),
    "goods for cents": (sale(goods("0.03", quantity=100), taxes=[tax("0.21")]), ["7% of 3.00 = 0.21"]),
    "a line's own rate": (
        sale(goods(20, taxPercent="7"), goods(20, "CUP"), taxes=[tax("5.20")]),
        ["7% of 20.00 = 1.40", "19% of 20.00 = 3.80"],
    ),
    "the lines' own taxes": (
        sale(goods(20, statedTax="1.40"), goods(20, "CUP", statedTax="3.80"), taxes=[tax("5.20")]),
        ["7% of 20.00 = 1.40", "19% of 20.00 = 3.80"],
    ),
    "the rate of its day": (
        sale(goods(100), date="2020-08-01", taxes=[tax("16")]),
        ["16% of 100.00 = 16.00"],
    ),
    "two taxes on all of it": (
        sale(goods(100), taxes=[tax("19", "19"), tax("5.20", "5.2", "Surcharge")]),
        ["19% of 100.00 = 19.00", "5.2% of 100.00 = 5.20"],
    ),
}
STATE, CITY = tax("4.00", "4", "State"), tax("4.50", "4.5", "City")
SHIPPED = {"adjustments": [charge("20")], "currency": "USD"}
AMERICAN_ORDERS = {
    "shipping is spared": (
        sale(goods(100), taxes=[STATE, CITY], **SHIPPED),
        ["0% of 20.00 = 0.00", "4% of 100.00 = 4.00", "4.5% of 100.00 = 4.50"],
    ),
    "one tax spares shipping": (
        sale(goods(100), taxes=[STATE, tax("5.40", "4.5", "City")], **SHIPPED),
        ["4% of 100.00 = 4.00", "4.5% of 120.00 = 5.40"],
    ),
    "a line is spared": (
        sale(goods(80), goods(30, "CARD", taxable=False), taxes=[STATE], **SHIPPED),
        ["0% of 30.00 = 0.00", "4% of 100.00 = 4.00"],
    ),
    "the nearer base": (
        sale(goods("314.14", quantity=10), taxes=[tax("7.85", "0.25", "County")], **SHIPPED),
        ["0% of 20.00 = 0.00", "0.25% of 3141.40 = 7.85"],
    ),
    "nothing fits": (sale(goods(70), taxes=[STATE], **SHIPPED), ["State of 90.00 = 4.00"]),
    "no rate is named": (sale(goods(10), taxes=[tax("0.80", name="Tax")]), ["Tax of 10.00 = 0.80"]),
}


@pytest.mark.parametrize(("details", "orders"), [({}, GERMAN_ORDERS), (AMERICAN, AMERICAN_ORDERS)])
async def test_each_invoice_has_the_rates_that_were_charged(api, details, orders):
    await (seller(api, details) if details else seller(api))

    await api.convert(await api.save(*(given | {"number": name} for name, (given, _) in orders.items())))

    made = {each.sourceNumber: rows(each) for each in await standing(api)}
    assert made == {name: expected for name, (_, expected) in orders.items()}


@pytest.mark.parametrize(("details", "orders"), [({}, GERMAN_ORDERS), (AMERICAN, AMERICAN_ORDERS)])
async def test_parts_and_their_credits_keep_the_stated_tax(api, details, orders):
    await (seller(api, details) if details else seller(api))
    saved = await api.save(*(given | {"number": name} for name, (given, _) in orders.items()))

    for each in saved:
        await bill(api, each, "0.4")
    await api.convert(saved)
    await api.convert(await standing(api), conversion="sales.invoice-to-credit-note")

    invoices, credits = await standing(api), await standing(api, "CreditNote")
    assert len(invoices) == 2 * len(orders)
    assert sorted(map(rows, invoices)) == sorted(map(rows, credits))
    for name, (given, _) in orders.items():
        billed = [row for each in invoices if each.sourceNumber == name for row in each.taxByRate]
        stated = sum(float(each["amount"]) for each in given["taxes"])
        assert sum(float(row.taxAmount) for row in billed) == pytest.approx(stated), name
        for row in (row for row in billed if not row.isEffective and name != "rounding by unit"):
            exact = float(row.percent) * float(row.netAmount) / 100
            assert float(row.taxAmount) == pytest.approx(exact, abs=0.011), name


async def test_a_credit_of_one_line_returns_its_own_tax(api):
    await seller(api)
    invoice = await outcome(api, gross(*POT_AND_TEA, taxes=BOTH_RATES))

    await credit(api, invoice, 0, 1)

    assert [rows(each) for each in await standing(api, "CreditNote")] == [["7% of 100.00 = 7.00"]]


async def test_several_readings_wait_for_an_item_rate(site, api):
    await seller(api)
    batch = await api.convert(await api.save(CUP_AND_TEA))
    assert "CUP and TEA" in await failure(api, batch)

    await item_rates(api, TEA=7)
    await api.do("retryFailedLines", batchId=batch.id)
    await site.work()

    (invoice,) = await standing(api)
    assert [each.taxPercent for each in invoice.lines.nodes] == [19, 7]
    assert rows(invoice) == ["7% of 20.00 = 1.40", "19% of 20.00 = 3.80"]
    assert invoice.number.endswith("1")


async def test_what_was_charged_wins_over_an_item_rate(api):
    await seller(api)
    await item_rates(api, TEA=7)

    invoice = await outcome(api, sale(goods(20, "TEA"), taxes=[tax("3.80")]))

    assert rows(invoice) == ["19% of 20.00 = 3.80"]


async def test_a_tax_that_no_rates_explain_is_not_billed(api):
    await seller(api)
    many = [goods(10 + n, f"ITEM-{n}") for n in range(60)]

    assert "POT" in await outcome(api, sale(goods(100), taxes=[tax("13")]))
    assert "50 more" in await outcome(api, sale(*many, number="SO-2", taxes=[tax("300")]))
    own_rate = sale(goods(100, taxPercent="7"), number="SO-3", taxes=[tax("19")])
    assert "come to its stated tax of 19.00 EUR" in await outcome(api, own_rate)


async def test_a_standing_part_fixes_its_rates(api):
    await seller(api)
    await item_rates(api, TEA=7)
    stated, plain = await api.save(CUP_AND_TEA, sale(goods(20, "TEA"), number="SO-2"))
    await bill(api, stated, "0.5", "0.5")
    await bill(api, plain, "0.5")

    await item_rates(api, TEA=19, CUP=7)
    await api.convert([stated, plain])

    rates = [[line.taxPercent for line in each.lines.nodes] for each in await standing(api)]
    assert rates == [[19, 7], [7]] * 2


async def test_a_saved_document_shows_no_rate_on_the_wrong_base(api):
    invoice = gross(*POT_AND_TEA, taxes=BOTH_RATES, kind="Invoice")
    await api.save(gross(*POT_AND_TEA, taxes=BOTH_RATES), invoice)
    await api.save(sale(goods(100), number="SO-2", taxes=[tax("13", "19")]))

    split = ["7% of 100.00 = 7.00", "19% of 100.00 = 19.00"]
    assert list(map(rows, await standing(api, "SalesOrder"))) == [split, ["VAT of 100.00 = 13.00"]]
    assert list(map(rows, await standing(api))) == [split]


async def test_a_discount_may_have_been_on_one_rate(api):
    await seller(api)
    await item_rates(api, TEA=7)

    given = sale(goods(50), goods(30, "TEA"), adjustments=[allowance("10")], taxes=[tax("9.70")])

    assert rows(await outcome(api, given)) == ["7% of 30.00 = 2.10", "19% of 40.00 = 7.60"]


async def test_a_free_item_keeps_its_rate_and_its_discount(site, api):
    await seller(api)
    await item_rates(api, CUP=19, TEA=7)
    lines = goods("23.80", "CUP"), goods("107.00", "TEA")

    invoice = await outcome(api, gross(*lines, adjustments=[allowance("23.80")], taxes=[tax("7.00", "7")]))
    await credit(api, invoice, 0, 1)

    assert [each.taxPercent for each in invoice.lines.nodes] == [19, 7]
    assert [rows(each) for each in await standing(api, "CreditNote")] == [["7% of 100.00 = 7.00"]]


async def test_a_marketplaces_promotion_is_never_turnover_at_zero(api):
    await seller(api)
    given = gross(goods("23.80"), adjustments=[allowance("3.99")], taxes=[tax("3.80")], marketplace="Amazon")

    assert "stated tax of 3.80" in await outcome(api, given)
