"""Discounts and postage that are written as lines."""

from functools import partial

import pytest

from tests.batches.steps import after, outcomes
from tests.documents.steps import void
from tests.invoicing.steps import CREDITING_RETURNS, bill, credit, made, previewed, totals
from tests.support.builders import codes, line, order, pick

DISCOUNTED = order("SO-1", line(3, price=300), line(1, "OFF", -300))


async def test_a_negative_line_needs_no_stock(api):
    await api.stock(TEA=1)

    await api.convert(await api.save(order("SO-1", line(1, price=100), line(1, "OFF", -10))))

    assert await totals(api) == [90]


async def test_it_follows_the_goods_as_stock_arrives(api):
    saved = await api.save(DISCOUNTED)

    for _ in range(3):
        await api.stock(TEA=1)
        await api.convert(saved)

    assert await totals(api) == [200, 200, 200]


async def test_it_follows_the_goods_when_only_they_are_picked(api):
    (saved,) = await api.stocked(DISCOUNTED)
    assert (await previewed(api, lines=[pick(saved.lines.nodes[0], 1)])).value[0].amount == 200

    for _ in range(3):
        await bill(api, saved, 1)

    assert await totals(api) == [200, 200, 200]
    assert [each.pending for each in await api.quantities(saved)] == [0, 0]


async def test_it_follows_the_goods_of_a_retry(api, site):
    await api.stock(TEA=1)
    batch = await api.convert(
        await api.save(order("SO-1", line(1, price=100), line(1, "RICE", 300), line(1, "OFF", -40)))
    )
    await api.stock(RICE=1)

    await after(api, "retryFailedLines", batch)
    await site.work()

    assert await totals(api) == [90, 270]


async def test_it_follows_the_goods_that_are_credited(api):
    await api.convert(await api.stocked(DISCOUNTED))

    await credit(api, (await made(api))[0], 3)

    assert await totals(api, "CreditNote") == [600]


async def test_the_other_lines_wait_when_no_goods_are_in_stock(api):
    given = order("SO-1", line(3, price=300), line(1, "OFF", -300), line(1, "POST", 5, stocked=False))

    batch = await api.convert(await api.save(given))

    assert await outcomes(api, batch) == [("FAILED", "NO_STOCK"), *[("FAILED", "WAITS_FOR_GOODS")] * 2]
    assert await made(api) == []


async def test_no_invoice_is_below_zero_and_its_stock_goes_to_the_next(api):
    await api.stock(TEA=1)
    saved = await api.save(order("SO-1", line(1, price=45), line(1, "OFF", -50)), order("SO-2", line(1)))
    preview = await previewed(api, saved)

    batch = await api.convert(saved)

    assert await outcomes(api, batch) == [*[("FAILED", "NEGATIVE_TOTAL")] * 2, ("SUCCEEDED", None)]
    assert (codes(preview.rejectedRecords), [preview.total[0].amount]) == (
        ["NEGATIVE_TOTAL"],
        await totals(api),
    )
    assert (await made(api))[0].number == "INV-000001"


@pytest.fixture
async def discount_left(api):
    """An order whose goods are invoiced with a tenth of their discount."""
    (saved,) = await api.stocked(DISCOUNTED)
    await bill(api, saved, 3, "0.1")
    return saved


async def test_a_discount_that_is_left_over_says_what_to_do(api, discount_left):
    (problem,) = (await api.convert([discount_left])).problems

    assert (problem.reason, await totals(api)) == ("NEGATIVE_TOTAL", [870])
    assert problem.example.startswith("The rest of SO-1 would come to -270.00 GBP")
    assert "credit it with rebill" in problem.example


@pytest.mark.parametrize("undo", [void, partial(credit, rebill=True)])
async def test_a_leftover_is_billed_once_its_invoice_is_undone(api, discount_left, undo):
    await undo(api, *await made(api))

    await api.convert([discount_left])

    assert sum(await totals(api)) - sum(await totals(api, "CreditNote")) == 600


async def test_a_leftover_can_be_credited_as_a_return_and_its_order_closed(api, discount_left):
    refund = order("SR-1", line(1, "OFF", 270, stocked=False), kind="SalesReturn")
    owed, _ = await api.save(refund, DISCOUNTED | {"status": "CLOSED"})

    await api.convert([owed], conversion=CREDITING_RETURNS)

    assert await totals(api, "CreditNote") == [270]
    assert (await previewed(api, allMatching={})).rejectedRecords == []


async def test_the_sign_is_judged_after_tax(api):
    await api.convert(
        await api.stocked(order("SO-1", line(1, price=600, taxPercent="15"), line(1, "OFF", -670)))
    )

    assert await totals(api) == [20]
