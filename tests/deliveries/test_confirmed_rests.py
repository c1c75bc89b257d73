"""What `dropRest` does with the quantity that a confirmation leaves."""

import pytest

from tests.deliveries.confirming import confirm, converted, retry, send, shipped, targets
from tests.deliveries.noting import billed, delivered, pending
from tests.documents.steps import BILLING, DELIVERING, void
from tests.invoicing.steps import charge, previewed, totals
from tests.support.builders import INVOICING, line, order

WITH_FREIGHT = order("SO-1", adjustments=[charge("5.00")])
LOST, REFUSED, REDELIVER = {}, {"undoStock": True}, {"undoStock": True, "backToSource": True}


async def stock_and_pending(api):
    (saved,) = await api.documents("SalesOrder")
    return await api.on_hand("TEA"), *await pending(api, saved, DELIVERING)


@pytest.mark.parametrize(("how", "left"), [(LOST, (90, 0)), (REFUSED, (93, 0)), (REDELIVER, (93, 3))])
async def test_signing_for_seven_of_ten_is_foreseen_and_a_repeat_drops_no_more(api, how, left):
    (note,) = await delivered(api, WITH_FREIGHT)
    signed = shipped("POD-1", note.number, TEA=7, dropRest=how)
    (foreseen,) = (await previewed(api, conversion=BILLING, confirmations=[signed])).total

    await confirm(api, signed, conversion=BILLING)
    assert len((await send(api, signed, conversion=BILLING)).ignoredConfirmations) == 1

    assert (foreseen.amount, await totals(api), await stock_and_pending(api)) == (19, [19], left)
    await api.convert(conversion=DELIVERING, allMatching={})
    assert [each.totalAmount for each in await billed(api)] == ([19, 6] if how is REDELIVER else [19])


async def test_a_void_restores_the_rest_and_frees_the_reference(api):
    (note,) = await delivered(api, WITH_FREIGHT)
    await confirm(api, shipped("POD-1", note.number, TEA=7, dropRest=REDELIVER), conversion=BILLING)

    assert (await void(api, *await targets(api))).errors == []
    assert (await stock_and_pending(api), await pending(api, note, BILLING)) == ((90, 0), [10])

    await confirm(api, shipped("POD-1", note.number, TEA=8, dropRest=REFUSED), conversion=BILLING)
    assert (await totals(api), await stock_and_pending(api)) == ([21], (92, 0))


async def test_signing_for_nothing_sends_all_back_once_with_its_freight(api):
    (note,) = await delivered(api, WITH_FREIGHT)
    nothing = shipped("POD-1", note.number, TEA=0, dropRest=REDELIVER)

    for _ in range(2):
        assert (await send(api, nothing, conversion=BILLING)).batches == []

    assert await stock_and_pending(api) == (100, 10)
    await api.convert(conversion=DELIVERING, allMatching={})
    assert [each.totalAmount for each in await billed(api)] == [25]


async def test_one_that_fails_drops_nothing_and_its_retry_spares_what_was_added_since(api):
    (saved,) = await api.save(order("SO-1"))
    (batch,) = await confirm(api, shipped("S-1", TEA=7, dropRest=LOST))
    assert await pending(api, saved, INVOICING) == [10]

    await api.stocked(order("SO-1", line(12), line(4, "JAM")))
    await retry(api, batch)

    assert (await converted(api), await pending(api, saved, INVOICING)) == ([("S-1", [7])], [2, 4])


async def test_it_spares_what_the_others_of_its_call_confirm(api):
    (saved,) = await api.stocked(order("SO-1"))

    await confirm(api, shipped("S-1", TEA=2), shipped("S-2", TEA=3, dropRest=LOST), shipped("S-3", TEA=1))

    assert [quantities for _, quantities in await converted(api)] == [[2], [3], [1]]
    assert await pending(api, saved, INVOICING) == [0]
