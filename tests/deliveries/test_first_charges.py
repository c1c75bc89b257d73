"""A FIRST charge follows its order, however that is spread over delivery notes."""

import pytest

from tests.deliveries.confirming import confirm, shipped
from tests.deliveries.dropping import LOST, REDELIVER, REFUSED, drop, figures, restore, sign, try_void
from tests.deliveries.noting import billed, delivered
from tests.documents.steps import BILLING, DELIVERING
from tests.invoicing.steps import allowance, bill, charge, credit, made, previewed, totals
from tests.support.builders import CONSOLIDATE, line, order


def ordered(number="SO-1", freight="5", **fields):
    shared = [charge(freight), allowance("10")]
    return order(number, line(price=10, taxPercent="0"), adjustments=shared, account="A", **fields)


async def shipped_in_parts(api, *quantities):
    (saved,) = await api.stocked(ordered())
    for quantity in quantities:
        await bill(api, saved, quantity, conversion=DELIVERING)
    return saved, await made(api, "DeliveryNote")


@pytest.mark.parametrize(("credits", "amounts"), [([(1,), (0, 9)], [9, 86]), ([(0, 9), (1,)], [81, 14])])
async def test_it_is_credited_with_the_last_lines_of_its_order(api, credits, amounts):
    await shipped_in_parts(api, 1, 9)
    await delivered(api, ordered("SO-2"))
    (invoice,) = await billed(api, **CONSOLIDATE)

    for quantities in credits:
        await credit(api, invoice, *quantities)

    assert await totals(api, "CreditNote") == amounts


async def test_a_saved_note_with_the_orders_number_is_not_of_that_order(api):
    await shipped_in_parts(api, 1, 9)
    await api.save(ordered(freight="7", kind="DeliveryNote"))
    (invoice,) = await billed(api, **CONSOLIDATE)
    lines = invoice.lines.nodes

    for size in (1, 10, 9):
        await credit(api, invoice, *(size if x.quantity == size else 0 for x in lines))

    assert await totals(api, "CreditNote") == [9, 97, 86]


async def test_it_is_billed_again_with_the_note_that_carried_it(api):
    await shipped_in_parts(api, 1, 9)
    (invoice,) = await billed(api, **CONSOLIDATE)

    for quantities in ((1,), (0, 9)):
        await credit(api, invoice, *quantities, rebill=True)
    await billed(api)

    assert (await totals(api, "CreditNote"), await totals(api)) == ([14, 81], [95, 14, 81])


@pytest.mark.parametrize(("rest", "invoices"), [(LOST, [95]), (REFUSED, [95]), (REDELIVER, [95, 97])])
async def test_it_goes_back_where_nothing_of_its_order_is_signed_for(api, rest, invoices):
    (note,) = await delivered(api, ordered(), ordered("SO-2", "7"), options=CONSOLIDATE)
    given = shipped("POD-1", note.number, lines={1: 10, 2: 0}, dropRest=rest)
    preview = await previewed(api, conversion=BILLING, confirmations=[given])

    await confirm(api, given, conversion=BILLING)

    assert [preview.total[0].amount] == await totals(api) == [95]
    await api.convert(conversion=DELIVERING, allMatching={})
    assert [each.totalAmount for each in await billed(api)] == invoices


async def test_voiding_that_invoice_brings_it_back_to_the_note(api):
    (note,) = await delivered(api, ordered(), ordered("SO-2", "7"), options=CONSOLIDATE)
    await confirm(api, shipped("POD-1", note.number, lines={1: 10}, dropRest=REFUSED), conversion=BILLING)

    assert await try_void(api, *await made(api)) == []

    await api.convert([note], conversion=BILLING)
    assert await totals(api) == [192]


async def finished(api):
    await api.convert(conversion=DELIVERING, allMatching={})
    return [each.totalAmount for each in await billed(api)]


async def difference(api, saved):
    return float((await api.call("document", "billedDifference", id=saved.id)).billedDifference or 0)


@pytest.mark.parametrize(("rest", "is_billed_first"), [(LOST, False), (REFUSED, True)])
async def test_it_is_a_further_charge_where_the_other_goods_have_left(api, rest, is_billed_first):
    saved, (first, second) = await shipped_in_parts(api, 4, 6)
    if is_billed_first:
        await api.convert([second], conversion=BILLING)

    await sign(api, first, 0, rest)

    assert (await figures(api, saved, DELIVERING), await difference(api, saved)) == ((1, 0), 0)
    assert await finished(api) == [54, 5]


async def test_the_further_charge_goes_when_its_note_is_restored(api):
    _, (first, _) = await shipped_in_parts(api, 4, 6)
    await drop(api, first)

    await restore(api, first)

    assert await finished(api) == [41, 54]


async def test_there_is_no_further_charge_while_all_goods_are_dropped(api):
    saved, (first, second) = await shipped_in_parts(api, 4, 6)

    for note in (first, second):
        await sign(api, note, 0, REFUSED)

    assert (await finished(api), await difference(api, saved)) == ([], 0)
    await restore(api, second)
    await api.convert([second], conversion=BILLING)
    assert await finished(api) == [54, 5]


async def test_it_is_a_further_charge_once_the_back_order_is_dropped(api):
    saved, (first, _) = await shipped_in_parts(api, 4, 3)
    await drop(api, first)

    await drop(api, saved, conversion=DELIVERING)

    assert (await finished(api), await difference(api, saved)) == ([27, 5], 0)
