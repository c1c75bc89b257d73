"""Submitting and deleting by what was seen, and finding out what became of a lost answer."""

import pytest

from tests.documents.steps import refusal
from tests.support.builders import ONLY_SOUTH, codes, line, order, pick, selection_input


@pytest.mark.parametrize("staging_limit", [None, 0])
async def test_the_second_of_two_who_take_4_of_10_is_refused_until_they_expect_6(api, staging_limit):
    await api.define(syncStagingLimit=staging_limit)
    (source,) = await api.stocked(order("SO-1"))
    (tea,) = source.lines.nodes
    typed = {"lines": [pick(tea, 4)], "expectedAvailable": [pick(tea, 10)]}
    await api.convert(**typed)

    asked = "token movedLines { availableQuantity message }"
    shown = await api.call("previewConversion", asked, selection=selection_input(**typed))
    (moved,) = shown.movedLines
    assert (moved.availableQuantity, moved.message) == (
        6,
        "SO-1 line 1 (TEA) had 10 available, and now has 6.",
    )
    (error,) = (await api.try_submit(**typed, previewToken=shown.token)).errors
    assert (error.code, error.lineId, len(await api.documents())) == ("SELECTION_CHANGED", tea.id, 1)

    await api.convert(**typed | {"expectedAvailable": [pick(tea, 6)]}, previewToken=shown.token)
    assert (await api.quantities(source))[0].pending == 2


async def test_an_expected_quantity_needs_a_number_and_a_line_that_one_may_pick(site, api):
    (source,) = await api.save(order("SO-1"))
    (tea,) = source.lines.nodes

    for wrong in (
        {"records": [source], "expectedAvailable": [pick(tea, 10)]},
        {"lines": [pick(tea)], "expectedAvailable": [pick(tea)]},
    ):
        assert codes((await api.try_submit(**wrong)).errors) == ["INVALID_INPUT"]
    outsider = await site.user(api, scopes=ONLY_SOUTH)
    refused = await outsider.try_submit(lines=[pick(tea)], expectedAvailable=[pick(tea, 1)])
    assert codes(refused.errors) == ["NOT_FOUND"]


async def test_a_receipt_is_found_by_its_key_for_its_user_within_their_scope(site, api):
    async def receipt(client, **arguments):
        return await client.call("receipt", "linesQueued batches { id }", submissionKey="lost", **arguments)

    clerk = await site.user(api, name="clerk")
    assert await receipt(clerk) is None
    batch = await clerk.submit(await api.save(order("SO-1")), key="lost")

    assert await receipt(clerk) == {"linesQueued": 1, "batches": [{"id": batch.id}]}
    elsewhere = await site.user(api, name="clerk", scopes=ONLY_SOUTH)
    assert [await receipt(clerk, part=2), await receipt(api), await receipt(elsewhere)] == [None] * 3


async def test_what_was_seen_waiting_is_not_deleted_once_it_is_invoiced(site, api):
    batch = await api.submit(await api.stocked(order("SO-1"), order("SO-2")))
    first, second = await api.lines(batch)
    await api.do("deleteBatchLine", lineId=second.id, expectedStatus="PROCESSING")
    await site.work()

    of_line = await refusal(api, "deleteBatchLine", lineId=first.id, expectedStatus="PENDING")
    of_batch = await refusal(api, "deleteBatch", batchId=batch.id, expectedStatus="QUEUED")

    assert codes([of_line, of_batch]) == ["VERSION_CHANGED"] * 2
    assert "has the status succeeded now, and is on INV-000001" in of_line.message
    assert "has the status completed now, and has converted 1 line" in of_batch.message
    await api.do("deleteBatchLine", lineId=first.id, expectedStatus="SUCCEEDED")
    await api.do("deleteBatch", batchId=batch.id, expectedStatus="COMPLETED")


async def test_a_batch_that_has_made_more_under_the_same_status_is_not_deleted(site, api):
    late, never = order("SO-2", line(item="RICE")), order("SO-3", line(item="SALT"))
    batch = await api.submit([*await api.stocked(order("SO-1")), *await api.save(late, never)])

    async def seen():
        await site.work()
        now = await api.call("batch", "status version", id=batch.id)
        return {"batchId": batch.id, "expectedStatus": now.status, "expectedVersion": now.version}

    before = await seen()
    await api.stocked(late)
    await api.do("retryFailedLines", batchId=batch.id)
    after = await seen()

    refused = await refusal(api, "deleteBatch", **before)
    assert (before["expectedStatus"], refused.code) == (after["expectedStatus"], "VERSION_CHANGED")
    assert "has converted 2 lines" in refused.message
    await api.do("deleteBatch", **after)
