import asyncio

from domain.batches import lease
from tests.batches.steps import (
    after,
    chunk_in_hand,
    chunk_waiting_for_stock,
    counts,
    held,
    invoices,
    one_chunk_a_turn,
    pass_time,
    refused,
    schedule,
    very_large_from,
    with_trick,
)
from tests.support.builders import orders

CANCEL = "cancelBatch"


async def test_cancel_of_a_batch_that_is_not_running_releases_at_once(api, site):
    saved = await api.stocked(*orders(5))
    waiting = [
        await api.submit(saved[:1]),
        await schedule(api, saved[1:2]),
        await api.submit(saved[2:3], totalParts=2),
        await after(api, "pauseBatch", await api.submit(saved[3:4])),
        await api.submit(allMatching={}),
    ]

    for batch in waiting:
        assert batch.canCancel
        ended = await after(api, CANCEL, batch)
        assert (ended.status, ended.isFinished, ended.canCancel) == ("CANCELLED", True, False)
        assert ended.cancelledLines == batch.totalLines

    assert (await held(api, *saved), await site.turn()) == ([0] * 5, None)


async def test_cancel_after_the_end_is_refused(api):
    first, second = await api.stocked(*orders(2))

    for batch in (await api.convert([first]), await after(api, CANCEL, await api.submit([second]))):
        answer = await api.control(CANCEL, batch)
        assert (answer.errors[0].code, answer.batch) == ("BATCH_FINISHED", batch)


async def test_cancel_during_a_chunk_keeps_that_chunk_and_releases_the_rest(api, site, gate):
    saved = await with_trick(api, gate.attributes, count=4)
    batch = await api.submit(saved)

    async with chunk_in_hand(site, gate):
        for _ in range(2):
            cancelling = await after(api, CANCEL, batch)
            assert (cancelling.status, cancelling.isFinished) == ("CANCELLING", False)
        for mutation in ("retryFailedLines", "pauseBatch", "resumeBatch"):
            assert await refused(api, mutation, batch) == ["BATCH_BUSY"]

    batch = await api.batch(batch)
    assert (batch.status, counts(batch)) == ("CANCELLED", {"succeeded": 2, "cancelled": 2})
    assert (await held(api, *saved), await invoices(api)) == ([0] * 4, 2)


async def test_cancel_or_pause_while_the_next_chunk_is_loaded_leaves_that_one_unconverted(api, site):
    await api.define(chunkSize=1)
    saved = await api.stocked(*orders(6))

    for mutation, own, expected in (
        (CANCEL, saved[:3], {"succeeded": 1, "cancelled": 2}),
        ("pauseBatch", saved[3:], {"pending": 3}),
    ):
        batch = await api.submit(own)
        async with chunk_waiting_for_stock(site):
            await after(api, mutation, batch)

        assert (counts(await api.batch(batch)), await invoices(api)) == (expected, 1)


async def test_cancel_during_the_last_chunk_releases_nothing_so_the_batch_completes(api, site, gate):
    batch = await api.submit(await with_trick(api, gate.attributes, at=3))

    async with chunk_in_hand(site, gate):
        await after(api, CANCEL, batch)

    batch = await api.batch(batch)
    assert (batch.status, counts(batch)) == ("COMPLETED", {"succeeded": 3})


async def test_cancel_during_a_chunk_that_then_raises_runs_none_of_its_records_again(api, site, gate):
    saved = await with_trick(api, gate.attributes, chunkSize=50)
    await api.save(orders(3, attributes={"trick": "raise"})[2])
    batch = await api.submit(saved)

    async with chunk_in_hand(site, gate):
        await after(api, CANCEL, batch)

    assert counts(await api.batch(batch)) == {"cancelled": 3}


async def test_cancel_between_two_turns_ends_the_batch_at_once(api, site, monkeypatch):
    one_chunk_a_turn(monkeypatch)
    await api.define(chunkSize=1)
    batch = await api.submit(await api.stocked(*orders(3)))
    await site.turn()

    batch = await after(api, CANCEL, batch)

    assert (batch.status, counts(batch)) == ("CANCELLED", {"succeeded": 1, "cancelled": 2})


async def test_cancel_after_the_worker_died_ends_when_its_lease_lapses(api, site):
    batch = await api.submit(await api.stocked(*orders(2)))
    await lease.claim(site.db, site.worker)

    assert (await after(api, CANCEL, batch)).status == "CANCELLING"
    await pass_time(site, minutes=1)
    await site.work()

    assert counts(await api.batch(batch)) == {"cancelled": 2}


async def test_cancel_during_a_sliced_retry_reserves_no_more(api, site, monkeypatch):
    saved = await api.save(*orders(5))
    batch = await api.convert(saved)
    very_large_from(monkeypatch, 3)
    await after(api, "retryFailedLines", batch)

    batch = await after(api, CANCEL, batch)

    assert (batch.status, counts(batch)) == ("CANCELLED", {"cancelled": 2, "failed": 3})
    assert (await site.turn(), await held(api, *saved)) == (None, [0] * 5)


async def test_cancel_of_a_very_large_batch_is_recorded_at_once_and_goes_on_in_slices(api, site, monkeypatch):
    batch = await api.submit(await api.stocked(*orders(5)))
    very_large_from(monkeypatch, 3)

    assert (await after(api, CANCEL, batch)).status == "CANCELLING"
    await site.turn()
    assert counts(await api.batch(batch)) == {"cancelled": 2, "pending": 3}
    await site.work()

    batch = await api.batch(batch)
    assert (batch.status, counts(batch)) == ("CANCELLED", {"cancelled": 5})


async def test_cancel_racing_workers_and_every_other_control_ends_each_line_once(api, site):
    await api.define(chunkSize=1)
    saved = await api.stocked(*orders(24))
    others = ["pauseBatch", "resumeBatch", "retryFailedLines", CANCEL]

    for start in range(4):
        batch = await api.submit(saved[start::4])
        controls = [api.control(name, batch) for name in (*others[start:], CANCEL, *others[:start])]
        await asyncio.gather(site.work(), site.work(), *controls)
        await site.work()

        batch = await api.batch(batch)
        assert (batch.isFinished, batch.succeededLines + batch.cancelledLines) == (True, 6)
    assert await held(api, *saved) == [0] * 24
