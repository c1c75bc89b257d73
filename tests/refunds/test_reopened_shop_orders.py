"""Reopening a shop's order takes back the return that its cancellation caused."""

import pytest

from tests.imports.shops import billed, imported, set_up
from tests.refunds.shop_books import credit_notes, every, kept
from tests.refunds.test_shop_refunds import CANCELLED, shopify, states

WITHDRAWN = "The return #6-R{}, which the cancellation of #6 caused, is cancelled."


@pytest.fixture(autouse=True)
async def invoiced(api):
    await set_up(api)
    await billed(api, shopify())


async def reopen(api):
    (order,) = await every(api, "SalesOrder")
    answer = await api.call("reopenDocuments", "notes { message }", documentIds=[order.id])
    return [each.message for each in answer.notes]


@pytest.mark.parametrize(("refunded", "serial", "left"), [("0.00", 1, "120.00"), ("30.00", 2, "90.00")])
async def test_only_what_the_shop_has_refunded_is_credited(api, refunded, serial, left):
    await imported(api, shopify(refunded, CANCELLED))

    assert await reopen(api) == [WITHDRAWN.format(serial)]

    assert await kept(api) == {"#6": left}
    await imported(api, shopify(refunded, CANCELLED))
    assert (await kept(api), await reopen(api)) == ({"#6": left}, [])


async def test_a_credit_note_is_named_and_voiding_it_is_enough(api):
    await imported(api, shopify(cells=CANCELLED))
    assert await credit_notes(api) == ["120.00"]
    (note,) = await every(api, "CreditNote")

    assert await reopen(api) == [
        WITHDRAWN.format(1),
        f"#6 is still credited by {note.number}. Void that if the buyer is to pay.",
    ]

    await api.do("voidDocuments", documentIds=[note.id])
    assert (await kept(api), await states(api)) == ({"#6": "120.00"}, {"#6-R1": "CANCELLED"})


@pytest.mark.parametrize("is_cancelled_by_hand", [False, True])
async def test_a_later_refund_gets_its_return(api, is_cancelled_by_hand):
    await imported(api, shopify(cells=CANCELLED))
    if is_cancelled_by_hand:
        await api.do("cancelDocuments", documentIds=[x.id for x in await every(api, "SalesReturn")])
    await reopen(api)

    await imported(api, shopify("30.00"))

    assert await kept(api) == {"#6": "90.00"}
