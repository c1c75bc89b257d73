from decimal import Decimal

from tests.documents.steps import offered
from tests.support.builders import line, order, orders, pick


async def test_two_orders_and_half_a_line_make_one_line_level_batch(api):
    *whole, third = await api.stocked(*orders(3, lines=2))

    batch = await api.convert(whole, lines=[pick(third.lines.nodes[0], 5)])

    assert (batch.status, batch.processingMode, batch.succeededLines) == ("COMPLETED", "LINE_LEVEL", 5)
    assert len(await api.documents()) == 3
    assert [each.available for each in await api.quantities(third)] == [5, 10]
    assert await offered(api) == ["SO-3"]


async def test_lines_without_stock_fail_alone_and_a_retry_invoices_them(api, site):
    plain = [order(f"SO-{n}", *[line()] * (3 if n <= 6 else 2)) for n in range(1, 11)]
    cut = order("SO-11", line(40), line())
    short = order("SO-12", line(), line(item="MILK"), line(item="RICE"))
    await api.stock(TEA=1000, MILK=0)
    saved = await api.save(*plain, cut, short)

    batch = await api.convert(saved, lines=[pick(saved[10].lines.nodes[0], 25)])

    assert (batch.status, batch.totalLines) == ("COMPLETED_WITH_ERRORS", 31)
    assert (batch.succeededLines, batch.failedLines) == (29, 2)
    assert [(problem.reason, problem.lines) for problem in batch.problems] == [("NO_STOCK", 2)]
    assert (await api.quantities(saved[10]))[0].pending == 15

    await api.stock(MILK=10, RICE=10)
    assert (await api.control("retryFailedLines", batch)).batch.status == "QUEUED"
    await site.work()

    batch = await api.batch(batch)
    assert (batch.status, batch.succeededLines, batch.problems, batch.errorMessage) == (
        "COMPLETED",
        31,
        [],
        None,
    )
    made = {
        each.resultDocument.number for each in await api.lines(batch) if each.sourceDocumentNumber == "SO-12"
    }
    assert made == {"INV-000012", "INV-000013"}


async def test_a_submission_is_split_by_company_and_branch(api):
    saved = await api.stocked(order("SO-1"), order("SO-2", branch="SOUTH"), order("SO-3", company="BETA"))

    receipt = (await api.try_submit(saved)).receipt

    places = [(batch.number, batch.company, batch.branch, batch.totalLines) for batch in receipt.batches]
    assert places == [
        ("CVB-000001", "ACME", "NORTH", 1),
        ("CVB-000002", "ACME", "SOUTH", 1),
        ("CVB-000003", "BETA", "NORTH", 1),
    ]


async def test_a_line_with_some_stock_succeeds_for_that_much(api):
    await api.stock(TEA=4)
    (source,) = await api.save(order("SO-1", line(10)))

    batch = await api.convert([source])

    assert (batch.status, batch.processedQuantity, batch.shortLines) == ("COMPLETED", 4, 1)
    assert batch.problems[0].reason == "PARTLY_CONVERTED"
    (quantities,) = await api.quantities(source)
    assert (quantities.pending, quantities.held, await api.on_hand("TEA")) == (6, 0, 0)


async def test_orders_in_one_chunk_share_stock_in_order(api):
    await api.stock(TEA=10)

    batch = await api.convert(await api.save(order("SO-1", line(6)), order("SO-2", line(6))))

    assert [each.processedQuantity for each in await api.lines(batch)] == [6, 4]


async def test_an_order_larger_than_a_chunk_makes_one_invoice(api):
    await api.convert(await api.stocked(*orders(1, lines=120)))

    (invoice,) = await api.documents()
    assert (len(invoice.lines.nodes), invoice.netAmount) == (120, Decimal("2400.00"))


async def test_a_record_that_always_raises_fails_alone_and_leaves_no_gap(api):
    await api.define(actionName="tricky")
    given = orders(30)
    given[11]["attributes"] = {"trick": "raise"}

    batch = await api.convert(await api.stocked(*given))

    assert [invoice.number for invoice in await api.documents()] == [f"INV-{n:06}" for n in range(1, 30)]
    (failed,) = [each for each in await api.lines(batch) if each.status == "FAILED"]
    assert (failed.sourceDocumentNumber, failed.reason, failed.attemptCount) == (
        "SO-12",
        "UNEXPECTED_ERROR",
        3,
    )
    assert batch.status == "COMPLETED_WITH_ERRORS"
