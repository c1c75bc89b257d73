import asyncio
import time
from itertools import pairwise

import pytest
from websockets.exceptions import ConnectionClosedError

from tests.batches.steps import NO_SUCH_ID, after, counts, from_now, one_chunk_a_turn, save_many
from tests.support.builders import orders
from tests.support.client import BATCH, operation, parse
from tests.support.site import eventually


def follow(api, batch, selection=BATCH):
    return api.subscribe("batchProgress", selection, id=batch.id)


async def rest(stream):
    return [state async for state in stream]


async def hub_listens(site):
    await eventually(lambda: site.db.signals.redis.client_list("pubsub"))


async def test_progress_is_newer_committed_states_at_about_ten_a_second_and_then_the_end(
    api, site, no_polling
):
    await api.define(chunkSize=1)
    await save_many(api, orders(150))
    batch = await api.submit(allMatching={})
    await hub_listens(site)

    async with follow(api, batch) as stream:
        assert await anext(stream) == batch
        started = time.monotonic()
        states, _ = await asyncio.gather(rest(stream), site.work())
        seconds = time.monotonic() - started

    assert (stream.error, states[-1]) == (None, await api.batch(batch))
    assert [state.isFinished for state in states] == [False] * (len(states) - 1) + [True]
    assert all(earlier.version < later.version for earlier, later in pairwise([batch, *states]))
    assert all(state.processedQuantity == 10 * counts(state).get("succeeded", 0) for state in states)
    assert 2 <= len(states) <= 2 + 12 * seconds


async def test_a_finished_batch_is_sent_once(api):
    batch = await api.convert(await api.stocked(*orders(1)))

    async with follow(api, batch) as stream:
        assert (await rest(stream), stream.error) == ([batch], None)


async def test_nested_fields_are_fresh_in_each_message(api, site, monkeypatch):
    one_chunk_a_turn(monkeypatch)
    await api.define(chunkSize=1)
    batch = await api.submit(await api.stocked(*orders(3)))
    nested = """succeededLines resultDocuments { totalCount } lines { nodes { sourceLine {
        quantities(conversion: "sales.order-to-invoice") { pending } } } }"""

    async with follow(api, batch, nested) as stream:
        for done in range(4):
            state = await stream.until(lambda state, done=done: state.succeededLines == done)
            assert state.resultDocuments.totalCount == done
            pending = [each.sourceLine.quantities.pending for each in state.lines.nodes]
            assert pending == [0] * done + [10] * (3 - done)
            await site.turn()


async def test_a_failed_attempt_or_a_pause_does_not_end_the_stream(api, site):
    batch = await api.submit(await api.stocked(*orders(1)))

    async with follow(api, batch) as stream:
        await after(api, "pauseBatch", batch)
        await stream.until(lambda state: state.status == "PAUSED")
        await after(api, "resumeBatch", batch)
        await api.define(active=False)
        await site.work()
        await stream.until(lambda state: state.status == "FAILED")
        await after(api, "cancelBatch", batch)

        assert (await rest(stream))[-1].status == "CANCELLED"


async def test_the_last_state_arrives_without_a_signal(api, site, no_signals):
    batch = await api.submit(await api.stocked(*orders(3)))

    async with follow(api, batch) as stream:
        await anext(stream)
        await site.work()

        assert (await rest(stream))[-1].status == "COMPLETED"


async def test_signals_arrive_again_after_redis_has_dropped_its_subscribers(api, site, no_polling):
    batch = await api.submit(await api.stocked(*orders(1)))
    await hub_listens(site)

    async with follow(api, batch) as stream:
        await anext(stream)
        assert await site.db.signals.redis.client_kill_filter(_type="pubsub")
        await hub_listens(site)
        await site.work()

        assert (await rest(stream))[-1].status == "COMPLETED"


@pytest.mark.parametrize("without", ["no_signals", "no_polling"])
async def test_a_deletion_ends_the_stream_with_its_own_code(api, site, without, request):
    request.getfixturevalue(without)
    batch = await api.submit(await api.stocked(*orders(1)))
    await hub_listens(site)

    async with follow(api, batch) as stream:
        await anext(stream)
        await api.do("deleteBatch", batchId=batch.id)

        assert (await rest(stream), stream.error.extensions.code) == ([], "BATCH_DELETED")


async def test_a_batch_out_of_reach_is_not_found_like_one_that_does_not_exist(api, site):
    batch = await api.submit(await api.stocked(*orders(1)))
    south = await site.user(api, "VIEWER", scopes=[{"company": "ACME", "branch": "SOUTH"}])
    asked = [(api, NO_SUCH_ID), (api, "x\x00"), (south, batch.id), (await site.tenant("other"), batch.id)]

    errors = []
    for client, batch_id in asked:
        async with client.subscribe("batchProgress", "id", id=batch_id) as stream:
            assert await rest(stream) == []
            errors.append((stream.error.extensions.code, stream.error.message))

    assert set(errors) == {("NOT_FOUND", errors[0][1])}


async def test_streams_end_when_their_credential_is_revoked_or_expires_and_others_go_on(api, site):
    batch = await api.submit(await api.stocked(*orders(1)))
    revoked = await site.user(api, "VIEWER")
    expiring = await site.user(api, "VIEWER", expiresAt=from_now(seconds=3))

    async with (
        follow(expiring, batch) as expired,
        follow(revoked, batch) as progress,
        revoked.subscribe("batchesChanged", "id") as changes,
        follow(api, batch) as lasting,
    ):
        await asyncio.gather(anext(progress), anext(changes))
        await api.do("revokeApiKey", apiKeyId=revoked.key_id)

        with pytest.raises(ConnectionClosedError, match="4403"):
            await rest(expired)
        for stream in (progress, changes):
            await rest(stream)
            assert stream.error.extensions.code == "UNAUTHENTICATED"
        await site.work()
        assert (await rest(lasting))[-1].status == "COMPLETED"


@pytest.mark.parametrize("accept", ["text/event-stream", 'multipart/mixed;subscriptionSpec="1.0"'])
async def test_progress_is_also_streamed_over_http(api, site, accept):
    batch = await api.submit(await api.stocked(*orders(1)))
    body = {"query": operation("batchProgress", "status", ["id"]), "variables": {"id": batch.id}}

    statuses = []
    async with site.http.stream(
        "POST", "/graphql", json=body, headers=api.headers | {"Accept": accept}
    ) as sent:
        async for text in sent.aiter_lines():
            if "batchProgress" in text:
                message = parse(text.removeprefix("data: "))
                statuses.append(message.get("payload", message).data.batchProgress.status)
                await site.work()

    assert (statuses[0], statuses[-1]) == ("QUEUED", "COMPLETED")
