"""A FIRST charge follows its order, however that is spread over delivery notes."""

import pytest

from tests.deliveries.noting import billed, delivered
from tests.documents.steps import DELIVERING
from tests.invoicing.steps import allowance, bill, charge, credit, made, totals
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
