"""However returns of one invoice meet, they never exceed it, and a preview says what the run does."""

import asyncio
from dataclasses import replace

import pytest

from tests.batches.steps import sessions_wait
from tests.invoicing.steps import CREDITING, CREDITING_RETURNS, invoiced, made, previewed, totals
from tests.refunds.returning import BOOK, credited, problems, refund, returned, sale, void
from tests.support.builders import codes, pick


@pytest.fixture
async def invoice(api):
    return (await invoiced(api, sale()))[0]


@pytest.mark.parametrize(
    ("definition", "branches"),
    [
        ({}, ["NORTH"]),
        ({"chunkSize": 1}, ["NORTH"]),
        ({"bulkExecution": False}, ["NORTH"]),
        ({}, ["NORTH", "NORTH", "SOUTH", "SOUTH"]),
    ],
    ids=["one chunk", "several chunks", "record by record", "two branches"],
)
async def test_each_return_sees_those_before_it(site, api, invoice, definition, branches):
    await api.define(CREDITING_RETURNS, **definition)
    given = [returned(BOOK), refund("100"), returned(BOOK), refund("100")]
    for n, (each, branch) in enumerate(zip(given, branches * 4, strict=False)):
        each.update(number=f"SR-{n}", branch=branch, date=f"2026-03-0{n + 1}")
    await api.save(*given)

    preview = await previewed(api, allMatching={}, conversion=CREDITING_RETURNS)
    await api.try_submit(allMatching={}, conversion=CREDITING_RETURNS)
    await site.work()

    assert (preview.total[0].amount, codes(preview.rejectedRecords)) == (207, ["EXCEEDS_INVOICE"] * 2)
    assert sorted(await totals(api, "CreditNote")) == [100, 107]


async def side_by_side(site, second):
    """A worker has decided its chunk and waits for its numbers, and meanwhile `second` starts."""
    async with site.db.transaction("select from series where kind = 'CreditNote' for update"):
        first = asyncio.create_task(site.turn())
        await sessions_wait(site)
        other = asyncio.create_task(second())
        await sessions_wait(site, 2)
    await first
    return await other


@pytest.mark.parametrize("order", [("return", "return"), ("return", "invoice"), ("invoice", "return")])
async def test_two_batches_at_once_take_turns(site, api, invoice, order):
    await credited(api, refund("2.26", number="FIRST"))
    batches = []
    for n, sort in enumerate(order):
        if sort == "return":
            given = await api.save(refund("150", number=f"SR-{n}"))
            batches.append(await api.submit(given, conversion=CREDITING_RETURNS, priority=n))
        else:
            half = [pick(each, "0.75") for each in invoice.lines.nodes]
            batches.append(await api.submit(lines=half, conversion=CREDITING, priority=n))

    await side_by_side(site, lambda: site.turn(replace(site.worker, name="other")))

    assert [[reason for reason, _ in await problems(api, each)] for each in batches] == [
        [],
        ["EXCEEDS_INVOICE"],
    ]


async def test_an_invoice_is_not_voided_under_a_chunk_that_credits_it(site, api, invoice):
    await void(api, *await credited(api, refund("1", number="FIRST")))
    await api.submit(await api.save(refund("1")), conversion=CREDITING_RETURNS)

    assert codes(await side_by_side(site, lambda: void(api, invoice))) == ["DOCUMENT_LOCKED"]


async def test_a_line_that_a_return_takes_first_is_skipped_by_the_batch_that_holds_it(site, api, invoice):
    holding = await api.submit([invoice], conversion=CREDITING, priority=200)

    await credited(api, returned(BOOK))

    assert ((await api.batch(holding)).skippedLines, await totals(api, "CreditNote")) == (1, [107, 119])


async def test_a_retry_credits_once_there_is_room_and_a_deleted_batch_keeps_its_credits(site, api, invoice):
    given = await api.save(refund("200"), refund("100", number="SR-2"))
    batch = await api.convert(given, conversion=CREDITING_RETURNS)
    await void(api, *await made(api, "CreditNote"))

    await api.control("retryFailedLines", batch)
    await site.work()
    await api.do("deleteBatch", batchId=batch.id)
    await site.work()

    assert await totals(api, "CreditNote") == [100]
    again = await api.convert(given[:1], conversion=CREDITING_RETURNS)
    assert [reason for reason, _ in await problems(api, again)] == ["EXCEEDS_INVOICE"]
