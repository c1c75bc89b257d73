import asyncio

from tests.batches.steps import (
    after,
    chunk_in_hand,
    counts,
    held,
    invoices,
    refused,
    schedule,
    sessions_wait,
    with_trick,
)
from tests.support.builders import orders


async def test_a_paused_batch_keeps_its_reservations_and_resumes_on_the_same_attempt(api, site, gate):
    saved = await with_trick(api, gate.attributes, count=4)
    batch = await api.submit(saved)
    assert (await after(api, "pauseBatch", batch)).status == "PAUSED"
    assert await site.turn() is None
    assert (await after(api, "resumeBatch", batch)).status == "QUEUED"

    async with chunk_in_hand(site, gate):
        paused = await after(api, "pauseBatch", batch)

    assert await after(api, "pauseBatch", batch) == paused
    assert (paused.status, await invoices(api), await held(api, *saved)) == ("PAUSED", 1, [0, 10, 10, 10])
    await after(api, "resumeBatch", batch)
    await site.work()
    batch = await api.batch(batch)
    assert (batch.status, batch.attemptCount, await invoices(api)) == ("COMPLETED", 1, 4)


async def test_pause_and_resume_during_one_chunk_convert_it_once(api, site, gate):
    batch = await api.submit(await with_trick(api, gate.attributes))

    async with chunk_in_hand(site, gate):
        await after(api, "pauseBatch", batch)
        await after(api, "resumeBatch", batch)
        second_worker = asyncio.create_task(site.work())
        await sessions_wait(site)
    await second_worker

    assert (counts(await api.batch(batch)), await invoices(api)) == ({"succeeded": 3}, 3)


async def test_only_a_queued_or_processing_batch_can_be_paused(api):
    first, second, third = await api.stocked(*orders(3))

    for batch, code in (
        (await api.convert([first]), "BATCH_FINISHED"),
        (await schedule(api, [second]), "BATCH_SCHEDULED"),
        (await api.submit([third], totalParts=2), "BATCH_BUSY"),
    ):
        assert [await refused(api, name, batch) for name in ("pauseBatch", "resumeBatch")] == [[code]] * 2
