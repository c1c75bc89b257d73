"""What subscriptions cost while they wait."""

import asyncio
from contextlib import AsyncExitStack

from tests.batches.steps import after, schedule
from tests.speed.meter import statements
from tests.support.builders import BRANCH, COMPANY, SCHEDULED_INVOICING, orders
from tests.support.site import eventually

IDLE = 30


def reads_of_batches(texts):
    return [text for text in texts if "FROM batches" in text and "array_agg" not in text]


async def subscribe(stack, clients_and_filters):
    """The streams, once each has read the open batches and so is listening."""
    with statements() as texts:
        streams = [
            await stack.enter_async_context(client.subscribe("batchesChanged", "id status", filter=wanted))
            for client, wanted in clients_and_filters
        ]
        await eventually(lambda: sum("completed_at IS NULL" in text for text in texts) == len(streams))
    return streams


async def test_idle_filters_and_scopes_share_one_poll(site, api, monkeypatch):
    monkeypatch.setattr("graph.live.POLL_SECONDS", 0.1)
    scoped = [await site.user(api, name=f"u{n}", scopes=[{"company": f"C{n}"}]) for n in range(IDLE)]
    async with AsyncExitStack() as stack:
        await subscribe(stack, [(api, {"number": f"N-{n}"}) for n in range(IDLE)] + [(u, {}) for u in scoped])

        with statements() as texts:
            await asyncio.sleep(0.5)

    assert len([text for text in texts if "FROM batches" in text]) < IDLE


async def test_a_change_is_read_once_and_reaches_just_the_filters_that_it_passes(api, monkeypatch):
    monkeypatch.setattr("graph.live.POLL_SECONDS", 3_600)
    batch = await schedule(api, await api.stocked(*orders(1)))
    key = (await api.call("batch", "submissionKey", id=batch.id)).submissionKey
    whole = {"conversion": SCHEDULED_INVOICING, "company": COMPANY, "branch": BRANCH}
    whole |= {"number": batch.number, "submissionKey": key}
    passed = [{}, whole, *({name: value} for name, value in whole.items())]
    missed = [whole | {name: f"other-{n}"} for name in whole for n in range(IDLE // len(whole))]
    async with AsyncExitStack() as stack:
        streams = await subscribe(stack, [(api, wanted) for wanted in passed + missed])

        with statements() as texts:
            await after(api, "cancelBatch", batch)
            for stream in streams[: len(passed)]:
                await stream.until(lambda state: state.status == "CANCELLED")

        assert len(reads_of_batches(texts)) < len(passed)
        waiting = [asyncio.ensure_future(anext(stream)) for stream in streams[len(passed) :]]
        assert (await asyncio.wait(waiting, timeout=0.2))[0] == set()
        for each in waiting:
            each.cancel()
