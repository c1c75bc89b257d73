import datetime as dt
from dataclasses import replace

from tricky_action import Tricky

from domain.conversions.actions.api import Result
from tests.batches.steps import (
    chunk_in_hand,
    counts,
    finished,
    held,
    invoices,
    job_runs,
    one_chunk_a_turn,
    outcomes,
    with_trick,
)
from tests.support.builders import condition, line, order, orders

SUCCEEDED = ("SUCCEEDED", None)


async def attempts(api, batch):
    return [each.attemptCount for each in await api.lines(batch)]


async def test_a_chunk_is_whole_records_up_to_the_size_that_the_batch_began_with(api, site, monkeypatch):
    one_chunk_a_turn(monkeypatch)
    await api.define(chunkSize=5)
    sizes = [2, 3, 4, 2, 7, 1]
    batch = await api.submit(
        await api.stocked(*(order(f"SO-{n}", *[line()] * s) for n, s in enumerate(sizes)))
    )
    await api.define(chunkSize=100)

    done = []
    while await site.turn():
        done.append((await api.batch(batch)).succeededLines)

    assert done == [5, 9, 11, 18, 19]


async def test_the_chunk_in_hand_reads_processing_and_nothing_of_it_shows_until_it_commits(api, site, gate):
    batch = await api.submit(await with_trick(api, gate.attributes, count=5, at=4, chunkSize=2))

    async with chunk_in_hand(site, gate):
        statuses = [status for status, _ in await outcomes(api, batch)]
        assert statuses == ["SUCCEEDED", "SUCCEEDED", "PROCESSING", "PROCESSING", "PENDING"]
        running = await api.batch(batch)
        assert (counts(running), running.leaseOwner) == ({"succeeded": 2, "pending": 3}, "test-worker")
        assert (await invoices(api), await api.on_hand("TEA")) == (2, 999_980)
        assert [(run.status, run.finishedAt) for run in await job_runs(api)] == [("RUNNING", None)]

    batch = await api.batch(batch)
    assert (batch.status, batch.leaseOwner) == ("COMPLETED", None)


async def test_criteria_action_and_stock_check_are_read_as_the_batch_runs(api, site, monkeypatch):
    one_chunk_a_turn(monkeypatch)
    await api.define(chunkSize=1)
    batch = await api.submit(await api.save(*orders(4)))

    for change in (
        {},
        {"checksStock": False},
        {"actionName": None},
        {"criteria": [condition("status", "IN", "DRAFT")]},
    ):
        await api.define(**change)
        await site.turn()

    reasons = [reason for _, reason in await outcomes(api, batch)]
    assert reasons == ["NO_STOCK", None, "ACTION_MISSING", "CRITERIA_NOT_MET"]


async def test_a_line_that_the_action_refuses_fails_and_one_that_it_ignores_is_skipped(api, monkeypatch):
    def convert(self, work):
        result = Result()
        result.refuse(work.records[0].lines[0], "Over its credit limit.")
        return result

    monkeypatch.setattr(Tricky, "convert", convert)
    saved = await with_trick(api, {}, count=2, chunkSize=2)

    batch = await api.convert(saved)

    assert await outcomes(api, batch) == [("FAILED", "ACTION_REFUSED"), ("SKIPPED", "NOTHING_PRODUCED")]
    assert "credit limit" in (await api.lines(batch))[0].errorMessage
    assert (await attempts(api, batch), await held(api, *saved)) == ([1, 1], [0, 0])
    assert (batch.status, batch.errorMessage) == ("FAILED", "Lines: 1 failed, 1 skipped.")


async def test_a_mixed_end_has_a_summary_and_counts_what_was_really_converted(api):
    await api.stock(TEA=14)

    batch = await api.convert(await api.save(*orders(3)))

    assert (batch.status, batch.errorMessage) == ("COMPLETED_WITH_ERRORS", "Lines: 1 failed, 2 succeeded.")
    assert (batch.requestedQuantity, batch.processedQuantity) == (30, 14)
    assert [each.processedQuantity for each in await api.lines(batch)] == [10, 4, 0]


async def test_a_faulty_record_goes_back_to_pending_and_succeeds_once_it_is_mended(api, site):
    saved = await with_trick(api, {"trick": "raise"}, chunkSize=50)
    batch = await api.submit(saved)

    await site.turn()
    assert await outcomes(api, batch) == [SUCCEEDED, ("PENDING", None), SUCCEEDED]
    assert (await attempts(api, batch), await held(api, *saved)) == ([1, 1, 1], [0, 10, 0])

    await api.save(order("SO-2", attributes={}))
    await site.work()
    assert ((await api.batch(batch)).status, await attempts(api, batch)) == ("COMPLETED", [1, 2, 1])


async def test_an_action_that_hangs_costs_only_its_record(api, site):
    batch = await api.submit(await with_trick(api, {"trick": "hang"}, chunkSize=50, maxLineAttempts=2))

    await site.work(replace(site.worker, lease=dt.timedelta(seconds=1)))

    assert await outcomes(api, batch) == [SUCCEEDED, ("FAILED", "UNEXPECTED_ERROR"), SUCCEEDED]
    hung = (await api.lines(batch))[1]
    assert (hung.attemptCount, "deadline" in hung.errorMessage) == (2, True)


async def test_a_lost_connection_costs_the_record_nothing(api, site, gate):
    batch = await api.submit(await with_trick(api, gate.attributes, maxLineAttempts=1, maxAttempts=1))
    site.start_worker()
    await gate.reached()

    assert await site.sql("""select pg_terminate_backend(pid) from pg_stat_activity
        where state = 'idle in transaction' and backend_xid is not null""")
    gate.open()

    batch = await finished(api, batch)
    assert (batch.status, batch.attemptCount, await attempts(api, batch)) == ("COMPLETED", 1, [1, 1, 1])


async def test_a_deadlock_costs_the_record_nothing(api, site, gate):
    batch = await api.submit(await with_trick(api, gate.attributes, maxLineAttempts=1, maxAttempts=1))
    site.start_worker()
    await gate.reached()

    # Against the lock order, and so patient that the worker is the one to give in.
    async with site.db.transaction(
        "set local deadlock_timeout = '60s'; select from batches for update"
    ) as tx:
        gate.open()
        await tx.command("select from documents for update")

    assert ((await finished(api, batch)).status, await attempts(api, batch)) == ("COMPLETED", [1, 1, 1])
