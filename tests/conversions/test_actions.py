from decimal import Decimal

from domain.conversions.actions import registry
from domain.conversions.actions.api import Action, Result, StockUse
from tests.support.builders import CONSOLIDATE, INVOICING, codes, line, order, orders


async def install(api, monkeypatch, convert, **traits):
    action = type("Custom", (Action,), {"convert": staticmethod(convert), **traits})()
    monkeypatch.setitem(registry.installed(), "custom", action)
    await api.define(actionName="custom", checksStock=action.stock_use is StockUse.TAKES)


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
