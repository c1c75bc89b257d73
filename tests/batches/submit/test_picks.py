from tests.batches.steps import NO_SUCH_ID, count_of, counts, held, outcomes, running_order, schedule
from tests.support.builders import ONLY_NORTH, codes, ids, line, order, orders, pick


async def test_a_picked_line_overrides_its_record_and_makes_the_batch_line_level(api):
    first, second = await api.stocked(*orders(2, lines=3))
    a, b, _ = second.lines.nodes

    whole = await api.submit([first], label="Monday")
    mixed = await api.submit([second], lines=[pick(a, 4), pick(b)])

    assert (whole.status, whole.processingMode, whole.label) == ("QUEUED", "RECORD_LEVEL", "Monday")
    assert (mixed.processingMode, mixed.requestedQuantity) == ("LINE_LEVEL", 24)
    assert await held(api, first, second) == [10, 10, 10, 4, 10, 10]


async def test_records_run_by_date_then_order_of_saving_and_lines_by_number(api):
    saved = await api.stocked(order("Z", line(number=7), line(number=2)))
    saved += await api.save(order("A"))
    saved += await api.save(order("OLD", date="2026-01-01"))

    batch = await api.convert(saved[::-1])

    assert await running_order(api, batch) == [("OLD", 1), ("Z", 2), ("Z", 7), ("A", 1)]
    assert [each.resultDocument.number[-1] for each in await api.lines(batch)] == ["1", "2", "2", "3"]


async def unavailable_in_every_way(api):
    """A selection of one good record and six unavailable lines, and their reasons."""
    good, taken, picked = await api.stocked(order("GOOD"), *orders(1, lines=2), order("SO-2", *[line()] * 4))
    await api.convert(lines=[pick(taken.lines.nodes[0]), pick(picked.lines.nodes[0])])
    await schedule(api, lines=[pick(taken.lines.nodes[1]), pick(picked.lines.nodes[1])])
    selection = {"records": [good, taken], "lines": list(map(pick, picked.lines.nodes, [1, None, 0, -1]))}
    return selection, ["NOTHING_PENDING", "HELD_BY_ANOTHER_BATCH"] * 2 + ["INVALID_QUANTITY"] * 2


async def test_one_unavailable_line_refuses_the_submission_and_each_is_listed(api):
    selection, reasons = await unavailable_in_every_way(api)

    answer = await api.try_submit(**selection)

    summary, *each = answer.errors
    assert (answer.receipt, summary.code, codes(each)) == (None, "LINES_UNAVAILABLE", reasons)
    assert "6 lines" in summary.message
    assert "SO-1 line 2 (TEA)" in each[1].message
    assert [error.path[2:] for error in each[1:3]] == [["documentIds", "1"], ["lines", "0"]]
    assert [error.lineId for error in each[2:]] == [picked["lineId"] for picked in selection["lines"]]
    assert (await held(api, selection["records"][0]), await count_of(api, "batches")) == ([0], 2)


async def test_with_exclude_errors_unavailable_lines_are_skipped_and_counted(api):
    selection, reasons = await unavailable_in_every_way(api)
    await api.define(excludeErrors=True)

    receipt = (await api.try_submit(**selection)).receipt

    (batch,) = receipt.batches
    assert (receipt.linesQueued, receipt.linesExcluded, receipt.totalQuantity) == (1, 6, 10)
    assert (counts(batch), batch.requestedQuantity) == ({"pending": 1, "skipped": 6}, 10)
    assert await outcomes(api, batch) == [("PENDING", None), *(("SKIPPED", reason) for reason in reasons)]
    assert all(each.validationMessage for each in (await api.lines(batch))[1:])
    all_skipped = await api.convert(lines=selection["lines"])
    assert (all_skipped.status, counts(all_skipped)) == ("COMPLETED", {"skipped": 4})


async def test_errors_stop_at_a_thousand_and_the_count_is_exact(api):
    (source,) = await api.stocked(*orders(1, lines=1_200))
    await api.submit([source])

    errors = (await api.try_submit([source])).errors

    assert (len(errors), "1,200 lines" in errors[0].message) == (1_000, True)


async def test_a_record_takes_what_is_left_and_seen_shows_what_changed(api):
    (source,) = await api.stocked(*orders(1, lines=3))
    gone, less, same = source.lines.nodes
    await api.submit(lines=[pick(gone), pick(less, 3)])

    receipt = (await api.try_submit([source], seen=[pick(each, 10) for each in (gone, less, same)])).receipt

    assert (receipt.linesQueued, receipt.linesExcluded, receipt.totalQuantity) == (2, 0, 17)
    assert [(c.lineId, c.askedQuantity, c.takenQuantity) for c in receipt.changedLines] == [
        (gone.id, 10, 0),
        (less.id, 10, 7),
    ]


async def test_missing_foreign_and_out_of_scope_records_are_rejected_alike(api, site):
    good, south, purchase = await api.stocked(
        order("SO-1"), order("SO-2", branch="SOUTH"), order("PO-1", kind="PurchaseOrder")
    )
    (foreign,) = await (await site.tenant("other")).save(order("SO-1"))
    clerk = await site.user(api, scopes=ONLY_NORTH)
    unseen = [NO_SUCH_ID, *ids([south, purchase, foreign])]
    lines = [{"lineId": NO_SUCH_ID}, pick(south.lines.nodes[0])]

    alone = await clerk.try_submit(documentIds=unseen, lines=lines)
    assert (codes(alone.errors), await count_of(api, "batches")) == (["NOT_FOUND"] * 6, 0)
    assert len({error.message for error in alone.errors[:4]}) == 1
    assert len({(e.message, e.documentId) for e in alone.errors[4:]}) == 1

    receipt = (await clerk.try_submit(documentIds=[*unseen, good.id], lines=lines)).receipt
    assert (receipt.rejectedRecords, receipt.failedValidation, receipt.linesQueued) == (alone.errors, 6, 1)


async def test_with_whole_document_any_line_selects_all_that_its_record_has_available(api):
    (source,) = await api.stocked(*orders(1, lines=3))
    first, second, third = source.lines.nodes
    await api.submit(lines=[pick(first), pick(second, 4)])
    await api.define(wholeDocument=True)

    batch = await api.convert(lines=[pick(third, 1)])

    taken = [(each.sourceLineNumber, each.processedQuantity) for each in await api.lines(batch)]
    assert taken == [(2, 6), (3, 10)]
