"""A reference is converted once, and is free again wherever it was not converted."""

import asyncio

import pytest

from domain.batches import lease
from tests.deliveries.confirming import confirm, converted, reasons, rejection, retry, send, shipped, targets
from tests.documents.steps import void
from tests.invoicing.steps import credit
from tests.support.builders import SCHEDULED_INVOICING, codes, line, order, orders

SEVEN = shipped("S-1", TEA=7)


async def ignored(api, confirmation):
    receipt = await send(api, confirmation)
    (repeat,) = receipt.ignoredConfirmations
    assert (receipt.batches, receipt.recordsSubmitted, repeat.code) == ([], 0, "ALREADY_CONVERTED")
    return repeat.message


async def test_a_repeat_is_ignored_whatever_its_key_and_its_terms(api, site):
    await api.stocked(order("SO-1", line(4), line(20)))
    first = await send(api, SEVEN, SEVEN, shipped("S-1", TEA=6), key="k")
    assert codes(first.ignoredConfirmations + first.rejectedRecords) == [
        "ALREADY_CONVERTED",
        "REFERENCE_REUSED",
    ]
    assert await send(api, SEVEN, SEVEN, shipped("S-1", TEA=6), key="k") == first | {"replayed": True}
    assert (await rejection(api, SEVEN, key="k")).code == "SUBMISSION_KEY_REUSED"

    assert f"waits in batch {first.batches[0].number}" in await ignored(api, SEVEN)
    await site.work()
    await api.do("deleteBatch", batchId=first.batches[0].id)
    for same in (SEVEN, shipped("S-1 ", TEA="7.0"), shipped("S-1", lines={2: 3, 1: 4})):
        assert (
            await ignored(api, same)
            == 'The reference "S-1" of SO-1 is on INV-000001, so this repeat is ignored.'
        )
    for other in (
        shipped("S-1"),
        shipped("S-1", TEA=8),
        shipped("S-1", lines={1: 4}),
        shipped("S-1", lines={2: 7}),
    ):
        assert (await rejection(api, other)).code == "REFERENCE_REUSED"
    assert await converted(api) == [("S-1", [4, 3])]


async def test_a_repeat_of_all_stays_one_when_its_order_has_grown_or_closed(api):
    await api.stocked(order("SO-1"))
    await confirm(api, shipped("S-1"))

    for status in ("CONFIRMED", "CLOSED"):
        await api.save(order("SO-1", line(15), status=status))
        await ignored(api, shipped("S-1"))
        await ignored(api, shipped("S-1", TEA=10))


async def test_it_belongs_to_its_source_and_conversion(api):
    await api.stocked(*orders(2))

    await confirm(api, shipped("S-1", TEA=1), shipped("S-1", "SO-2", TEA=2))
    await confirm(api, shipped("S-1", TEA=3), conversion=SCHEDULED_INVOICING)

    assert await converted(api) == [("S-1", [1]), ("S-1", [2]), ("S-1", [3])]


async def test_calls_at_the_same_moment_take_it_once(api, site):
    await api.stocked(*orders(6))
    file = [shipped("S-1", f"SO-{n}", TEA=1) for n in range(1, 7)]

    receipts = await asyncio.gather(*(send(api, *file[n:], *file[:n]) for n in range(6)))
    await site.work()

    assert sum(each.recordsSubmitted for each in receipts) == len(await targets(api)) == 6


async def test_voiding_frees_it_and_crediting_does_not(api):
    (saved,) = await api.stocked(order("SO-1"))
    await confirm(api, SEVEN)

    await void(api, *await targets(api))
    await confirm(api, shipped("S-1", TEA=6))
    assert await converted(api) == [("S-1", [6])]

    await credit(api, *await targets(api), rebill=True)
    await ignored(api, shipped("S-1", TEA=6))
    await api.do("deleteDocument", documentId=saved.id)


@pytest.mark.parametrize("mutation", ["cancelBatch", "deleteBatch"])
async def test_a_batch_that_is_stopped_frees_it(api, mutation):
    await api.stocked(order("SO-1"))
    await api.do(mutation, batchId=(await send(api, SEVEN)).batches[0].id)

    await confirm(api, SEVEN)

    assert await converted(api) == [("S-1", [7])]


async def test_a_chunk_in_hand_keeps_it_though_its_batch_is_cancelled(api, site, gate):
    await api.define(actionName="tricky")
    await api.stocked(order("SO-1", attributes=gate.attributes))
    (batch,) = (await send(api, SEVEN)).batches
    working = asyncio.create_task(site.work())
    await gate.reached()
    await api.control("cancelBatch", batch)

    repeat = asyncio.create_task(send(api, SEVEN))  # it waits for the chunk in hand
    gate.open()
    assert codes((await repeat).ignoredConfirmations) == ["ALREADY_CONVERTED"]
    await working
    assert await converted(api) == [("S-1", [7])]


async def test_a_repeat_is_rejected_until_a_cancelled_batch_has_let_go(api, site):
    await api.stocked(order("SO-1"))
    (batch,) = (await send(api, SEVEN)).batches
    held = await lease.claim(site.db, site.worker)
    await api.control("cancelBatch", batch)

    assert (await rejection(api, SEVEN)).code == "BATCH_BUSY"

    await lease.release(site.db, held)
    await site.work()
    await confirm(api, SEVEN)


@pytest.mark.parametrize("is_run", [False, True])
async def test_a_failed_one_can_be_sent_again_and_a_retry_then_leaves_it(api, site, is_run):
    await api.save(order("SO-1", line(30)), order("SO-2"))
    (failed,) = await confirm(api, SEVEN, shipped("S-2", "SO-2"))
    await api.stock(TEA=100)
    await send(api, SEVEN)
    if is_run:
        await site.work()

    await retry(api, failed)

    assert await reasons(api, failed) == ["RETRY_SKIPPED", None]
    assert sorted(await converted(api)) == [("S-1", [7]), ("S-2", [10])]


async def test_one_that_is_being_retried_is_a_repeat(api, site):
    await api.save(order("SO-1", line(30)))
    (failed,) = await confirm(api, SEVEN)
    await api.stock(TEA=100)
    await api.control("retryFailedLines", failed)

    await ignored(api, SEVEN)

    await site.work()
    assert await converted(api) == [("S-1", [7])]


async def test_a_batch_that_fails_as_a_whole_frees_it(api, site):
    await api.define(maxAttempts=1)
    await api.stocked(order("SO-1", line(30)))
    (batch,) = (await send(api, SEVEN)).batches
    await api.define(active=False)
    await site.work()
    await api.define(active=True)
    assert (await api.batch(batch)).status == "FAILED"

    await confirm(api, SEVEN)
    await retry(api, batch)

    assert await converted(api) == [("S-1", [7])]


async def test_references_that_differ_only_in_letter_case_are_one(api):
    await api.stocked(order("SO-1"))
    both = await send(api, shipped("Süd-1", TEA=3), shipped("süd-1", TEA=3))
    await api.site.work()
    later = await send(api, shipped("SÜD-1", TEA=3))

    assert codes(both.ignoredConfirmations + later.ignoredConfirmations) == ["ALREADY_CONVERTED"] * 2
    assert (await rejection(api, shipped("SÜD-1", TEA=4))).code == "REFERENCE_REUSED"
    assert await converted(api) == [("Süd-1", [3])]


async def test_a_resend_in_other_letter_case_takes_over_from_a_failed_one(api):
    await api.save(order("SO-1"))
    (failed,) = await confirm(api, shipped("S-1", TEA=3))
    await api.stock(TEA=100)

    await confirm(api, shipped("s-1", TEA=3))
    await retry(api, failed)

    assert await converted(api) == [("s-1", [3])]
