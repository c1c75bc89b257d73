"""Listing and counting what a system still lacks."""

from db.postings import unposted
from tests.documents.steps import offered, void
from tests.invoicing.steps import CREDITING, credit, invoiced
from tests.postings.steps import post, to_post
from tests.speed.meter import rows_read
from tests.support.builders import COMPANY, order, orders


async def backlogs(api, company=COMPANY, **dates):
    found = await api.call("postingBacklogs", "system unposted failed", company=company, **dates)
    return [tuple(each.values()) for each in found]


async def test_it_lists_what_is_made_stands_and_is_not_posted(api, monkeypatch):
    monkeypatch.setattr(unposted, "EVENTS_AT_ONCE", 2)
    await api.define(chunkSize=1)
    await api.save(order("OLD-1", kind="Invoice"))
    _, posted, failed, voided, *_ = await invoiced(api, *orders(5))
    await void(api, voided)
    assert await to_post(api) == ["INV-000001", "INV-000002", "INV-000004", "INV-000005"]

    await post(api, posted)
    await post(api, failed, error="No such tax.")
    assert await to_post(api) == ["INV-000002", "INV-000004", "INV-000005"]

    later = (await invoiced(api, order("SO-6"), order("SO-7")))[-2:]
    await post(api, later[0])
    expected = ["INV-000002", "INV-000004", "INV-000005", "INV-000007"]
    assert await to_post(api) == await to_post(api, company=COMPANY) == expected
    assert await offered(api, CREDITING, notPostedTo="erp") == expected
    assert await to_post(api, numbers=["INV-000001", "INV-000002"]) == ["INV-000002"]
    assert await to_post(api, branch="SOUTH") == await to_post(api, dateTo="2026-01-01") == []
    assert len(await to_post(api, "other")) == 6


async def test_a_backlog_is_counted_for_each_system_of_the_company(api, site):
    posted, failed, _ = await invoiced(api, *orders(3))
    await invoiced(api, order("SO-9", company="SISTER"))
    assert await backlogs(api) == []

    await post(api, posted)
    await post(api, failed, error="No such tax.")
    await post(api, failed, system="tax office", externalId="1")
    await credit(api, posted)

    assert await backlogs(api) == [("erp", 3, 1), ("tax office", 3, 0)]
    assert await backlogs(api, dateTo="2026-01-01") == [("erp", 0, 0), ("tax office", 0, 0)]
    assert await backlogs(api, "SISTER") == []
    assert await backlogs(await site.user(api, scopes=[{"company": "SISTER"}])) == []


async def test_it_reads_none_of_the_posted_history(api, site):
    await api.convert(await api.stocked(*orders(400)))
    failed, *history = await api.documents()
    await post(api, failed, error="No such tax.")
    await to_post(api)
    await post(api, *history)
    for _ in range(2):  # the first read of an index also clears its dead entries
        await to_post(api), await to_post(api, company=COMPANY)
    await site.sql("vacuum unposted")
    await api.convert(await api.stocked(order("SO-NEW")))

    with rows_read() as counts:
        assert await to_post(api) == await to_post(api, company=COMPANY) == [failed.number, "INV-000401"]
        assert await backlogs(api) == [("erp", 2, 1)]

    assert [text for count, text in counts if count > 50] == []
