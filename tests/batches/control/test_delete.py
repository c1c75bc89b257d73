import asyncio

from tests.batches.steps import (
    chunk_in_hand,
    count_of,
    counts,
    held,
    invoices,
    reaches,
    schedule,
    very_large_from,
    with_trick,
)
from tests.support.builders import INVOICING, codes, line, order, orders


async def test_deleting_a_batch_releases_what_it_held_and_keeps_what_it_made(api, site):
    saved = await api.stocked(*orders(5))
    batches = [
        await api.convert(saved[:1]),
        await api.submit(saved[1:2]),
        await schedule(api, saved[2:3]),
        await api.submit(saved[3:4], totalParts=2),
        await api.submit(allMatching={}),
    ]

    for batch in batches:
        assert (await api.do("deleteBatch", "deletedId", batchId=batch.id)).deletedId == batch.id
        assert codes((await api.call("deleteBatch", batchId=batch.id)).errors) == ["NOT_FOUND"]

    assert (await count_of(api, "batches"), await site.turn()) == (0, None)
    assert [(await api.quantities(source))[0].available for source in saved] == [0, 10, 10, 10, 10]
    assert (await api.call("documents", "nodes { batch { id } }", kind="Invoice")).nodes == [{"batch": None}]


async def test_deleting_a_running_batch_drops_the_chunk_in_hand(api, site, gate):
    saved = await with_trick(api, gate.attributes)
    batch = await api.submit(saved)

    async with chunk_in_hand(site, gate):
        deleting = asyncio.create_task(api.do("deleteBatch", batchId=batch.id))
        await reaches(api, batch, lambda state: state is None)
    await deleting

    assert (await held(api, *saved), await invoices(api)) == ([0, 0, 0], 1)


async def test_a_very_large_batch_is_gone_at_once_and_released_in_slices(api, site, monkeypatch):
    batch = await api.submit(await api.stocked(*orders(5)))
    very_large_from(monkeypatch, 3)

    await api.do("deleteBatch", batchId=batch.id)
    assert await api.batch(batch) is None
    await site.turn()
    assert await count_of(api, "heldQuantities", conversion=INVOICING) == 3
    await site.work()

    assert await count_of(api, "heldQuantities", conversion=INVOICING) == 0
    assert await site.sql("select from batches union all select from batch_lines") == []


async def test_deleting_a_line_releases_it_and_recounts_only_an_open_batch(api, site):
    saved = await api.stocked(*orders(3))
    batch = await api.submit(saved)
    first, second, third = await api.lines(batch)

    await api.do("deleteBatchLine", lineId=first.id)
    open_batch = await api.batch(batch)
    assert (counts(open_batch), open_batch.requestedQuantity) == ({"pending": 2}, 20)
    assert await held(api, *saved) == [0, 10, 10]

    await site.work()
    await api.do("deleteBatchLine", lineId=second.id)
    assert (counts(await api.batch(batch)), await invoices(api)) == ({"succeeded": 2}, 2)
    listed = (await api.call("batch", "lines { totalCount nodes { id } }", id=batch.id)).lines
    assert listed == {"totalCount": 1, "nodes": [{"id": third.id}]}


async def test_deleting_the_last_waiting_line_of_a_running_batch_lets_it_complete(api, site, gate):
    saved = await with_trick(api, gate.attributes)
    batch = await api.submit(saved)

    async with chunk_in_hand(site, gate):
        await api.do("deleteBatchLine", lineId=(await api.lines(batch))[2].id)

    batch = await api.batch(batch)
    assert (batch.status, counts(batch), await held(api, *saved)) == ("COMPLETED", {"succeeded": 2}, [0] * 3)


async def test_documents_keep_their_maker_and_batch_number_when_the_batch_is_deleted(api, site):
    batch = await (await site.user(api)).convert(await api.stocked(order("SO-1", line())))

    await api.do("deleteBatch", batchId=batch.id)

    (invoice,) = (
        await api.call("documents", "nodes { batchNumber createdBy { name } }", kind="Invoice")
    ).nodes
    assert (invoice.batchNumber, invoice.createdBy.name) == (batch.number, "clerk")
