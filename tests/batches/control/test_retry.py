import asyncio

from tests.batches.steps import (
    after,
    chunk_in_hand,
    counts,
    held,
    invoices,
    one_chunk_a_turn,
    outcomes,
    refused,
    save_many,
    schedule,
    sessions_wait,
    very_large_from,
    with_trick,
)
from tests.support.builders import CONSOLIDATE, ids, line, order, orders, pick

RETRY = "retryFailedLines"


async def test_a_retry_reserves_the_smaller_of_what_was_first_asked_and_what_is_available(api, site):
    (source,) = await api.save(order("SO-1"))
    batch = await api.convert(lines=[pick(source.lines.nodes[0], 8)])
    rival = await schedule(api, lines=[pick(source.lines.nodes[0], 7)])

    queued = await after(api, RETRY, batch)
    assert (queued.status, queued.isFinished, queued.requestedQuantity) == ("QUEUED", False, 3)
    (again,) = await api.lines(batch)
    assert (again.status, again.reason, again.errorMessage, again.attemptCount) == ("PENDING", None, None, 0)

    await site.work()
    await after(api, "cancelBatch", rival)
    assert ((await after(api, RETRY, batch)).requestedQuantity, await held(api, source)) == (8, [8])


async def test_a_line_that_is_taken_or_has_changed_stays_failed_and_says_why(api, site):
    taken, deleted, *_ = saved = await api.save(*orders(6))
    batch = await api.convert(saved)
    await schedule(api, [taken])
    await api.do("deleteDocument", documentId=deleted.id)
    await api.stocked(
        order("SO-3", branch="SOUTH"),
        order("SO-4", line(item="RICE")),
        order("SO-5", line(unit="BOX")),
        order("SO-6"),
    )

    for _ in range(2):  # the second finds nothing to reserve
        await after(api, RETRY, batch)
        await site.work()

        assert await outcomes(api, batch) == [*[("FAILED", "RETRY_SKIPPED")] * 5, ("SUCCEEDED", None)]
        batch = await api.batch(batch)
        assert (batch.status, batch.isFinished) == ("COMPLETED_WITH_ERRORS", True)
    message = (await api.lines(batch))[0].errorMessage
    assert all(part in message for part in ("SO-1", "asked for 10", "10 is pending"))


async def test_a_retry_is_refused_at_the_wrong_moment(api):
    saved = await api.stocked(*orders(5))
    expected = [
        (await api.convert(saved[:1]), "NO_FAILED_LINES"),
        (await api.submit(saved[1:2]), "NO_FAILED_LINES"),
        (await schedule(api, saved[2:3]), "BATCH_SCHEDULED"),
        (await api.submit(saved[3:4], totalParts=2), "BATCH_BUSY"),
        (await after(api, "pauseBatch", await api.submit(saved[4:])), "BATCH_BUSY"),
    ]

    for batch, code in expected:
        assert (batch.canRetry, await refused(api, RETRY, batch)) == (False, [code])
        assert await api.batch(batch) == batch


async def test_a_running_batch_takes_up_its_retried_lines_and_just_goes_on(api, site, gate):
    saved = await with_trick(api, gate.attributes)
    batch = await api.submit(saved)
    await api.do("holdDocuments", documentIds=ids(saved[:1]))

    async with chunk_in_hand(site, gate):
        await api.do("holdDocuments", documentIds=ids(saved[:1]), onHold=False)
        running = await after(api, RETRY, batch)
        assert (running.status, counts(running)) == ("PROCESSING", {"pending": 3})

    batch = await api.batch(batch)
    assert (batch.status, batch.attemptCount, await invoices(api)) == ("COMPLETED", 1, 3)


async def test_a_retry_that_waits_while_a_chunk_fails_its_lines_takes_those_lines(api, site, gate):
    await api.define(actionName="tricky")
    batch = await api.submit(await api.save(order("SO-1", attributes=gate.attributes)))

    async with chunk_in_hand(site, gate), site.db.transaction("select from batches for no key update"):
        await api.stock(TEA=10)  # too late for this chunk
        gate.open()
        await sessions_wait(site)
        retrying = asyncio.create_task(after(api, RETRY, batch))
        await sessions_wait(site, 2)
    await retrying
    await site.work()

    assert (await api.batch(batch)).status == "COMPLETED"


async def test_a_retry_leaves_cancelled_lines_cancelled(api, site, monkeypatch):
    one_chunk_a_turn(monkeypatch)
    await api.define(chunkSize=1)
    batch = await api.submit(await api.save(*orders(2)))
    await site.turn()
    await after(api, "cancelBatch", batch)

    await api.stock(TEA=100)
    await after(api, RETRY, batch)
    await site.work()

    batch = await api.batch(batch)
    assert (batch.status, counts(batch)) == ("CANCELLED", {"succeeded": 1, "cancelled": 1})


async def test_retries_and_a_new_submission_at_once_reserve_each_line_once(api):
    saved = await api.save(*orders(5))
    batch = await api.convert(saved)

    await asyncio.gather(api.try_submit(saved), *(api.control(RETRY, batch) for _ in range(5)))

    assert await held(api, *saved) == [10] * 5


async def test_a_very_large_retry_goes_on_in_slices_and_still_makes_one_invoice_an_order(
    api, site, monkeypatch
):
    batch = await api.convert(await api.save(*orders(3, lines=3)))
    await api.stock(TEA=100)
    very_large_from(monkeypatch, 3)

    assert counts(await after(api, RETRY, batch)) == {"pending": 2, "failed": 7}
    await site.work()

    assert (counts(await api.batch(batch)), await invoices(api)) == ({"succeeded": 9}, 3)


async def test_a_batch_that_failed_as_a_draft_is_not_retried_since_it_lacks_lines(api, site, monkeypatch):
    monkeypatch.setattr("domain.batches.submit.staging.RECORDS_IN_SLICE", 4)
    await save_many(api, [order(f"SO-{n}", account="AB"[n % 2]) for n in range(5)])
    batch = await api.submit(allMatching={}, options=CONSOLIDATE)
    while not (await api.batch(batch)).totalLines:
        await site.turn()
    await api.define(active=False)
    await site.work()
    await api.define(active=True)

    answer = await api.control(RETRY, batch)

    assert answer.errors[0].code == "BATCH_FINISHED"
    assert (answer.batch.status, answer.batch.canRetry) == ("FAILED", False)
    assert (await api.convert(allMatching={})).succeededLines == 5
