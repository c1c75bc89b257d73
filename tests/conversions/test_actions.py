from decimal import Decimal

from domain import limits
from domain.conversions.actions import registry
from domain.conversions.actions.api import Action, Result, StockUse
from tests.support.builders import CONSOLIDATE, INVOICING, codes, line, order, orders, pick


async def install(api, monkeypatch, convert, **traits):
    action = type("Custom", (Action,), {"convert": staticmethod(convert), **traits})()
    monkeypatch.setitem(registry.installed(), "custom", action)
    await api.define(actionName="custom", checksStock=action.stock_use is StockUse.TAKES)


async def sizes(api):
    return [len(invoice.lines.nodes) for invoice in await api.documents()]


async def test_copy_makes_one_document_a_record_and_moves_no_stock(api):
    await api.define(actionName="copy", checksStock=False, targetKind="Quote")
    await api.stock(TEA=1)

    await api.convert(await api.save(*orders(2, lines=2, account="A")))

    assert [(d.number, d.netAmount) for d in await api.documents("Quote")] == [
        ("QUO-000001", 40),
        ("QUO-000002", 40),
    ]
    assert await api.on_hand("TEA") == 1
    assert not (await api.call("conversion", "runsInBulk", key=INVOICING)).runsInBulk


async def test_an_action_gets_a_chunk_only_if_it_and_its_definition_are_bulk(api, monkeypatch):
    saved = await api.save(*orders(3))
    calls = []

    def note_call(work):
        calls.append(len(work.records))
        return Result()

    cases = [
        (True, {}, [3]),
        (False, {}, [1, 1, 1]),
        (True, {"chunkSize": 2}, [2, 1]),
        (True, {"bulkExecution": False}, [1, 1, 1]),
        (True, {"bulkExecution": True, "transactionPerRecord": True}, [1, 1, 1]),
    ]
    for bulk, changes, expected in cases:
        await install(api, monkeypatch, note_call, bulk=bulk)
        await api.define(**changes)
        calls.clear()

        batch = await api.convert(saved)

        assert calls == expected
        assert (batch.status, batch.skippedLines) == ("COMPLETED", 3)
        assert batch.problems[0].reason == "NOTHING_PRODUCED"


async def test_without_bulk_execution_one_short_line_fails_its_whole_record(api):
    await api.define(bulkExecution=False)
    await api.stock(TEA=15, RICE=9)
    saved = await api.save(order("SO-1", line(), line(item="RICE")), order("SO-2"), order("SO-3"))

    assert codes((await api.try_submit(saved, options=CONSOLIDATE)).errors) == ["INVALID_INPUT"]
    batch = await api.convert(saved)

    assert [each.reason for each in await api.lines(batch)] == ["NO_STOCK", "NO_STOCK", None, "NO_STOCK"]
    assert (await api.on_hand("TEA"), await api.on_hand("RICE")) == (5, 9)


async def test_with_whole_document_any_line_selects_all_that_its_record_has_available(api):
    (source,) = await api.stocked(*orders(1, lines=3))
    first, second, third = source.lines.nodes
    await api.submit(lines=[pick(first), pick(second, 4)])
    await api.define(wholeDocument=True)

    batch = await api.convert(lines=[pick(third, 1)])

    taken = [(each.sourceLineNumber, each.processedQuantity) for each in await api.lines(batch)]
    assert taken == [(2, 6), (3, 10)]


async def test_the_engine_writes_nothing_of_a_result_that_would_break_a_promise(api, monkeypatch):
    await api.stock(TEA=5)
    await api.define(maxLineAttempts=1)
    saved = await api.save(order("SO-1", line(10), line(1, stocked=False)))
    one = Decimal(1)
    results = [
        lambda tea, free: ([(free, Decimal(2))], None),
        lambda tea, free: ([(tea, Decimal(6))], None),
        lambda tea, free: ([(tea, one), (tea, one)], None),
        lambda tea, free: ([(tea._replace(id=0), one)], None),
        lambda tea, free: ([(tea, -one)], None),
        lambda tea, free: ([(tea, Decimal("NaN"))], None),
        lambda tea, free: ([(tea, one / 3)], None),
        lambda tea, free: ([(tea, one)], {"note": "\0"}),
    ]
    for given in results:

        def convert(work, given=given):
            result = Result()
            result.make(*given(*work.records[0].lines))
            return result

        await install(api, monkeypatch, convert, bulk=True, stock_use=StockUse.TAKES)
        batch = await api.convert(saved)

        assert [(problem.reason, problem.lines) for problem in batch.problems] == [("UNEXPECTED_ERROR", 2)]
    assert (await api.documents(), await api.on_hand("TEA")) == ([], 5)


async def test_consolidation_makes_one_invoice_per_account_and_currency(api):
    given = [
        order("SO-1", account="A", attributes={"route": "R1", "dock": 1}, buyerReference="x", paymentDays=30),
        order("SO-2"),
        order("SO-3", account="A", currency="EUR"),
        order("SO-4"),
        order("SO-5", account="A", attributes={"route": "R1", "dock": 2}, buyerReference="y", paymentDays=7),
    ]

    await api.convert(await api.stocked(*given), options=CONSOLIDATE)

    selection = "nodes { account currency netAmount attributes buyerReference paymentDays }"
    made = [list(each.values()) for each in (await api.call("documents", selection, kind="Invoice")).nodes]
    assert sorted(made, key=str) == [
        ["A", "EUR", "20.00", {}, None, None],
        ["A", "GBP", "40.00", {"route": "R1"}, None, 7],
        *[[None, "GBP", "20.00", {}, None, None]] * 2,
    ]


async def test_a_faulty_order_is_left_out_of_its_group_and_a_retry_makes_a_further_invoice(api, site):
    await api.define(actionName="tricky", chunkSize=1)
    given = orders(4, account="A")
    given[1]["attributes"] = {"trick": "raise"}

    batch = await api.convert(await api.stocked(*given), options=CONSOLIDATE)
    assert (batch.failedLines, await sizes(api)) == (1, [3])

    await api.save(order("SO-2", account="A"))
    await api.control("retryFailedLines", batch)
    await site.work()
    assert await sizes(api) == [3, 1]


async def test_a_group_is_split_between_orders_only_past_the_line_limit(api, monkeypatch):
    await api.define(transactionPerRecord=True)
    saved = await api.stocked(*orders(5, lines=2, account="A"))
    monkeypatch.setattr(limits, "LINES_IN_DOCUMENT", 5)

    await api.convert(saved, options=CONSOLIDATE)

    assert await sizes(api) == [4, 4, 2]
