"""Amounts, adjustments and taxes, each with its worked value."""

from decimal import Decimal

import pytest

from tests.documents.steps import BILLING, DELIVERING, define_chain, elsewhere, refusal, save_codes, void
from tests.invoicing.steps import (
    allowance,
    bill,
    charge,
    credit,
    decimals,
    invoiced,
    made,
    previewed,
    set_company,
    totals,
)
from tests.support.builders import line, order


def for_amount(quantity, amount, **fields):
    return {"item": "TEA", "quantity": str(quantity), "amount": amount, **fields}


async def billed_singly(api, document, times=3):
    (saved,) = await api.stocked(document)
    for _ in range(times):
        await bill(api, saved, 1)
    return await totals(api)


async def test_a_lines_amount_is_shared_among_its_parts(api):
    assert await billed_singly(api, order("SO-1", for_amount(3, "100.00"))) == decimals(
        "33.33", "33.34", "33.33"
    )


@pytest.mark.parametrize(
    ("given", "price", "net"),
    [
        (for_amount(3, "100"), "33.333333", "100.00"),
        (for_amount(3, "90", discountPercent="10"), "33.333333", "90.00"),
        (for_amount(3, "10.005", unitPrice="5"), "5", "10.01"),
    ],
)
async def test_an_amount_wins_over_the_price_or_gives_it(api, given, price, net):
    (saved,) = (await api.save(order("SO-1", given)))[0].lines.nodes

    assert [saved.unitPrice, saved.netAmount] == decimals(price, net)


async def test_a_made_line_is_credited_for_what_it_was_billed(api):
    assert await billed_singly(api, order("SO-1", line(3, price="0.335"))) == decimals("0.34", "0.33", "0.34")

    for invoice in await made(api):
        await credit(api, invoice)

    assert await totals(api, "CreditNote") == decimals("0.34", "0.33", "0.34")


async def test_a_made_line_is_copied_for_what_it_was_billed(api):
    await define_chain(api)
    (saved,) = await api.stocked(order("SO-1", line(3, price="0.335")))
    for _ in range(3):
        await bill(api, saved, 1, conversion=DELIVERING)

    await api.convert(allMatching={}, conversion=BILLING)

    assert sum(await totals(api)) == Decimal("1.01")


@pytest.mark.parametrize(
    ("lines", "figures"),
    [
        ([line(1, price="9.99", taxPercent="20")], ("8.33", "1.66", "9.99")),
        ([line(1, price="379.00", taxPercent="21")] * 2, ("626.45", "131.55", "758.00")),
    ],
)
async def test_prices_that_include_tax_add_up_to_the_total(api, lines, figures):
    (invoice,) = await invoiced(api, order("SO-1", *lines, pricesIncludeTax=True))

    assert [invoice.netAmount, invoice.taxAmount, invoice.totalAmount] == decimals(*figures)
    assert sum(each.netAmount for each in invoice.lines.nodes) == invoice.netAmount


async def test_parts_of_a_gross_price_add_up_in_net_and_tax_too(api):
    given = order("SO-1", line(3, price="9.99", taxPercent="20"), pricesIncludeTax=True)

    assert await billed_singly(api, given) == decimals("9.99") * 3
    assert sum(each.netAmount for each in await made(api)) == (await made(api, "SalesOrder"))[0].netAmount


async def test_an_allowance_without_a_rate_is_shared_among_the_lines_rates(api):
    lines = [line(1, price=100, taxPercent=rate) for rate in ("20", "5")]
    saved = await api.stocked(order("SO-1", *lines, adjustments=[allowance("50")]))
    preview = await previewed(api, saved)

    await api.convert(saved)

    (invoice,) = await made(api)
    assert [each.taxAmount for each in invoice.taxByRate] == decimals("3.75", "15.00")
    assert invoice.totalAmount == preview.total[0].amount == Decimal("168.75")


@pytest.mark.parametrize(
    ("adjustment", "parts"),
    [
        (allowance("300"), [200, 200, 200]),
        (allowance(percent="10"), [270, 270, 270]),
        (allowance("300", billing="FIRST"), [0, 300, 300]),
    ],
)
async def test_an_allowance_is_billed_in_step_with_the_value(api, adjustment, parts):
    assert await billed_singly(api, order("SO-1", line(3, price=300), adjustments=[adjustment])) == parts


@pytest.mark.parametrize(("billing", "parts"), [(None, [40, 20]), ("PRO_RATA", [36, 24])])
async def test_a_charge_is_billed_with_the_first_part(api, billing, parts):
    goods = line(1, price=30), line(1, price=20)
    (saved,) = await api.stocked(order("SO-1", *goods, adjustments=[charge("10", billing=billing)]))

    await bill(api, saved, 1, 0)
    await bill(api, saved, 0, 1)

    assert await totals(api) == parts


async def test_a_documents_own_taxes_apply_to_its_net(api):
    taxes = [{"name": "GST", "percent": "5"}, {"name": "PST", "percent": "7"}]
    await set_company(api, taxId="R1", defaultTaxPercent="20")

    (invoice,) = await invoiced(api, order("SO-1", line(1, price="38.48"), taxes=taxes))

    assert [(each.name, each["taxAmount"]) for each in invoice.taxByRate] == [
        ("GST", "1.92"),
        ("PST", "2.69"),
    ]
    assert invoice.totalAmount == Decimal("43.09")


async def test_a_stated_tax_wins_and_its_parts_add_up(api):
    given = order("SO-1", for_amount(3, "55.00"), taxes=[{"name": "HST", "amount": "7.15"}])

    assert sum(await billed_singly(api, given)) == Decimal("62.15")
    (saved,) = await made(api, "SalesOrder")
    assert (saved["totalAmount"], saved.taxByRate[0].percent) == ("62.15", "13.00")


async def test_a_small_difference_from_the_stated_total_is_rounding_billed_last(api):
    given = order("SO-1", line(2, price="10.43"), statedTotal="20.85")

    await billed_singly(api, given, times=2)

    (saved,) = await made(api, "SalesOrder")
    assert [saved.totalAmount, saved.roundingAmount, saved.dueAmount] == decimals("20.86", "-0.01", "20.85")
    assert [each.dueAmount for each in await made(api)] == decimals("10.43", "10.42")


async def test_a_larger_difference_is_refused_with_both_figures(api):
    error = await refusal(
        api, "saveDocuments", documents=[order("SO-1", line(2, price="10.43"), statedTotal="20.84")]
    )

    assert (error.code, "20.84" in error.message, "20.86" in error.message) == ("TOTAL_MISMATCH", True, True)


async def test_due_at_month_end_and_prepaid(api):
    given = order("SO-1", paymentDays=30, dueAtMonthEnd=True, prepaid=True)

    (invoice,) = await invoiced(api, given, options={"documentDate": "2026-06-11"})

    assert (invoice.dueDate, invoice["dueAmount"], invoice.totalAmount) == ("2026-07-31", "0.00", 20)


async def test_what_was_converted_elsewhere_counts_as_an_earlier_part(api):
    goods = line(3, price=300, convertedElsewhere=elsewhere(1))

    assert await billed_singly(
        api, order("SO-1", goods, adjustments=[allowance("300"), charge("10")]), 2
    ) == [200, 200]


async def test_lines_without_value_share_by_quantity(api):
    given = order("SO-1", line(3, price=0), adjustments=[charge("9", billing="PRO_RATA")])

    assert await billed_singly(api, given) == [3, 3, 3]


async def test_a_void_brings_back_the_first_charge_and_the_rounding(api):
    await billed_singly(api, order("SO-1", line(3, price=10), adjustments=[charge("5")], statedTotal="35.01"))
    first, _, last = await made(api)
    await void(api, first, last)

    await api.convert(allMatching={})

    assert [each.dueAmount for each in await made(api)] == decimals("10.00", "25.01")


async def test_an_edit_prices_only_what_is_pending_and_leaves_the_basis_of_prices_locked(api):
    def version(price=300, **fields):
        return order("SO-1", line(3, price=price), **{"adjustments": [allowance("300")]} | fields)

    await billed_singly(api, version(), times=1)
    assert await save_codes(api, version(pricesIncludeTax=True)) == ["DOCUMENT_LOCKED"]

    assert await billed_singly(api, version(price=400), times=2) == [200, 300, 300]


@pytest.mark.parametrize(
    "given",
    [
        order("X", {"item": "TEA", "quantity": "1"}),
        order("X", line(taxPercent="20", taxCategory="EXEMPT")),
        order("X", line(taxPercent="0", taxCategory="STANDARD")),
        order("X", line(taxPercent="20"), taxes=[{"name": "GST", "percent": "5"}]),
        order("X", taxes=[{"name": "GST"}]),
        order("X", adjustments=[allowance("1", percent="1")]),
        order("X", adjustments=[allowance("-1")]),
        order("X", accountCountry="Germany"),
        order("X", accountEmail="a@b.example\nBcc: c@d.example"),
        order("X", exchangeRate="0"),
    ],
)
async def test_what_does_not_fit_together_is_refused(api, given):
    assert await save_codes(api, given) == ["INVALID_INPUT"]
