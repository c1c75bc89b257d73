"""Closed periods, and the dates that a document may have."""

from tests.batches.steps import outcomes
from tests.documents.steps import offered, preview, save_codes, void
from tests.invoicing.steps import credit, invoiced, made, previewed, set_company, totals
from tests.support.builders import COMPANY, SCHEDULED_INVOICING, codes, order
from tests.support.clock import set_clock

MARCH = {"documentDate": "2026-03-31"}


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


async def test_a_later_date_takes_no_more_than_the_preview_counted(api, monkeypatch):
    set_clock(monkeypatch, "2026-03-02T12:00Z")
    await api.stocked(order("NOW"), order("SOON", date="2026-03-07"))
    token = (await previewed(api, allMatching={})).token

    await api.convert(allMatching={}, previewToken=token, options=MARCH)

    assert [each.sourceNumber for each in await made(api)] == ["NOW"]


async def test_a_document_date_lies_at_most_31_days_ahead(api, monkeypatch):
    set_clock(monkeypatch, "2026-02-28T12:00Z")
    saved = await api.stocked(order("SO-1"))

    too_late = await api.try_submit(saved, options={"documentDate": "2026-04-01"})
    assert codes(too_late.errors) == ["INVALID_INPUT"]
    assert (await api.try_submit(saved, options=MARCH)).errors == []


async def test_an_invoice_is_dated_by_its_companys_day_of_submission(api, site, monkeypatch):
    await set_company(api, timeZone="Europe/Istanbul")
    await api.stock(TEA=0)
    await api.stock("BETA", TEA=10)
    east, west = await api.save(
        order("SO-1", date="2026-01-05"), order("SO-2", date="2026-01-05", company="BETA")
    )
    set_clock(monkeypatch, "2026-01-31T22:30Z")
    assert (await preview(api, [east])).documentDate == "2026-02-01"
    failing = await api.submit([east])
    await api.submit([west])

    set_clock(monkeypatch, "2026-02-03T00:30Z")
    await site.work()
    await api.stock(TEA=10)
    await api.control("retryFailedLines", failing)
    await site.work()

    assert {d.company: d.date for d in await api.documents()} == {COMPANY: "2026-02-01", "BETA": "2026-01-31"}


async def test_run_at_and_the_document_date_option_set_the_date(api):
    await api.do("saveTenant", input={"timeZone": "America/Los_Angeles"})
    first, second = await api.stocked(order("SO-1"), order("SO-2"))
    later = {"conversion": SCHEDULED_INVOICING, "runAt": "2099-02-01T03:00:00Z"}

    assert (await api.submit([first], **later)).documentDate == "2099-01-31"
    chosen = await api.submit([second], **later, options={"documentDate": "2099-03-03"})
    assert chosen.documentDate == "2099-03-03"
