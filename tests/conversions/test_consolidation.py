"""Which orders share an invoice, also through faults, retries and changes."""

from domain.basics import limits
from tests.batches.steps import after, invoices, one_chunk_a_turn, outcomes
from tests.support.builders import CONSOLIDATE, order, orders


async def sizes(api):
    return [len(invoice.lines.nodes) for invoice in await api.documents()]


def two_accounts():
    return [order(f"SO-{n}", account=account) for n, account in enumerate("AABB", 1)]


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


async def test_consolidation_ignores_the_order_of_selection_and_the_chunk_size(api):
    await api.define(chunkSize=1)
    for company, by_hand in (("ONE", True), ("TWO", False)):
        saved = await api.stocked(
            *(order(f"SO-{n}", account=account, company=company) for n, account in enumerate("ABBAB"))
        )
        selection = {"records": saved[::-1]} if by_hand else {"allMatching": {}}

        await api.convert(**selection, options=CONSOLIDATE)

        made = [(d.account, len(d.lines.nodes)) for d in await api.documents() if d.company == company]
        assert made == [("A", 2), ("B", 3)]


async def test_a_group_is_split_between_orders_only_past_the_line_limit(api, monkeypatch):
    await api.define(transactionPerRecord=True)
    saved = await api.stocked(*orders(5, lines=2, account="A"))
    monkeypatch.setattr(limits, "LINES_IN_DOCUMENT", 5)

    await api.convert(saved, options=CONSOLIDATE)

    assert await sizes(api) == [4, 4, 2]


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


async def test_a_deleted_order_does_not_split_its_accounts_invoice(api, site):
    await api.define(chunkSize=1)
    saved = await api.stocked(*orders(3, account="A"))
    batch = await api.submit(saved, options=CONSOLIDATE)

    await api.do("deleteDocument", documentId=saved[1].id)
    await site.work()

    assert await outcomes(api, batch) == [("SUCCEEDED", None), ("FAILED", "NOT_FOUND"), ("SUCCEEDED", None)]
    assert await invoices(api) == 1


async def test_a_retry_consolidates_by_the_accounts_as_they_are_now(api, site):
    await api.define(chunkSize=1)
    batch = await api.convert(await api.save(*two_accounts()), options=CONSOLIDATE)
    await api.stocked(order("SO-1", account="B"))

    await after(api, "retryFailedLines", batch)
    await site.work()

    assert [(each.account, each.netAmount) for each in await api.documents()] == [("B", 60), ("A", 20)]


async def test_a_batch_goes_on_consolidating_when_bulk_execution_is_switched_off(api, site, monkeypatch):
    one_chunk_a_turn(monkeypatch)
    await api.define(chunkSize=1)
    await api.submit(await api.stocked(*two_accounts()), options=CONSOLIDATE)
    await site.turn()

    await api.define(bulkExecution=False)
    await site.work()

    assert [each.account for each in await api.documents()] == ["A", "B"]
