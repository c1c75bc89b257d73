import asyncio

from tests.batches.steps import after, count_of, counts, held, invoices, running_order
from tests.support.builders import CONSOLIDATE, codes, line, order, orders, pick


def part(number, of=2):
    return {"key": "k", "part": number, "totalParts": of}


async def test_parts_in_any_order_join_the_same_batches_which_wait_for_the_last(api, site):
    first, second, south = await api.stocked(*orders(2, lines=2), order("SO-3", branch="SOUTH"))

    third_part = (await api.try_submit([second], lines=[pick(first.lines.nodes[1])], **part(3, 3))).receipt
    first_part = (await api.try_submit([south], **part(1, 3))).receipt
    assert (await api.try_submit([south], **part(1, 3))).receipt.replayed
    assert (await site.turn(), [batch.status for batch in first_part.batches]) == (None, ["DRAFT", "DRAFT"])
    last = (await api.try_submit(lines=[pick(first.lines.nodes[0])], **part(2, 3))).receipt

    assert [each.linesQueued for each in (third_part, first_part, last)] == [3, 1, 1]
    assert [(batch.status, batch.totalLines) for batch in last.batches] == [("QUEUED", 4), ("QUEUED", 1)]
    assert await running_order(api, last.batches[0]) == [("SO-1", 1), ("SO-1", 2), ("SO-2", 1), ("SO-2", 2)]
    await site.work()
    assert await invoices(api) == 3


async def test_parts_sent_at_once_make_one_batch(api):
    saved = await api.stocked(*orders(6))

    await asyncio.gather(*(api.submit([source], **part(n, 6)) for n, source in enumerate(saved, 1)))

    assert (await api.call("batches", "nodes { status totalLines }")).nodes == [
        {"status": "QUEUED", "totalLines": 6}
    ]


async def test_a_line_joins_once(api):
    (source,) = await api.stocked(*orders(1, lines=2))
    await api.submit(lines=[pick(source.lines.nodes[0], 4)], **part(1, 4))

    await api.submit([source], **part(2, 4))
    await api.submit([source], **part(3, 4))
    receipt = (await api.try_submit(lines=[pick(source.lines.nodes[0], 4)], **part(4, 4))).receipt

    assert (receipt.linesQueued, counts(receipt.batches[0])) == (0, {"pending": 2})
    assert await held(api, source) == [4, 10]


async def test_parts_must_agree_on_all_but_the_selection(api):
    first, second = await api.stocked(*orders(2))
    await api.submit([first], **part(1))

    for change in (
        {"label": "Other"},
        {"priority": 1},
        {"totalParts": 3},
        {"options": CONSOLIDATE},
    ):
        assert codes((await api.try_submit([second], **part(2) | change)).errors) == ["SUBMISSION_KEY_REUSED"]
    assert codes((await api.try_submit([second], **part(1))).errors) == ["SUBMISSION_KEY_REUSED"]
    assert codes((await api.try_submit(allMatching={}, **part(2))).errors) == ["INVALID_INPUT"]

    assert (await api.submit([second], **part(2))).status == "QUEUED"


async def test_a_part_staged_in_the_background_joins_one_that_was_reserved_at_once(api):
    await api.define(syncStagingLimit=1)
    first, second, third = await api.stocked(*orders(2), order("SO-3", line(), line()))

    await api.submit([first, third], **part(1))
    batch = await api.convert([second], **part(2))

    assert counts(batch) == {"succeeded": 4}
    assert await running_order(api, batch) == [("SO-1", 1), ("SO-2", 1), ("SO-3", 1), ("SO-3", 2)]


async def test_a_part_whose_records_are_all_rejected_still_completes_the_submission(api):
    good, on_hold = await api.stocked(order("SO-1"), order("SO-2", status="ON_HOLD"))
    await api.submit([good], **part(1))

    answer = await api.try_submit([on_hold], **part(2))

    assert answer.errors == []
    assert (answer.receipt.failedValidation, answer.receipt.batches[0].status) == (1, "QUEUED")


async def test_a_part_cannot_revive_a_cancelled_or_deleted_draft(api):
    first, second = await api.stocked(*orders(2))
    draft = await api.submit([first], **part(1))

    assert (await after(api, "cancelBatch", draft)).status == "CANCELLED"
    assert codes((await api.try_submit([second], **part(2))).errors) == ["BATCH_FINISHED"]
    await api.do("deleteBatch", batchId=draft.id)
    assert codes((await api.try_submit([second], **part(2))).errors) == ["BATCH_FINISHED"]

    assert (await held(api, first, second), await count_of(api, "batches")) == ([0, 0], 0)


async def test_a_line_pick_overrides_its_records_pick_in_whichever_part_it_comes(api, site):
    for n, line_comes_first in enumerate((True, False)):
        (source,) = await api.stocked(order(f"SO-{n}"))
        parts = [{"lines": [pick(source.lines.nodes[0], 3)]}, {"documentIds": [source.id]}]

        for number, picks in enumerate(parts if line_comes_first else parts[::-1], 1):
            batch = await api.submit(key=f"key-{n}", part=number, totalParts=2, **picks)
        await site.work()

        batch = await api.batch(batch)
        assert (batch.requestedQuantity, batch.processedQuantity, batch.processingMode) == (
            3,
            3,
            "LINE_LEVEL",
        )
        assert (await api.quantities(source))[0].available == 7
