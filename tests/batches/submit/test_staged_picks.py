"""Picks that are too many to reserve at once wait for a worker."""

import pytest

from tests.batches.steps import after, counts, from_now, held, outcomes, schedule, very_large_from
from tests.support.builders import SCHEDULED_INVOICING, codes, line, order, orders, pick


async def test_picks_above_the_staging_limit_are_staged_by_a_worker_with_unavailable_lines_skipped(api, site):
    await api.define(syncStagingLimit=2)
    taken, whole, partly = await api.stocked(*orders(2), order("SO-3", line(), line()))
    await schedule(api, [taken])

    receipt = (await api.try_submit([taken, whole], lines=[pick(partly.lines.nodes[1], 4)])).receipt
    (batch,) = receipt.batches
    assert (receipt.stagingInBackground, batch.status, await held(api, whole)) == (True, "DRAFT", [0])

    await site.work()
    assert await outcomes(api, batch) == [("SKIPPED", "HELD_BY_ANOTHER_BATCH"), *[("SUCCEEDED", None)] * 2]
    batch = await api.batch(batch)
    assert (batch.processingMode, batch.processedQuantity) == ("LINE_LEVEL", 14)


async def test_very_many_picked_lines_are_staged_by_a_worker_but_never_with_run_at(api, monkeypatch):
    very_large_from(monkeypatch, 3)
    await api.define(SCHEDULED_INVOICING, syncStagingLimit=1)
    saved = await api.stocked(*orders(6))

    too_many = await api.try_submit(saved[:4], conversion=SCHEDULED_INVOICING, runAt=from_now(hours=1))

    assert codes(too_many.errors) == ["LIMIT_EXCEEDED"]
    assert counts(await schedule(api, saved[4:])) == {"pending": 2}
    assert (await api.try_submit(saved[:4])).receipt.stagingInBackground


@pytest.mark.parametrize("quantities", [(8, 3), (3, 8), (None, 3)])
async def test_the_smallest_pick_of_a_line_wins_in_background_staging(api, site, quantities):
    await api.define(syncStagingLimit=0)
    (saved,) = await api.stocked(order("SO-1"))

    for part, quantity in enumerate(quantities, 1):
        batch = await api.submit(
            lines=[pick(saved.lines.nodes[0], quantity)], key="k", part=part, totalParts=2
        )
    await site.work()

    assert (await api.batch(batch)).processedQuantity == 3


async def test_every_picked_record_gets_a_result_whatever_befalls_it_before_staging(api, site):
    await api.define(syncStagingLimit=0)
    moved, deleted, cut, sound = await api.stocked(*orders(4, lines=2))
    batch = await api.submit([moved, deleted, sound], lines=[pick(cut.lines.nodes[1])])
    await api.save(order("SO-1", branch="SOUTH"), order("SO-3"))
    await api.do("deleteDocument", documentId=deleted.id)

    await site.work()

    failed = {each.sourceDocumentNumber: each.reason for each in await api.lines(batch) if each.errorMessage}
    assert failed == dict.fromkeys(["SO-1", "SO-2", "SO-3"], "NOT_FOUND")
    assert (await api.batch(batch)).status == "COMPLETED_WITH_ERRORS"
    assert counts(await after(api, "retryFailedLines", batch)) == {"succeeded": 2, "failed": 3}


async def test_a_waiting_pick_does_not_pass_to_another_item(api, site):
    await api.define(syncStagingLimit=0)
    batch = await api.submit(lines=[pick((await api.stocked(order("SO-1")))[0].lines.nodes[0], 3)])
    await api.stocked(order("SO-1", line(item="GOLD", price=900)))

    await site.work()

    assert await outcomes(api, batch) == [("FAILED", "NOT_FOUND")]
