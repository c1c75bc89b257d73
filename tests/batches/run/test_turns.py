from tests.batches.steps import counts, one_chunk_a_turn, pass_time, seconds_between
from tests.support.builders import orders


async def turns(site, count):
    return [await site.turn() for _ in range(count)]


async def test_a_long_batch_alternates_with_an_equal_one_and_gives_way_to_an_urgent_one(
    api, site, monkeypatch
):
    one_chunk_a_turn(monkeypatch)
    await api.define(chunkSize=1)
    saved = await api.stocked(*orders(9))
    idle = await api.submit(saved[8:], priority=200)
    first, second = await api.submit(saved[:3]), await api.submit(saved[3:6])

    assert await turns(site, 3) == [first.id, second.id, first.id]
    waiting = await api.batch(first)
    assert (waiting.status, waiting.leaseOwner) == ("PROCESSING", None)

    urgent = await api.submit(saved[6:8], priority=1)
    assert await turns(site, 7) == [urgent.id, urgent.id, second.id, first.id, second.id, idle.id, None]
    assert (await api.batch(first)).attemptCount == 1


async def test_tenants_take_turns_whatever_their_priorities_and_numbers_of_batches(api, site):
    other = await site.tenant("other")
    busy = [(await api.submit([source], priority=1)).id for source in await api.stocked(*orders(4))]
    for source in await other.stocked(*orders(2)):
        await other.submit([source], priority=500)

    is_busy_tenants = [batch_id in busy for batch_id in await turns(site, 6)]

    assert is_busy_tenants in ([True, False, True, False, True, True], [False, True, False, True, True, True])


async def test_the_estimate_follows_the_pace_so_far(api, site, monkeypatch):
    one_chunk_a_turn(monkeypatch)
    await api.define(chunkSize=1)
    batch = await api.submit(await api.stocked(*orders(4)))

    async def times():
        return await api.call("batch", "estimatedCompletionAt startedAt", id=batch.id)

    assert (await times()).estimatedCompletionAt is None
    await site.turn()
    await pass_time(site, hours=1)
    running = await times()
    assert counts(await api.batch(batch)) == {"succeeded": 1, "pending": 3}
    assert round(seconds_between(running.startedAt, running.estimatedCompletionAt) / 3600, 1) == 3
    await site.work()
    assert (await times()).estimatedCompletionAt is None
