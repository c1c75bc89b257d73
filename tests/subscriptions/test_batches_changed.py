from contextlib import asynccontextmanager

from graph.watch import Mailbox
from tests.batches.steps import after, pass_time, schedule
from tests.support.builders import order, orders


@asynccontextmanager
async def changes(client, first, **wanted):
    """The stream, once it has sent the open batch `first`, and so is sure to be listening."""
    async with client.subscribe("batchesChanged", "id status voidMessage", filter=wanted) as stream:
        assert (await anext(stream)).id == first.id
        yield stream


async def latest_until(stream, batch, status):
    """Each batch's last status, up to the message that gives this one that status."""
    latest = {}
    while latest.get(batch.id) != status:
        state = await anext(stream)
        latest[state.id] = state.status
    return latest


async def test_it_starts_with_the_open_batches_and_goes_on_with_new_and_changed_ones(api, site):
    saved = await api.stocked(*orders(4))
    await api.convert(saved[:1])
    scheduled, queued = await schedule(api, saved[1:2]), await api.submit(saved[2:3])

    async with changes(api, scheduled) as stream:
        assert (await anext(stream)).id == queued.id
        new = await api.convert(saved[3:])

        assert await latest_until(stream, new, "COMPLETED") in (
            {queued.id: "COMPLETED", new.id: "COMPLETED"},
            {queued.id: "PROCESSING", new.id: "COMPLETED"},
        )


async def test_a_batch_is_sent_as_it_leaves_the_status_filter_and_then_no_more(api):
    saved = await api.stocked(*orders(3))
    never = await schedule(api, saved[:1])
    leaving = await api.submit(saved[1:2])

    async with changes(api, leaving, status=["QUEUED"]) as stream:
        await after(api, "pauseBatch", leaving)
        assert await latest_until(stream, leaving, "PAUSED") == {leaving.id: "PAUSED"}

        for batch in (leaving, never):
            await after(api, "cancelBatch", batch)
        entering = await api.submit(saved[2:])
        assert await latest_until(stream, entering, "QUEUED") == {entering.id: "QUEUED"}


async def test_only_batches_in_scope_and_in_the_filter_are_sent(api, site):
    north = {"company": "ACME", "branch": "NORTH"}
    viewer, other = await site.user(api, "VIEWER", scopes=[north]), await site.tenant("other")
    own, *south = await api.stocked(order("SO-0"), *orders(2, branch="SOUTH"))
    await schedule(api, south[:1])
    batch = await schedule(api, [own])

    async with changes(viewer, batch) as scoped, changes(api, batch, **north) as filtered:
        await api.convert(south[1:])
        await other.convert(await other.stocked(order("SO-1")))
        await after(api, "cancelBatch", batch)

        for stream in (scoped, filtered):
            assert await latest_until(stream, batch, "CANCELLED") == {batch.id: "CANCELLED"}


async def test_no_batchs_last_state_is_missed_without_signals(api, no_signals):
    first, second = await api.stocked(*orders(2))
    earlier = await api.submit([first])

    async with changes(api, earlier) as stream:
        waited_for = {earlier.id, (await api.convert([second])).id, (await api.submit(allMatching={})).id}

        while waited_for:
            waited_for.remove((await stream.until(lambda state: state.status == "COMPLETED")).id)


async def test_a_change_to_a_long_finished_batch_arrives_without_a_signal(api, site, no_signals):
    first, second = await api.stocked(*orders(2))
    old = await api.convert([first])
    await pass_time(site, hours=1)
    marker = await schedule(api, [second])

    async with changes(api, marker) as stream:
        await api.do("voidBatchDocuments", batchId=old.id)
        await site.work()
        await after(api, "cancelBatch", marker)

        assert old.id in await latest_until(stream, marker, "CANCELLED")


async def test_a_filter_that_cannot_be_stored_is_invalid_input(api):
    async with api.subscribe("batchesChanged", "id", filter={"company": "a\x00"}) as stream:
        assert ([state async for state in stream], stream.error.extensions.code) == ([], "INVALID_INPUT")


async def test_a_subscriber_that_falls_behind_gets_each_batchs_newest_state_and_no_backlog():
    mailbox = Mailbox()

    for version in range(100):
        for batch_id in (1, 2):
            mailbox.put(batch_id, (batch_id, version))

    assert [await mailbox.take(), await mailbox.take()] == [(1, 99), (2, 99)]
