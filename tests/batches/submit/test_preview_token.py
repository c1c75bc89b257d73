"""A selection with its preview's token converts nothing that the preview did not count, and for no more."""

import pytest

from tests.batches.steps import after, counts, outcomes, schedule
from tests.support.builders import SCHEDULED_INVOICING, codes, ids, line, order, orders, pick, selection_input

CHANGED = ("SKIPPED", "SELECTION_CHANGED")


async def token(api, records=(), **fields):
    return (await api.call("previewConversion", "token", selection=selection_input(records, **fields))).token


async def billed(api):
    return sum(invoice.netAmount for invoice in await api.documents())


async def test_a_select_all_leaves_out_what_has_arrived_or_grown(api):
    await api.stocked(*orders(3))
    previewed = await token(api, allMatching={})
    await api.save(order("SO-2", line(5000)), order("LARGE", line(9000)), order("SO-3"))

    batch = await api.convert(allMatching={}, previewToken=previewed)

    assert await billed(api) == 40
    assert await outcomes(api, batch) == [("SUCCEEDED", None), CHANGED] * 2
    assert "SO-2" in batch.problems[0].example


async def test_a_save_that_began_before_the_preview_and_committed_after_it_is_left_out(api, site):
    await api.stocked(*orders(2))
    async with site.db.transaction() as tx:
        await tx.command("update documents set edited_in = default where number = 'SO-2'")
        await api.save(order("LATER", branch="SOUTH"))
        previewed = await token(api, allMatching={"branch": "NORTH"})

    batch = await api.convert(allMatching={"branch": "NORTH"}, previewToken=previewed)

    assert await outcomes(api, batch) == [("SUCCEEDED", None), CHANGED]


async def test_what_a_void_a_cancel_or_a_release_has_freed_since_is_left_out(api):
    voided, cancelled, released, _ = await api.stocked(*orders(4))
    await api.convert([voided])
    holder = await schedule(api, [cancelled])
    await api.do("holdDocuments", documentIds=[released.id])
    previewed = await token(api, allMatching={})
    await api.do("voidDocuments", documentIds=ids(await api.documents()))
    await after(api, "cancelBatch", holder)
    await api.do("holdDocuments", documentIds=[released.id], onHold=False)

    batch = await api.convert(allMatching={}, previewToken=previewed)

    assert await outcomes(api, batch) == [CHANGED] * 3 + [("SUCCEEDED", None)]


@pytest.mark.parametrize("staging_limit", [None, 0])
async def test_a_picked_record_that_grew_is_left_out(api, site, staging_limit):
    await api.define(syncStagingLimit=staging_limit)
    saved = await api.stocked(*orders(2))
    previewed = await token(api, saved)
    await api.save(order("SO-1", line(), line(99)))

    receipt = (await api.try_submit(saved, previewToken=previewed)).receipt
    await site.work()

    problems = (await api.batch(receipt.batches[0])).problems
    assert codes(receipt.rejectedRecords) + [each.reason for each in problems] == ["SELECTION_CHANGED"]
    assert await billed(api) == 20


async def test_a_typed_quantity_on_a_line_that_was_converted_since_is_refused(api):
    (saved,) = await api.stocked(order("SO-1"))
    typed = [pick(saved.lines.nodes[0], 4)]
    previewed = await token(api, lines=typed)
    await api.convert(lines=typed)

    assert codes((await api.try_submit(lines=typed, previewToken=previewed)).errors) == ["SELECTION_CHANGED"]


async def test_a_price_that_rises_while_the_batch_waits_is_not_billed(api, site):
    saved = await api.stocked(*orders(2))
    batch = await api.submit(saved, previewToken=await token(api, saved))
    await api.save(order("SO-1", line(price=50)), order("SO-2", accountName="Renamed"))

    await site.work()

    assert await outcomes(api, batch) == [CHANGED, ("SUCCEEDED", None)]


async def test_parts_with_their_own_tokens_do_not_outdate_each_other(api, site):
    (saved,) = await api.stocked(order("SO-1", line(), line()))
    parts = [{"lines": [pick(saved.lines.nodes[0])]}, {"documentIds": [saved.id]}]
    tokens = [await token(api, **part) for part in parts]

    for number, (part, own) in enumerate(zip(parts, tokens, strict=True), 1):
        batch = await api.submit(**part, previewToken=own, key="both", part=number, totalParts=2)
    await site.work()

    assert counts(await api.batch(batch)) == {"succeeded": 2}


async def test_a_token_serves_only_the_selection_and_criteria_that_it_counted(api):
    await api.stocked(order("SO-1"), order("SO-2", status="DRAFT"))
    north, everything = await token(api, allMatching={"branch": "NORTH"}), await token(api, allMatching={})
    other = await token(api, conversion=SCHEDULED_INVOICING, allMatching={})
    await api.define(criteria=[])

    for given in (north, everything, other, "", "nonsense.1:2:"):
        assert codes((await api.try_submit(allMatching={}, previewToken=given)).errors) == [
            "SELECTION_CHANGED"
        ]


async def test_rows_restored_from_a_busier_server_count_as_seen(api, site):
    saved = await api.stocked(order("SO-1"))
    await site.sql("update documents set edited_in = '99999999999', repriced_in = '99999999999'")

    assert counts(await api.convert(saved, previewToken=await token(api, saved))) == {"succeeded": 1}


async def test_a_retry_does_not_bill_the_same_figures_in_another_currency(api, site):
    saved = await api.save(order("SO-1", currency="JPY"))
    batch = await api.convert(saved, previewToken=await token(api, saved))
    await api.stocked(order("SO-1", currency="GBP"))

    await after(api, "retryFailedLines", batch)
    await site.work()

    assert await outcomes(api, batch) == [CHANGED]


async def test_a_select_all_says_how_many_of_the_previewed_records_are_gone(api):
    held, deleted, taken, _ = await api.stocked(*orders(4))
    previewed = await token(api, allMatching={})
    await api.do("holdDocuments", documentIds=[held.id])
    await api.do("deleteDocument", documentId=deleted.id)
    await api.convert([taken])

    (notice,) = (await api.try_submit(allMatching={}, previewToken=previewed)).receipt.rejectedRecords

    assert (notice.code, "3 records" in notice.message) == ("SELECTION_CHANGED", True)


async def test_crediting_previewed_invoices_that_are_all_credited_since_makes_no_batch(api):
    await api.convert(await api.stocked(order("SO-1")))
    crediting = {"conversion": "sales.invoice-to-credit-note", "allMatching": {"numbers": ["INV-000001"]}}
    previewed = await token(api, **crediting)
    await api.convert(**crediting)

    refused = await api.try_submit(**crediting, previewToken=previewed)

    assert (codes(refused.errors), refused.receipt) == (["SELECTION_CHANGED"], None)
    assert (await api.call("batches", "totalCount")).totalCount == 2
