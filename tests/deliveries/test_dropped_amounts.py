"""A dropped quantity's share of what its document has as a whole lapses, or goes back with it."""

from decimal import Decimal

import pytest

from tests.deliveries.dropping import (
    LOST,
    REDELIVER,
    REFUSED,
    drop,
    figures,
    restore,
    sign,
    try_restore,
    with_freight,
)
from tests.deliveries.noting import billed, delivered
from tests.documents.steps import BILLING, DELIVERING
from tests.invoicing.steps import allowance, bill, charge, decimals, made, set_company, totals
from tests.refunds.returning import credited, returned
from tests.support.builders import CONSOLIDATE, codes, line, order

TAXED = line(taxPercent="20")


async def finished(api, **options):
    """All invoices, once everything that is pending is delivered and billed."""
    await api.convert(conversion=DELIVERING, allMatching={})
    return await billed(api, **options)


async def finished_totals(api, **options):
    return [each.totalAmount for each in await finished(api, **options)]


@pytest.mark.parametrize("by_hand", [True, False])
@pytest.mark.parametrize(
    ("saved", "first", "later"),
    [
        (with_freight(allowance("4")), "16.20", "4.80"),
        (with_freight(allowance("4", billing="FIRST")), "16.20", "4.80"),
        (with_freight(allowance(percent="10")), "17.60", "5.40"),
        (order("SO-1", TAXED, adjustments=[charge("10", billing="PRO_RATA")]), "25.20", "10.80"),
        (order("SO-1", TAXED, line(1, "COUPON", -4, taxPercent="20")), "13.44", "5.76"),
        (order("SO-1", line(), taxes=[{"name": "State", "amount": "1.01"}]), "14.71", "6.30"),
        (order("SO-1", TAXED, statedTotal="24.01"), "16.81", "7.20"),
        (order("SO-1", TAXED, pricesIncludeTax=True, adjustments=[charge("5")]), "19", "6"),
    ],
)
async def test_what_goes_back_is_billed_later(api, saved, first, later, by_hand):
    (note,) = await delivered(api, saved)

    await (drop(api, note, 3, REDELIVER) if by_hand else sign(api, note, 7, REDELIVER))

    invoices, (whole,) = await finished(api), await made(api, "SalesOrder")
    payable = [each.totalAmount + each.roundingAmount for each in invoices]
    assert payable == pytest.approx(decimals(first, later), abs=Decimal("0.01") * ("statedTotal" in saved))
    assert sum(payable) == whole.totalAmount + whole.roundingAmount
    assert sum(each.taxAmount for each in invoices) == whole.taxAmount


@pytest.mark.parametrize("billing", ["FIRST", "PRO_RATA"])
async def test_the_share_of_an_allowance_lapses_however_the_rest_is_billed(api, billing):
    (saved,) = await api.stocked(with_freight(allowance("4", billing=billing)))
    await drop(api, saved, 3)

    for quantity in (4, 3):
        await bill(api, saved, quantity)

    assert sum(await totals(api)) == Decimal("16.20")
    await restore(api, saved)
    await bill(api, saved, 3)
    assert sum(await totals(api)) == 21


async def test_the_share_of_an_agreed_tax_lapses(api):
    (note,) = await delivered(
        api, order("SO-1", line(), taxes=[{"name": "State", "amount": "2"}], statedTotal="22")
    )

    await drop(api, note, 3)

    assert [(each.taxAmount, each.totalAmount) for each in await billed(api)] == [
        tuple(decimals("1.40", "15.40"))
    ]


async def test_a_discount_line_is_dropped_and_restored_with_its_goods(api):
    (saved,) = await api.stocked(order("SO-1", line(), line(item="RICE"), line(1, "COUPON", -4)))

    await drop(api, saved, 5)
    assert await figures(api, saved, DELIVERING) == tuple(decimals("15.75", "5.25"))
    await restore(api, saved)

    assert await figures(api, saved, DELIVERING) == (21, 0)


@pytest.mark.parametrize("drops", [[(10, REFUSED)], [(3, REDELIVER), (7, LOST)], [(7, LOST), (3, REDELIVER)]])
async def test_the_freight_goes_back_if_nothing_is_billed(api, drops):
    (saved,) = await api.save(order("SO-1", line(12, taxPercent="0"), adjustments=[charge("5")]))
    await api.stock(TEA=100)
    await bill(api, saved, 10, conversion=DELIVERING)
    (note,) = await made(api, "DeliveryNote")

    for each in drops:
        await drop(api, note, *each)

    assert await finished_totals(api) == [9 if len(drops) == 1 else 15]
    assert codes(await try_restore(api, note)) == ["DOCUMENT_LOCKED"]  # or the freight would be billed twice


async def test_restoring_takes_the_freight_from_the_order_again(api):
    (saved,) = await api.save(order("SO-1", line(12, taxPercent="0"), adjustments=[charge("5")]))
    await api.stock(TEA=100)
    await bill(api, saved, 10, conversion=DELIVERING)
    (note,) = await made(api, "DeliveryNote")
    await drop(api, note)

    await restore(api, note)

    assert await finished_totals(api) == [25, 4]


async def test_each_order_of_a_merged_note_gets_its_own_back(api):
    both = [with_freight(allowance("4"), number=number, account="A") for number in ("SO-1", "SO-2")]
    (note,) = await delivered(api, *both, options=CONSOLIDATE)

    await drop(api, note, 10, REDELIVER)
    await drop(api, note, 5, REDELIVER, position=1)

    assert await finished_totals(api) == [13, 21, 8]


@pytest.mark.parametrize("by_hand", [True, False])
@pytest.mark.parametrize(
    ("payment", "due"),
    [({"paidAmount": "10"}, [9, 6]), ({"paidAmount": "22"}, [0, 3]), ({"prepaid": True}, [0, 0])],
)
async def test_a_payment_covers_what_is_billed_and_the_surplus_goes_back(api, payment, due, by_hand):
    (note,) = await delivered(api, with_freight(**payment))

    await (drop(api, note, 3, REDELIVER) if by_hand else sign(api, note, 7, REDELIVER))

    assert [each.dueAmount for each in await finished(api)] == due


async def test_rates_that_are_settled_only_after_delivery(api):
    (note,) = await delivered(api, order("SO-1", adjustments=[allowance("4"), charge("5")]))
    await set_company(api, defaultTaxPercent="20")

    await drop(api, note, 3, REDELIVER)

    assert await finished_totals(api) == decimals("19.44", "5.76")


async def test_thirds_add_up(api):
    (note,) = await delivered(api, order("SO-1", line(3, price="0.335"), adjustments=[allowance("0.10")]))

    await drop(api, note, 1, REDELIVER)
    await bill(api, note, 1, conversion=BILLING)
    await drop(api, note, 1, REDELIVER)

    assert sum(await finished_totals(api)) == Decimal("0.91")


async def difference(api, saved):
    return Decimal((await api.call("document", "billedDifference", id=saved.id)).billedDifference)


@pytest.mark.parametrize("stated", [{}, {"pricesIncludeTax": True}])
async def test_a_billed_difference_is_only_of_what_is_billed(api, stated):
    def version(price=2, off="1", **fields):
        shared = [allowance(off), charge("1", billing="PRO_RATA")]
        return order("SO-1", line(3, price=price, taxPercent="0", **fields), adjustments=shared, **stated)

    (saved,) = await api.stocked(version())
    for _ in range(2):
        await bill(api, saved, 1)
    await drop(api, saved)

    found = []
    for edit in (version(description="Green"), version(price=3), version(off="4")):
        (edited,) = await api.save(edit)
        found.append((await difference(api, saved), len(edited.lines.nodes)))

    assert found == [(0, 1), (2, 1), (-2, 1)]


async def test_what_has_gone_back_is_billed_at_the_new_price_with_no_difference(api):
    (note,) = await delivered(api, order("SO-1", line(taxPercent="0")))
    (saved,) = await api.save(order("SO-1", line(price=3, taxPercent="0")))

    await drop(api, note, None, REDELIVER)

    assert (await finished_totals(api), await difference(api, saved)) == ([30], 0)


async def test_a_return_is_credited_without_what_is_dropped_of_it(api):
    await api.convert(await api.stocked(order("SO-1")))
    given = returned(line(5), of="INV-000001", currency="GBP")
    (saved,) = await api.save(given)
    await drop(api, saved, 2)

    await credited(api, given)

    assert await totals(api, "CreditNote") == [6]
