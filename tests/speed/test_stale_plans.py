"""Plans made for nearly empty tables must still follow their indexes once the tables have filled."""

import pytest

from tests.invoicing.steps import CREDITING_RETURNS
from tests.speed.meter import rows_read
from tests.support.builders import BRANCH, COMPANY, INVOICING, RECEIVING, ids, line, order, pick
from tests.support.client import DOCUMENT
from tests.support.site import eventually

HISTORY_ORDERS = 1_500
_OLD_ENTRIES = """insert into activity
        (tenant_id, user_id, action, summary, is_listed, role, document_id, batch_id)
    select tenant_id, created_by, 'DOCUMENT_HELD', 'Old.', true, 'VIEWER', id, batch_id
    from documents where branch = 'SOUTH'"""


async def everyday_work(api, site, prefix):
    def new(number, *lines, **fields):
        return order(f"{prefix}-{number}", *lines, account="A", date="2026-01-01", **fields)

    given = [new(1), new(2, line(), line()), new(3, line(item="NONE")), new(4)]
    await api.stock(TEA=1000)
    await api.save(*given)
    elsewhere = [{"pendingQuantityField": "pendingInvoiceQuantity", "quantity": "1"}]
    *saved, spare = await api.save(new(1, line(12, convertedElsewhere=elsewhere)), *given[1:])
    await api.call(
        "previewConversion", "lines", selection={"conversion": INVOICING, "documentIds": ids(saved)}
    )
    await api.control("cancelBatch", await api.submit(saved))
    await api.do("deleteBatch", batchId=(await api.submit(saved)).id)
    batch = await api.convert(saved, lines=[pick(saved[1].lines.nodes[0], 2)], options={"consolidate": True})
    await api.control("retryFailedLines", batch)
    await api.call("heldQuantities", "nodes { batches { id } }", conversion=INVOICING)
    await site.work()
    await api.lines(batch)
    await api.call("batch", f"resultDocuments {{ nodes {{ {DOCUMENT} }} }}", id=batch.id)
    await api.control("voidBatchDocuments", batch)
    billing = await api.convert(allMatching={"dateTo": "2026-01-01", "company": COMPANY, "branch": BRANCH})
    terms = {"kind": "SalesReturn", "originalNumber": saved[0].number}
    await api.save(new(7, line(1), line(1, "REFUND", 1), **terms))
    crediting = await api.convert(allMatching={}, conversion=CREDITING_RETURNS)
    assert crediting.succeededLines
    credited = "resultDocuments { nodes { creditedAmount creditNotes { id } } }"
    await api.call("batch", credited, id=billing.id)
    await api.control("voidBatchDocuments", crediting)
    await api.convert(await api.save(new(5, kind="PurchaseOrder")), conversion=RECEIVING)
    for wanted in ({}, {"documentId": saved[0].id}, {"batchId": batch.id}, {"userName": "admin"}):
        await api.call("activity", "nodes { summary }", filter=wanted, first=10)
    told = "activity { nodes { summary } }"
    await api.call("batch", f"{told} resultDocuments {{ nodes {{ voidReason {told} }} }}", id=batch.id)
    await api.call("stock", "totalCount nodes { item }", company=COMPANY, branch=BRANCH)
    sums = f'nodes {{ quantities(conversion: "{INVOICING}") {{ pending }} }}'
    await api.call("documents", sums, kind="SalesOrder", filter={"dateTo": "2026-01-01"})
    await api.do("deleteBatchLine", lineId=(await api.lines(batch))[0].id)
    await api.do("deleteDocument", documentId=(await api.save(new(6)))[0].id)
    await api.call("sourceLines", "nodes { id }", conversion=INVOICING, filter={"numbers": [spare.number]})


@pytest.fixture
async def stale_statistics(api, site):
    """The statistics of empty tables, which stay. Autovacuum's snapshot would keep any table's dead rows."""

    async def is_quiet():
        return not await site.sql("select from pg_stat_activity where backend_type like 'autovacuum%'")

    await site.sql("alter system set autovacuum = off")
    await site.sql("select pg_reload_conf()")
    await eventually(is_quiet)
    # Analysing an empty table keeps what earlier tests have left of its columns' statistics.
    await site.sql(
        """delete from pg_statistic
        where starelid in (select oid from pg_class where relnamespace = 'public'::regnamespace)"""
    )
    await site.sql("vacuum full analyze")
    yield
    await site.sql("alter system reset autovacuum")
    await site.sql("select pg_reload_conf()")


async def test_a_preview_reads_no_history_where_no_lines_were_counted(api, site, stale_statistics):
    history = await api.stocked(*(order(f"H-{n}") for n in range(HISTORY_ORDERS)))
    await api.convert(history[1:])
    await site.sql("update pg_class set reltuples = 0, relpages = 5 where relname like 'document_lines%'")

    with rows_read() as counts:
        selection = {"conversion": INVOICING, "documentIds": ids(history[:1])}
        assert (await api.call("previewConversion", "lines", selection=selection)).lines == 1

    assert max(count for count, _ in counts) < HISTORY_ORDERS // 3


@pytest.mark.parametrize("has_empty_page", [False, True])
async def test_a_preview_stays_linear_when_only_the_open_list_is_analysed(
    api, site, stale_statistics, has_empty_page
):
    if has_empty_page:  # the planner then expects no rows, however many pages follow
        await api.do("deleteDocument", documentId=(await api.save(order("GONE")))[0].id)
        await site.sql("analyze documents")
    await api.stocked(*(order(f"H-{n}") for n in range(HISTORY_ORDERS)))
    await site.sql("analyze open_documents")

    with rows_read() as counts:
        await api.call("previewConversion", "lines", selection={"conversion": INVOICING, "allMatching": {}})

    assert max(count for count, _ in counts) < 20 * HISTORY_ORDERS


@pytest.mark.parametrize("analysed_when", ["empty", "small"])
async def test_small_work_reads_no_history(api, site, stale_statistics, analysed_when):
    await everyday_work(api, site, "early")
    if analysed_when == "small":
        await site.sql("analyze")
        await everyday_work(api, site, "again")
    history = [order(f"H-{n}", line(item=f"ITEM-{n}"), line(), branch="SOUTH") for n in range(HISTORY_ORDERS)]
    await api.convert((await api.stocked(*history))[: HISTORY_ORDERS // 2])
    await site.sql(_OLD_ENTRIES)
    await everyday_work(api, site, "settling")  # the first read of an index also clears its dead entries

    with rows_read() as counts:
        await everyday_work(api, site, "late")

    wasteful = {" ".join(text.split()) for count, text in counts if count > HISTORY_ORDERS // 3}
    assert not wasteful, "\n".join(wasteful)
