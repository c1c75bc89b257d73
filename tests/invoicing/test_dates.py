"""Closed periods, and the dates that a document may have."""

import datetime as dt

from tests.batches.steps import outcomes
from tests.documents.steps import offered, save_codes, void
from tests.invoicing.steps import credit, invoiced, made, previewed, set_company, totals
from tests.support.builders import codes, order

MARCH = {"documentDate": "2026-03-31"}


def in_days(days):
    return str(dt.datetime.now(dt.UTC).date() + dt.timedelta(days))


async def test_nothing_is_made_voided_or_changed_in_a_closed_period(api, site):
    (invoice,) = await invoiced(api, order("SO-1"), options=MARCH)
    (loaded,) = await api.save(order("OLD-1", kind="Invoice"))
    waiting = await api.submit(await api.stocked(order("SO-2")), options=MARCH)
    await set_company(api, closedThrough="2026-03-31")
    await site.work()

    assert await outcomes(api, waiting) == [("FAILED", "PERIOD_CLOSED")]
    refusals = [
        await api.try_submit(await api.save(order("SO-3")), options=MARCH),
        await void(api, invoice),
        await api.call("deleteDocument", documentId=loaded.id),
        await api.call("saveDocuments", documents=[order("OLD-1", kind="Invoice", date="2026-04-01")]),
        await api.call("saveDocuments", documents=[order("OLD-2", kind="Invoice")]),
    ]
    assert [codes(each.errors) for each in refusals] == [["PERIOD_CLOSED"]] * 5
    assert await save_codes(api, order("OLD-1", kind="Invoice")) == []
    await credit(api, invoice)
    assert await totals(api, "CreditNote") == [20]


async def test_no_document_is_dated_before_its_source(api, site):
    _, late = await api.stocked(order("EARLY"), order("LATE", date="2026-04-01"))
    assert codes((await api.try_submit([late], options=MARCH)).errors) == ["DATED_BEFORE_SOURCE"]

    assert (await api.convert(allMatching={}, options=MARCH)).status == "COMPLETED"
    assert await offered(api) == ["LATE"]

    batch = await api.submit([late], options={"documentDate": "2026-04-01"})
    await api.save(order("LATE", date="2026-04-02"))
    await site.work()
    assert await outcomes(api, batch) == [("FAILED", "DATED_BEFORE_SOURCE")]


async def test_a_later_date_takes_no_more_than_the_preview_counted(api):
    await api.stocked(order("NOW"), order("SOON", date=in_days(5)))
    token = (await previewed(api, allMatching={})).token

    await api.convert(allMatching={}, previewToken=token, options={"documentDate": in_days(10)})

    assert [each.sourceNumber for each in await made(api)] == ["NOW"]


async def test_a_document_date_lies_at_most_31_days_ahead(api):
    saved = await api.stocked(order("SO-1"))

    assert codes((await api.try_submit(saved, options={"documentDate": in_days(33)})).errors) == [
        "INVALID_INPUT"
    ]
    assert (await api.try_submit(saved, options={"documentDate": in_days(31)})).errors == []
