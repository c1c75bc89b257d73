"""A confirmed quantity is never cut."""

from decimal import Decimal

import pytest

from domain.batches.control import retry as retrying
from domain.conversions.actions import registry
from domain.conversions.actions.api import Action, Result
from tests.deliveries.confirming import confirm, converted, reasons, retry, send, shipped, targets
from tests.documents.steps import void
from tests.support.builders import line, order, orders, pick

TWO_LINES = line(), line(5, "JAM")


async def test_more_than_is_available_is_rejected_with_both_figures(api):
    (saved,) = await api.stocked(order("SO-1", line(6), line(4)))
    await api.submit(lines=[pick(saved.lines.nodes[0], 2)])

    receipt = await send(
        api, shipped("S-1", TEA=9), shipped("S-2", lines={2: 3}), shipped("S-3", lines={2: 2})
    )

    assert [each.message for each in receipt.rejectedRecords] == [
        "SO-1 item TEA: 9 is confirmed, and 8 is available. Another 2 is held by a batch.",
        "SO-1 line 2 (TEA): 2 is confirmed, and 1 is available.",
    ]


@pytest.mark.parametrize("definition", [{"chunkSize": 50}, {"chunkSize": 1}, {"bulkExecution": False}])
async def test_with_too_little_stock_it_fails_whole_takes_nothing_and_can_be_retried(api, definition):
    await api.define(**definition)
    await api.convert(await api.stocked(order("SO-0", line(1, "NUT"))))  # so that a forecast is possible
    await api.save(order("SO-1", *TWO_LINES), order("SO-2", *TWO_LINES))
    await api.stock(TEA=10, JAM=4)

    (batch,) = await confirm(api, shipped("S-1"), shipped("S-2", "SO-2", TEA=10, JAM=4))

    assert await reasons(api, batch) == ["NO_STOCK", "NO_STOCK", None, None]
    assert "JAM has only 4 in stock at NORTH, and 5 is needed" in batch.problems[0].example
    await api.stock(TEA=10, JAM=5)
    assert (await retry(api, batch)).status == "COMPLETED"
    assert (await converted(api))[1:] == [("S-2", [10, 4]), ("S-1", [10, 5])]


async def test_stock_goes_to_the_next_when_the_first_fails_for_another_reason(api):
    await api.save(order("SO-1", taxCategory="REVERSE_CHARGE"), order("SO-2"))
    await api.stock(TEA=10)

    (batch,) = await confirm(api, shipped("S-1"), shipped("S-2", "SO-2"))

    assert await reasons(api, batch) == ["INCOMPLETE", None]


async def test_an_order_that_is_lowered_meanwhile_fails_it_until_it_fits_again(api, site):
    await api.stocked(order("SO-1", *TWO_LINES))
    (batch,) = (await send(api, shipped("S-1", TEA=7, JAM=5))).batches
    await api.save(order("SO-1", line(6), TWO_LINES[1]))

    await site.work()
    for seen in (await api.batch(batch), await retry(api, batch)):
        (problem,) = seen.problems
        assert (problem.reason, problem.lines) == ("EXCEEDS_AVAILABLE", 2)
        assert problem.example == "SO-1 line 1 (TEA): 7 is confirmed, and 6 is available."

    await api.save(order("SO-1", *TWO_LINES))
    await retry(api, batch)
    assert await converted(api) == [("S-1", [7, 5])]


async def test_a_retry_takes_no_less_when_another_batch_has_taken_some(api):
    (saved,) = await api.save(order("SO-1"))
    (batch,) = await confirm(api, shipped("S-1", TEA=7))
    await api.stock(TEA=100)
    await api.convert(lines=[pick(saved.lines.nodes[0], 5)])

    await retry(api, batch)
    assert await reasons(api, batch) == ["EXCEEDS_AVAILABLE"]

    await void(api, *await targets(api))
    await retry(api, batch)
    assert await converted(api) == [("S-1", [7])]


async def test_a_retry_in_slices_brings_it_back_whole(api, monkeypatch):
    monkeypatch.setattr(retrying, "LINES_IN_SLICE", 3)
    await api.save(*orders(3, lines=2))
    (batch,) = await confirm(api, *(shipped("S", f"SO-{n}") for n in (1, 2, 3)))
    await api.stock(TEA=100)

    await retry(api, batch)

    assert await converted(api) == [("S", [10, 10])] * 3


@pytest.mark.parametrize("lost_from", ["order", "batch"])
async def test_it_fails_whole_if_one_of_its_lines_is_lost(api, site, lost_from):
    await api.stocked(order("SO-1", *TWO_LINES))
    (batch,) = (await send(api, shipped("S-1"))).batches
    if lost_from == "order":
        await api.save(order("SO-1"))
    else:
        await api.do("deleteBatchLine", lineId=(await api.lines(batch))[1].id)

    await site.work()
    assert set(await reasons(api, batch)) == {"NOT_FOUND"}
    await retry(api, batch)
    assert await converted(api) == []

    await confirm(api, shipped("S-1", TEA=10))
    assert await converted(api) == [("S-1", [10])]


async def test_its_source_may_be_deleted_while_it_waits(api, site):
    (saved,) = await api.stocked(order("SO-1"))
    (batch,) = (await send(api, shipped("S-1"))).batches
    await api.do("deleteDocument", documentId=saved.id)

    await site.work()
    await retry(api, batch)

    assert await reasons(api, batch) == ["RETRY_SKIPPED"]


class FiveAtMostInOne(Action):
    bulk = True

    def convert(self, work):
        result = Result()
        result.make(
            [(each, min(each.quantity, Decimal(5))) for record in work.records for each in record.lines]
        )
        return result


async def test_a_plug_in_neither_cuts_nor_merges_it(api, monkeypatch):
    monkeypatch.setitem(registry.installed(), "five", FiveAtMostInOne())
    await api.define(actionName="five", checksStock=False)
    await api.save(*orders(3, account="A"))

    (batch,) = await confirm(
        api, shipped("S-1", TEA=6), shipped("S-2", "SO-2", TEA=5), shipped("S-3", "SO-3", TEA=4)
    )

    assert await reasons(api, batch) == ["ACTION_REFUSED", None, None]
    assert await converted(api) == [("S-2", [5]), ("S-3", [4])]
