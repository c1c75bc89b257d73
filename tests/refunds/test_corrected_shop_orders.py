"""A shop's order is corrected here, while the shop keeps its total and refunds money."""

import pytest

from tests.imports.shops import imported, set_up
from tests.invoicing.steps import credit, made
from tests.rates.selling import item_rates
from tests.refunds.entering import enter, opened, with_line
from tests.refunds.shop_books import by_rate, convert_all, every, kept, returns
from tests.refunds.test_shop_refunds import CANCELLED, saved, shopify, states

MUGS, TEA = ("MUG", 2, "23.80", 19), ("TEA", 3, "10.70", 7)


def export(refunded="0.00", cells=(), lines=(MUGS, TEA)):
    """By default of 85.60."""
    return shopify(refunded, cells, lines=lines, shipping="5.90")


@pytest.fixture(autouse=True)
async def company(api):
    await set_up(api)
    await item_rates(api, MUG="19", BOOK="19", TEA="7")


async def correct_first_line(api, *, rebills=True, **fields):
    if rebills:
        assert (await credit(api, (await made(api))[-1], rebill=True)).problems == []
    seen, plain = (await opened(api, *await api.documents("SalesOrder"))).values()
    assert (await enter(api, with_line(plain, 0, amount=None, **fields), expected=seen)).errors == []
    await convert_all(api)


async def overcharge_refunded(api, refunded="7.60", *, rebills=True):
    await imported(api, export())
    await convert_all(api)
    await correct_first_line(api, rebills=rebills, unitPrice="20.00")
    assert saved(await imported(api, export(refunded))) == [("#6-R1", refunded)]
    return (await returns(api))["#6-R1"]


@pytest.mark.parametrize(
    ("later", "left"),
    [(export("17.60"), "68.00"), (export("85.60"), "0.00"), (export("7.60", CANCELLED), "0.00")],
)
async def test_a_refund_that_may_be_the_correction_is_held_and_can_be_cancelled(api, later, left):
    held = await overcharge_refunded(api)
    assert "78.00 EUR here and to 85.60 in its shop" in held.holdReason
    assert (held.status, await kept(api)) == ("ON_HOLD", {"#6": "78.00"})

    await api.do("cancelDocuments", documentIds=[held.id])
    assert saved(await imported(api, export("7.60"))) == []
    await imported(api, later)
    assert await kept(api) == {"#6": left}
    assert saved(await imported(api, later)) == []


async def test_a_refund_for_something_else_is_released(api):
    held = await overcharge_refunded(api)
    await api.do("holdDocuments", documentIds=[held.id], onHold=False)
    assert await kept(api) == {"#6": "70.40"}
    await imported(api, export("85.60"))
    assert await kept(api) == {"#6": "0.00"}


async def test_a_refund_of_more_than_the_correction_is_lowered(api):
    held = await overcharge_refunded(api, "17.60")
    seen, _ = (await opened(api, held)).values()
    assert (
        await enter(api, with_line(seen, 0, amount="10.00", unitPrice="10.00"), expected=seen)
    ).errors == []
    await api.do("holdDocuments", documentIds=[held.id], onHold=False)
    assert await kept(api) == {"#6": "68.00"}
    assert saved(await imported(api, export("17.60"))) == []
    await imported(api, export("85.60"))
    assert await kept(api) == {"#6": "0.00"}


async def test_it_is_not_held_while_the_invoice_stands_for_the_shops_total(api):
    await overcharge_refunded(api, rebills=False)
    assert await states(api) == {"#6-R1": "CONFIRMED"}
    assert await kept(api) == {"#6": "78.00"}


async def test_a_refunded_item_is_allowed_for_at_its_corrected_rate(api):
    lines = [("BOOK", 2, "21.40", 19), ("MUG", 2, "25.00", 19), ("TEA", 3, "10.70", 7)]
    for refunded in ("0.00", "42.80"):
        await imported(api, export(refunded, lines=lines))
        await convert_all(api)
    await correct_first_line(api, taxPercent="7")
    assert by_rate((await every(api, "Invoice"))[-1])["7"] == ("30.00", "2.10")
    assert await kept(api) == {"#6": "88.00"}
