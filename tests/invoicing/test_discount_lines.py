"""Discounts and postage that are written as lines."""

from tests.batches.steps import after, outcomes
from tests.invoicing.steps import bill, credit, made, previewed, totals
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


async def test_the_sign_is_judged_after_tax(api):
    await api.convert(
        await api.stocked(order("SO-1", line(1, price=600, taxPercent="15"), line(1, "OFF", -670)))
    )

    assert await totals(api) == [20]
