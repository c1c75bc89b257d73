"""documentChanges."""

import asyncio

from db.model.codes import EventType
from db.outbox import events
from tests.support.builders import BRANCH, COMPANY, ids, order, orders

PAGE = "nodes { type documentId number branch document { status } } cursor hasMore"


async def read(client, after=None, **arguments):
    """All changes after the cursor, and the cursor at the end."""
    found = []
    while True:
        page = await client.call("documentChanges", PAGE, after=after, **arguments)
        found, after = found + page.nodes, page.cursor
        if not page.hasMore:
            return found, after


async def test_every_change_comes_in_order_at_any_page_size(api):
    nothing, start = await read(api)
    sources = await api.stocked(*orders(3))
    await api.do("deleteDocument", documentId=sources[2].id)
    await api.convert(sources[:2])
    first, second = sorted(ids(await api.documents()), key=int)
    await api.do("voidDocuments", documentIds=[first])

    changes, end = await read(api)
    assert [(each.type.removeprefix("DOCUMENTS_"), each.documentId) for each in changes] == [
        *(("SAVED", source.id) for source in sources),
        ("DELETED", sources[2].id),
        ("CREATED", first),
        ("CREATED", second),
        ("VOIDED", first),
    ]
    assert (changes[3].number, changes[3].document, changes[6].document.status) == ("SO-3", None, "VOID")
    for size in (1, 2, 1_000):
        assert await read(api, start, first=size) == (changes, end)
    assert (await read(api, types=["DOCUMENTS_VOIDED"]))[0] == changes[6:]
    assert await read(api, end) == (nothing, end) == ([], end)
    await api.save(order("LATER"))
    assert [each.number for each in (await read(api, end))[0]] == ["LATER"]


async def test_a_change_that_commits_after_a_later_one_is_not_skipped(site, api):
    (slow,) = await api.save(order("SLOW"))
    tenant_id, (_, cursor) = (await site.reach()).tenant_id, await read(api)
    async with site.db.transaction() as tx:
        await tx.run(events.add(tenant_id, EventType.DOCUMENTS_SAVED, COMPANY, BRANCH, [int(slow.id)]))
        await api.save(order("QUICK"))
        before, cursor = await read(api, cursor)
    assert [each.number for each in before + (await read(api, cursor))[0]] == ["QUICK", "SLOW"]


async def test_racing_readers_see_the_same_changes_once(api, monkeypatch):
    monkeypatch.setattr(events, "POSITIONED_AT_ONCE", 2)
    writing = asyncio.gather(*(api.save(each) for each in orders(30)))

    async def follow():
        seen, cursor, is_last = [], None, False
        while not is_last:
            is_last = writing.done()
            more, cursor = await read(api, cursor, first=3)
            seen += [each.number for each in more]
        return seen

    first, *others = await asyncio.gather(follow(), follow(), follow())
    assert sorted(first) == sorted(each["number"] for each in orders(30))
    assert others == [first, first]


async def test_a_document_that_moves_is_reported_to_the_branch_that_it_left(site, api):
    north = await site.user(api, "VIEWER", scopes=[{"company": COMPANY, "branch": BRANCH}])
    await (await site.tenant("other")).save(order("THEIRS"))
    await api.save(order("MOVES"), order("HIDDEN", branch="SOUTH"))
    changes, cursor = await read(north)
    assert [each.number for each in changes] == ["MOVES"]
    await api.save(order("MOVES", branch="SOUTH"))
    assert [(c.number, c.branch, c.document) for c in (await read(north, cursor))[0]] == [
        ("MOVES", BRANCH, None)
    ]


async def test_a_wrong_cursor_or_page_size_is_refused(site, api):
    await api.save(order("SO-1"))
    (_, own), (_, theirs) = await read(api), await read(await site.tenant("other"))
    await site.sql("update event_heads set position = 0")  # as after restoring an older backup
    for cursor in ("", "nonsense", "é", theirs, own):
        assert (await api.error_of("documentChanges", PAGE, after=cursor))[0] == "INVALID_INPUT"
    assert (await api.error_of("documentChanges", PAGE, first=1_001))[0] == "LIMIT_EXCEEDED"
