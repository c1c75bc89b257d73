"""What a batch's documents come to, and what stock it lacks."""

from tests.batches.steps import outcomes
from tests.support.builders import line, order

TOTALS = "totals { currency documents voidDocuments netAmount taxAmount totalAmount }"
SHORTAGES = "shortages { totalCount nodes { item lines quantity onHand missingQuantity } }"


async def shortages(api, batch):
    page = (await api.call("batch", SHORTAGES, id=batch.id)).shortages
    assert page.totalCount == len(page.nodes)
    return [(s.item, s.lines, s.quantity, s.onHand, s.missingQuantity) for s in page.nodes]


async def test_totals_are_by_currency_and_leave_out_void_documents(api):
    taxed = line(10, price=2, taxPercent="20")
    await api.convert(await api.stocked(order("SO-0")))
    saved = await api.save(order("SO-1", taxed), order("SO-2", taxed), order("SO-3", taxed, currency="EUR"))
    batch = await api.convert(saved)
    await api.do("voidDocuments", documentIds=[(await api.lines(batch))[0].resultDocument.id])

    totals = (await api.call("batch", TOTALS, id=batch.id)).totals

    assert [
        (t.currency, t.documents, t.voidDocuments, t.netAmount, t.taxAmount, t.totalAmount) for t in totals
    ] == [
        ("EUR", 1, 0, 20, 4, 24),
        ("GBP", 1, 1, 20, 4, 24),
    ]


async def test_shortages_add_up_failed_and_short_lines_and_follow_stock_and_later_batches(api):
    await api.stock(TEA=4)
    saved = await api.save(
        order("SO-1", line(10)), order("SO-2", line(5), line(3, "HONEY")), order("SO-3", line(2, "HONEY"))
    )
    batch = await api.convert(saved)
    assert await shortages(api, batch) == [("HONEY", 2, 5, None, 5), ("TEA", 2, 11, 0, 11)]

    await api.stock(HONEY=3, TEA=20)
    await api.convert(saved[2:])
    assert await shortages(api, batch) == [("HONEY", 1, 3, 1, 2), ("TEA", 2, 11, 20, 0)]

    await api.define(checksStock=False)
    assert await shortages(api, batch) == []


async def test_lines_that_take_no_stock_are_no_shortage_when_a_whole_record_fails(api):
    await api.define(bulkExecution=False)
    lines = line(5), line(1, "POST", stocked=False), line(1, "COUPON", -1)
    batch = await api.convert(await api.save(order("SO-1", *lines)))

    assert (batch.failedLines, await shortages(api, batch)) == (3, [("TEA", 1, 5, None, 5)])


async def test_a_batch_whose_failed_lines_are_deleted_offers_no_retry_and_can_be_recounted(api):
    batch = await api.convert(await api.save(order("SO-1", line(), line(), line())))
    first, second, third = await api.lines(batch)
    shown = "failedLines hasDeletedLines canRetry problems { lines }"

    async def after_deleting(deleted, **arguments):
        await api.do("deleteBatchLine", lineId=deleted.id, **arguments)
        return list((await api.call("batch", shown, id=batch.id)).values())

    assert await after_deleting(first) == [3, True, True, [{"lines": 3}]]
    assert await after_deleting(second, recount=True) == [1, False, True, [{"lines": 1}]]
    assert await after_deleting(third) == [1, True, False, [{"lines": 1}]]


async def test_the_event_of_a_finished_batch_counts_its_short_lines(api, site):
    await api.stock(TEA=4)
    batch = await api.convert(await api.save(order("SO-1")))

    (event,) = await site.sql("select data from events where type = 'BATCH_FINISHED'")
    assert (event["data"]["shortLines"], await outcomes(api, batch)) == (
        1,
        [("SUCCEEDED", "PARTLY_CONVERTED")],
    )
