import asyncio
from collections import Counter
from dataclasses import replace
from decimal import Decimal

from tests.batches.steps import count_of, counts, held, invoices, outcomes, schedule, sessions_wait
from tests.documents.steps import elsewhere
from tests.support.builders import (
    INVOICING,
    RECEIVING,
    SCHEDULED_INVOICING,
    codes,
    condition,
    line,
    order,
    orders,
    pick,
)


async def at_once(site, calls):
    """No call can reserve until several have gone as far as their locks let them."""
    async with site.db.transaction("lock table batch_lines in share mode"):
        running = asyncio.gather(*calls)
        await sessions_wait(site, min(len(calls), 5))
    return await running


async def test_twenty_submissions_at_once_convert_one_pending_unit_once(api, site):
    (source,) = await api.stocked(order("SO-1", line(1)))
    ways = [{"records": [source]}, {"lines": [pick(source.lines.nodes[0], 1)]}] * 5
    calls = [api.try_submit(conversion=c, **way) for way in ways for c in (INVOICING, SCHEDULED_INVOICING)]

    answers = await at_once(site, calls)

    assert Counter(tuple(codes(answer.errors)) for answer in answers) == {
        (): 1,
        ("LINES_UNAVAILABLE", "HELD_BY_ANOTHER_BATCH"): 19,
    }
    assert await held(api, source) == [1]
    await site.work()
    assert ((await api.quantities(source))[0].convertedHere, await invoices(api)) == (1, 1)


async def test_overlapping_selections_and_workers_at_once_invoice_each_order_once(api, site):
    await api.define(excludeErrors=True, chunkSize=2)
    saved = await api.stocked(*orders(12, lines=2))
    picked = [api.submit(saved[start : start + 6][::step]) for start in (0, 3, 6) for step in (1, -1)]

    await at_once(site, [*picked, *(api.submit(allMatching={}) for _ in range(2))])
    await asyncio.gather(*(site.work(replace(site.worker, name=f"worker-{n}")) for n in range(3)))

    batches = (await api.call("batches", "nodes { status processedQuantity }")).nodes
    assert {batch.status for batch in batches} == {"COMPLETED"}
    assert (sum(batch.processedQuantity for batch in batches), await invoices(api)) == (240, 12)


async def test_one_key_sent_five_times_at_once_and_again_later_makes_one_invoice(api, site):
    (source,) = await api.stocked(order("SO-1", line(40)))
    call = {"key": "once", "lines": [pick(source.lines.nodes[0], 25)]}

    answers = await at_once(site, [api.try_submit(**call) for _ in range(5)])
    await site.work()
    answers.append(await api.try_submit(**call))

    assert sorted(answer.receipt.replayed for answer in answers) == [False] + [True] * 5
    assert len({(answer.receipt.batches[0].id, answer.receipt.totalQuantity) for answer in answers}) == 1
    assert (await count_of(api, "batches"), await invoices(api)) == (1, 1)
    assert (await api.quantities(source))[0].pending == 15


async def test_a_line_picked_twice_is_refused_and_a_record_picked_twice_counts_once(api):
    (source,) = await api.stocked(order("SO-1"))
    only = source.lines.nodes[0]

    for twice in ([6, 6], [2, 3], [None, None]):
        (error,) = (await api.try_submit(lines=[pick(only, quantity) for quantity in twice])).errors
        assert (error.code, error.path) == ("INVALID_INPUT", ["input", "selection", "lines", "1", "lineId"])
    assert await held(api, source) == [0]

    assert (await api.submit([source, source])).requestedQuantity == 10


async def test_what_a_scheduled_batch_of_the_other_conversion_holds_is_not_taken(api):
    (source,) = await api.stocked(order("SO-1"))
    only = source.lines.nodes[0]
    await schedule(api, lines=[pick(only, 6)])

    receipt = (await api.try_submit(lines=[pick(only, 10)])).receipt

    assert (receipt.totalQuantity, await held(api, source)) == (4, [10])
    assert [(c.lineId, c.askedQuantity, c.takenQuantity) for c in receipt.changedLines] == [(only.id, 10, 4)]


async def test_only_confirmed_orders_are_invoiced(api):
    statuses = ["CONFIRMED", "DRAFT", "CANCELLED", "ON_HOLD", "CLOSED"]
    saved = await api.stocked(*(order(f"SO-{status}", status=status) for status in statuses))

    receipt = (await api.try_submit(saved)).receipt
    await api.convert(allMatching={})

    assert [(each.code, each.documentId) for each in receipt.rejectedRecords] == [
        ("CRITERIA_NOT_MET", document.id) for document in saved[1:]
    ]
    assert (receipt.recordsSubmitted, receipt.failedValidation, await invoices(api)) == (1, 4, 1)


async def test_an_order_withdrawn_after_it_was_reserved_fails_and_is_released(api, site):
    on_hold, cancelled, deleted, thinned = saved = await api.stocked(
        *orders(3), order("SO-4", line(), line())
    )
    batch = await api.submit(saved)

    await api.do("holdDocuments", documentIds=[on_hold.id])
    await api.save(order("SO-2", status="CANCELLED"), order("SO-4", line()))
    await api.do("deleteDocument", documentId=deleted.id)
    await site.work()

    assert await outcomes(api, batch) == [
        *[("FAILED", "CRITERIA_NOT_MET")] * 2,
        ("FAILED", "NOT_FOUND"),
        ("SUCCEEDED", None),
        ("FAILED", "NOT_FOUND"),
    ]
    assert {each.attemptCount for each in await api.lines(batch)} == {1}
    assert (await held(api, on_hold, cancelled, thinned), await invoices(api)) == ([0, 0, 0], 1)


async def test_an_order_edited_after_it_was_reserved_is_invoiced_for_no_more_than_either(api, site):
    (source,) = await api.stocked(order("SO-1", line(10), line(10), line(10)))
    batch = await api.submit([source])

    await api.save(order("SO-1", line(6, price=3), line(15), line(10, convertedElsewhere=elsewhere(7))))
    await site.work()

    (invoice,) = await api.documents()
    assert [(each.quantity, each.unitPrice) for each in invoice.lines.nodes] == [(6, 3), (10, 2), (3, 2)]
    assert [(each.pending, each.held) for each in await api.quantities(source)] == [(0, 0), (5, 0), (0, 0)]
    batch = await api.batch(batch)
    assert (batch.status, batch.requestedQuantity, batch.processedQuantity) == ("COMPLETED", 30, 19)


async def test_of_two_batches_that_hold_a_cut_line_the_first_to_run_wins(api, site):
    (source,) = await api.stocked(order("SO-1"))
    late = await api.submit(lines=[pick(source.lines.nodes[0], 5)])
    early = await api.submit([source], priority=1)

    await api.save(order("SO-1", line(6)))
    await site.work()

    assert [(await api.batch(batch)).processedQuantity for batch in (early, late)] == [5, 1]


async def test_a_line_converted_elsewhere_after_it_was_reserved_is_skipped(api, site):
    (source,) = await api.stocked(order("SO-1"))
    batch = await api.submit([source])

    await api.save(order("SO-1", line(10, convertedElsewhere=elsewhere(10))))
    await site.work()

    assert await outcomes(api, batch) == [("SKIPPED", "NOTHING_PRODUCED")]
    assert ((await api.batch(batch)).status, await invoices(api)) == ("COMPLETED", 0)


async def test_saving_an_order_again_does_not_offer_what_is_invoiced(api):
    (source,) = await api.stocked(order("SO-1", line(30)))
    await api.convert(lines=[pick(source.lines.nodes[0], 10)])

    for again, pending in ((line(30), 20), (line(30, price=5), 20), (line(35, description="Green"), 25)):
        await api.save(order("SO-1", again))
        assert (await api.quantities(source))[0].pending == pending

    assert (await api.convert([source])).processedQuantity == 25


async def test_saving_an_order_again_without_a_status_keeps_its_status(api):
    statuses = ["ON_HOLD", "DRAFT", "CANCELLED", "CLOSED"]
    await api.stocked(*(order(status, status=status) for status in statuses))

    for again in ({}, {"status": None}):
        saved = await api.save(*(order(status, line(12), **again) for status in statuses))
        assert [document.status for document in saved] == statuses

    assert (await api.convert(allMatching={})).totalLines == 0


async def test_an_empty_list_selects_nothing(api):
    await api.stocked(order("SO-1", account="A", attributes={"route": "R1"}))

    empty_lists = [{"where": [condition(field, "IN")]} for field in ("account", "attributes.route")]
    for wanted in ({"numbers": []}, *empty_lists):
        batch = await api.convert(allMatching=wanted)
        assert (batch.status, batch.totalLines) == ("COMPLETED", 0)
    assert codes((await api.try_submit(documentIds=[], lines=[])).errors) == ["INVALID_INPUT"]
    assert await invoices(api) == 0


async def test_a_line_worth_nothing_or_less_is_converted_once(api):
    lines = line(price=0), line(discountPercent="100"), line(price=-2), line(stocked=False)
    saved = await api.stocked(order("SO-1", *lines), order("PO-1", *lines, kind="PurchaseOrder"))

    for source, conversion in zip(saved, (INVOICING, RECEIVING), strict=True):
        assert counts(await api.convert([source], conversion=conversion)) == {"succeeded": 4}

        assert [each.pending for each in await api.quantities(source, conversion)] == [0] * 4
        again = await api.try_submit([source], conversion=conversion)
        assert codes(again.errors) == ["LINES_UNAVAILABLE", *["NOTHING_PENDING"] * 4]


async def test_fractions_that_add_up_to_a_line_leave_exactly_nothing(api):
    (source,) = await api.stocked(order("SO-1", line(1), line("0.3"), line(1)))
    instalments = [("0.35", "0.1", "0.333333"), ("0.30", "0.1", "0.666666"), ("0.35", "0.1", "0.000001")]

    for quantities in instalments:
        batch = await api.convert(lines=list(map(pick, source.lines.nodes, quantities)))
        assert batch.processedQuantity == sum(map(Decimal, quantities))

    assert [each.pending for each in await api.quantities(source)] == [0, 0, 0]
    assert await count_of(api, "sourceDocuments", conversion=INVOICING) == 0


async def test_four_workers_with_chunks_rolling_back_issue_each_number_once(api, site):
    await api.define(chunkSize=5)
    await api.try_submit(
        await api.stocked(*(order(f"SO-{n}", branch=f"B{n % 4}") for n in range(100))), key="all"
    )
    # Some writes of invoices fail, which is after their numbers are drawn.
    await site.script("""
        create sequence writes;
        create function fail_now_and_then() returns trigger language plpgsql as $$ begin
            if exists (select from made) and nextval('writes') in (2, 6, 12, 18) then raise 'no'; end if;
            return null; end $$;
        create trigger failing after insert on documents referencing new table as made
            for each statement execute function fail_now_and_then()""")

    try:
        await asyncio.gather(*(site.work(replace(site.worker, name=f"worker-{n}")) for n in range(4)))
        assert (await site.sql("select last_value from writes"))[0][0] > 20
    finally:
        await site.script("drop function fail_now_and_then cascade; drop sequence writes")

    made = await api.documents()
    assert sorted(invoice.number for invoice in made) == [f"INV-{n:06}" for n in range(1, 101)]
    assert len({invoice.lines.nodes[0].sourceLine.id for invoice in made}) == 100
