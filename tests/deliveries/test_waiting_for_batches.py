"""Batch.whenFinished."""

import asyncio

import pytest

from graph.live import Hub
from graph.types.batches import waiting
from tests.support.builders import order, selection_input
from tests.support.site import eventually

MADE = "isFinished status resultDocuments { nodes { number } }"


@pytest.fixture
def waits(monkeypatch):
    """The batch of each wait that has begun."""
    begun, listening = [], Hub.listening
    monkeypatch.setattr(Hub, "listening", lambda *given: (begun.append(given[-1]), listening(*given))[1])
    monkeypatch.setattr(waiting, "WAITING_SECONDS", 600)
    return begun


def wait_for(api, batch, seconds=600):
    return api.call("batch", f"whenFinished(seconds: {seconds}) {{ {MADE} }}", id=batch.id)


async def test_a_shipment_is_one_call_and_so_is_its_repeat(api, site, waits):
    saved = await api.stocked(order("SO-1"), order("SO-2", branch="SOUTH"))
    warehouse = await site.user(api, "SUBMITTER")
    given = {"submissionKey": "shipment-1", "selection": selection_input(saved)}
    selection = f"receipt {{ batches {{ whenFinished(seconds: 600) {{ {MADE} }} }} }}"

    call = asyncio.create_task(warehouse.do("submitConversion", selection, input=given))
    await eventually(lambda: len(waits) == 2)
    await site.work()
    answer = await call

    ended = [batch.whenFinished for batch in answer.receipt.batches]
    assert [(batch.isFinished, batch.status) for batch in ended] == [(True, "COMPLETED")] * 2
    assert sorted(batch.resultDocuments.nodes[0].number for batch in ended) == ["INV-000001", "INV-000002"]
    assert await warehouse.do("submitConversion", selection, input=given) == answer


async def test_waiting_holds_no_connection(api, site, waits):
    """Were each wait to hold one, the work would get none."""
    batch = await api.submit(await api.stocked(order("SO-1")))
    viewers = [await site.user(api, "VIEWER") for _ in range(8)]
    calls = [asyncio.create_task(wait_for(viewer, batch)) for viewer in viewers * 8]
    await eventually(lambda: len(waits) == 64)

    assert await site.sql("select from pg_stat_activity where state = 'idle in transaction'") == []
    assert (await api.batch(batch)).status == "QUEUED"
    await site.work()

    assert {answer.whenFinished.status for answer in await asyncio.gather(*calls)} == {"COMPLETED"}


async def test_it_needs_no_signal(api, site, waits, monkeypatch):
    batch = await api.submit(await api.stocked(order("SO-1")))
    monkeypatch.setattr(site.db.signals, "announce", lambda *_, **__: None)
    call = asyncio.create_task(wait_for(api, batch))
    await eventually(lambda: waits)

    await site.work()

    assert (await call).whenFinished.isFinished


async def test_the_wait_is_bounded_for_the_whole_operation(api, monkeypatch):
    batch = await api.submit(await api.stocked(order("SO-1")))
    for seconds in (-1, 0, 1):
        assert (await wait_for(api, batch, seconds)).whenFinished.status == "QUEUED"

    monkeypatch.setattr(waiting, "WAITING_SECONDS", 0.1)
    deadlines, timeout_at = [], asyncio.timeout_at
    monkeypatch.setattr(asyncio, "timeout_at", lambda when: (deadlines.append(when), timeout_at(when))[1])
    nested = "whenFinished(seconds: 2000000000) { whenFinished(seconds: 2000000000) { status } }"
    assert (await api.call("batch", nested, id=batch.id)).whenFinished.whenFinished.status == "QUEUED"
    assert deadlines == deadlines[:1] * 2


async def test_a_batch_that_is_deleted_meanwhile(api, waits):
    batch = await api.submit(await api.stocked(order("SO-1")))
    call = asyncio.create_task(api.error_of("batch", "whenFinished(seconds: 600) { id }", id=batch.id))
    await eventually(lambda: waits)

    await api.do("deleteBatch", batchId=batch.id)

    assert await call == ("BATCH_DELETED", f"{batch.number} has been deleted.")
