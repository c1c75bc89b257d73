import asyncio
import threading
from collections import Counter
from decimal import Decimal
from itertools import count

from hypothesis import Phase, given
from hypothesis import settings as hypothesis_settings
from hypothesis import strategies as st

from domain.batches.preview import dry_run
from domain.conversions.actions.copy import Copy
from tests.conversions.test_actions import install
from tests.documents.steps import elsewhere, preview, void
from tests.support.builders import INVOICING, codes, ids, line, order, orders, pick, selection_input


async def test_a_preview_follows_a_submissions_rules_and_writes_nothing(api):
    await api.stock(TEA=12)
    await api.define(excludeErrors=True)
    saved = await api.save(
        order("SO-1", line(10, discountPercent="10"), line(10)),
        order("SO-2", line(1, "RICE", "7.5"), line(1, "FREIGHT", stocked=False), currency="JPY"),
        order("SO-3", line(convertedElsewhere=elsewhere(10))),
        order("SO-4", status="DRAFT"),
    )
    over = saved[0].lines.nodes[1]
    selection = {"lines": [pick(over, 11)]}

    shown = await preview(api, saved, **selection)

    assert (shown.records, shown.lines, shown.quantity) == (2, 4, 22)
    assert shown.value == [{"amount": "38.00", "currency": "GBP"}, {"amount": "10", "currency": "JPY"}]
    assert [each.lineId for each in shown.shortOfStock] == [over.id, saved[1].lines.nodes[0].id]
    assert "only 2 in stock" in shown.shortOfStock[0].message
    assert codes(shown.unavailableLines + shown.rejectedRecords) == ["NOTHING_PENDING", "CRITERIA_NOT_MET"]
    assert (await api.call("batches", "totalCount")).totalCount == 0

    receipt = (await api.try_submit(saved, **selection)).receipt
    assert (receipt.linesQueued, receipt.totalQuantity) == (shown.lines, shown.quantity)
    assert (receipt.changedLines, receipt.batches[0].documentDate) == (shown.changedLines, shown.documentDate)
    assert len(shown.changedLines) == 1


async def test_a_preview_refuses_what_a_submission_would(api):
    (source,) = await api.save(order("SO-1"))
    twice = [pick(source.lines.nodes[0], 1)] * 2

    for wrong in ({}, {"lines": twice}, {"allMatching": {}, "options": {"colour": 1}}):
        code, _ = await api.error_of(
            "previewConversion", "lines", selection={"conversion": INVOICING} | wrong
        )
        assert [code] == codes((await api.try_submit(**wrong)).errors) == ["INVALID_INPUT"]


async def test_a_previews_totals_are_exact_past_the_end_of_its_lists(api):
    (excluded,) = await api.save(order("SO-0"))
    await api.do("saveDocuments", documents=orders(600, lines=2))

    shown = await preview(api, allMatching={}, excludeDocumentIds=[excluded.id])

    assert (shown.records, shown.lines, shown.value[0].amount) == (600, 1200, 24_000)
    assert len(shown.shortOfStock) == 1000
    await api.define(checksStock=False)
    assert (await preview(api, allMatching={})).shortOfStock == []


def decimals(lowest, highest, places):
    return st.integers(lowest, highest).map(lambda digits: Decimal(digits).scaleb(-places))


# A line, the thousandths of it that each of two earlier invoices took, and the thousandths picked now.
LINES = st.tuples(
    st.builds(
        line,
        decimals(1, 99_999, 3),
        price=decimals(-(10**7), 10**9, 6) | decimals(1, 999, 3),
        discountPercent=decimals(0, 10_000, 2).map(str),
        taxPercent=st.sampled_from(["0", "7.7", "20"]),
    ),
    st.tuples(st.integers(1, 400), st.integers(1, 400)),
    st.none() | st.integers(1, 1_200),
)
ORDERS = st.tuples(
    st.lists(LINES, min_size=1, max_size=3),
    st.sampled_from(["GBP", "JPY", "KWD", "HUF"]),
    st.sampled_from([None, "A", "B"]),
)


async def test_preview_totals_equal_the_invoices_that_follow(api):
    loop, companies = asyncio.get_running_loop(), map("C{}".format, count())

    async def invoices_of(batch):
        selection = "resultDocuments { nodes { id currency netAmount } }"
        return (await api.call("batch", selection, id=batch.id)).resultDocuments.nodes

    async def compare(drawn, voids_first, takes_all, consolidate):
        company = next(companies)
        saved = await api.stocked(
            *(
                order(
                    f"SO-{n}",
                    *(each[0] for each in lines),
                    currency=currency,
                    account=account,
                    company=company,
                )
                for n, (lines, currency, account) in enumerate(drawn)
            )
        )
        stored = [each for document in saved for each in document.lines.nodes]
        plans = list(zip(stored, (each for lines, *_ in drawn for each in lines), strict=True))
        earlier = [
            await api.convert(
                lines=[pick(own, own.quantity * shares[n] / 1000) for own, (_, shares, _) in plans]
            )
            for n in range(2)
        ]
        if voids_first:
            assert (await void(api, *await invoices_of(earlier[0]))).errors == []
        picks = [pick(own, own.quantity * share / 1000) for own, (*_, share) in plans if share]
        selection = {"allMatching": {"company": company}} if takes_all else {"records": saved, "lines": picks}

        shown = await preview(api, **selection, options={"consolidate": consolidate})
        batch = await api.convert(**selection, options={"consolidate": consolidate})

        invoiced = Counter()
        for invoice in await invoices_of(batch):
            invoiced[invoice.currency] += invoice.netAmount
        assert {each.currency: each.amount for each in shown.value} == dict(invoiced)
        assert (shown.lines, shown.quantity) == (batch.succeededLines, batch.processedQuantity)

    @hypothesis_settings(max_examples=20, derandomize=True, deadline=None, phases=[Phase.generate])
    @given(st.lists(ORDERS, min_size=2, max_size=5), st.booleans(), st.booleans(), st.booleans())
    def holds(drawn, voids_first, takes_all, consolidate):
        asyncio.run_coroutine_threadsafe(compare(drawn, voids_first, takes_all, consolidate), loop).result()

    await asyncio.to_thread(holds)


async def test_what_is_beyond_stock_leaves_room_for_later_lines_or_whole_records(api):
    await api.stock(TEA=10, RICE=1)
    saved = await api.save(
        order("SO-1", line(15)),
        order("SO-2", line(5), line(2, "RICE")),
        order("SO-3", line(4), line(9, "FREIGHT", stocked=False)),
        order("SO-4", line(6)),
    )

    async def beyond(**selection):
        selection["conversion"] = INVOICING
        shown = await api.call("previewConversion", "beyondStock { message }", selection=selection)
        return [each.message for each in shown.beyondStock]

    always = ["SO-1 line 1 (TEA) lacks 5 in stock.", "SO-2 line 2 (RICE) lacks 1 in stock."]
    assert await beyond(documentIds=ids(saved)) == [*always, "SO-4 line 1 (TEA) lacks 5 in stock."]
    assert await beyond(allMatching={}) == always


async def test_a_preview_counts_one_consolidated_invoice_for_each_account_and_branch(api):
    await api.stocked(*orders(3, account="A1"), order("S-1", account="A1", branch="SOUTH"), order("CASH"))
    for consolidate, documents in ((False, 5), (True, 3)):
        selection = {"conversion": INVOICING, "allMatching": {}, "options": {"consolidate": consolidate}}
        assert (await api.call("previewConversion", "documents", selection=selection)).documents == documents


async def test_a_plug_in_that_hangs_costs_its_record_and_then_the_preview(api, monkeypatch):
    released = threading.Event()

    def convert(work):
        if any(record.account == "HANGS" for record in work.records):
            released.wait()
        return Copy().convert(work)

    await install(api, monkeypatch, convert)
    monkeypatch.setattr(dry_run, "ACTION_SECONDS", 0.25)
    sound, *hanging = await api.save(order("SOUND"), *orders(9, account="HANGS"))
    try:
        shown = await preview(api, [sound, hanging[0]])
        code, message = await api.error_of("previewConversion", "lines", selection=selection_input(hanging))
    finally:
        released.set()

    assert (shown.records, [each.documentId for each in shown.rejectedRecords]) == (1, [hanging[0].id])
    assert (code, "keeps overrunning" in message) == ("UNEXPECTED_ERROR", True)


async def test_saved_totals_add_up_the_records_that_a_selection_takes(api):
    first, second, draft, _ = await api.save(
        *orders(2), order("D", status="DRAFT"), order("Y", currency="JPY")
    )

    async def saved(*records, **fields):
        found = await api.call(
            "savedTotals", "currency records netAmount", selection=selection_input(records, **fields)
        )
        return [(each.currency, each.records, each.netAmount) for each in found]

    assert await saved(first, second, draft) == [("GBP", 2, 40)]
    assert await saved(allMatching={}, excludeDocumentIds=[first.id]) == [("GBP", 1, 20), ("JPY", 1, 20)]
