"""What a document's own activity says."""

from domain.basics import slicing
from tests.activity.steps import entries, story, summaries
from tests.imports.uploading import upload
from tests.invoicing.steps import credit
from tests.support.builders import ids, line, order, orders

VOID = "status voidReason voidedBy { name } voidedAt"


async def test_an_orders_history_tells_of_its_edits_and_of_what_was_made_from_it(site, api):
    anna, ben = await site.user(api, name="anna"), await site.user(api, name="ben")
    (source,) = await anna.stocked(order("SO-1"))
    await ben.save(order("SO-1", line(12), line(1, "TEA", 1), note="Urgent"))
    for on_hold in (True, False):
        await anna.do("holdDocuments", documentIds=[source.id], onHold=on_hold)
    await ben.convert([source])
    (invoice,) = await api.documents()
    await anna.do("voidDocuments", documentIds=[invoice.id], holdSources=True, reason="Wrong date")

    assert await story(api, documentId=source.id) == [
        ("anna", "Created sales order SO-1.", None),
        ("ben", "Changed sales order SO-1: note, lines, total from 20.00 GBP to 25.00 GBP.", None),
        ("anna", "Put sales order SO-1 on hold.", None),
        ("anna", "Released sales order SO-1.", None),
        ("ben", "Made invoice INV-000001 from SO-1 in batch CVB-000001.", None),
        ("anna", "Voided invoice INV-000001.", "Wrong date"),
        ("anna", "Put sales order SO-1 on hold.", "Wrong date"),
    ]
    bens_id = (await ben.call("viewer", "user { id }")).user.id
    assert len(await entries(api, documentId=source.id, userId=bens_id)) == 2


async def test_an_invoices_history_outlasts_its_batch(api):
    batch = await api.convert(await api.stocked(*orders(2)))
    invoice, other = sorted(await api.documents(), key=lambda each: each.number)
    for outcome in ({"error": "No such account."}, {"externalId": "77"}):
        postings = [{"documentId": each.id, "system": "erp", **outcome} for each in (invoice, other)]
        await api.do("recordPostings", postings=postings)
    await credit(api, invoice, reason="Broken")
    await api.do("deleteBatch", batchId=batch.id)

    assert await story(api, documentId=invoice.id) == [
        ("admin", "Made invoice INV-000001 from SO-1 in batch CVB-000001.", None),
        ("admin", "Could not post invoice INV-000001 to erp: No such account.", None),
        ("admin", 'Posted invoice INV-000001 to erp: there it is "77".', None),
        ("admin", "Credited INV-000001 with credit note CN-000001 in batch CVB-000002.", "Broken"),
    ]
    assert (await summaries(api, batchId=batch.id))[:2] == [
        "Deleted batch CVB-000001.",
        "Posted 2 invoices to erp: INV-000001 and INV-000002.",
    ]


async def test_a_history_is_paged_and_is_the_same_on_the_document(api):
    first, second = await api.stocked(*orders(2))
    for quantity in (11, 12, 13):
        await api.save(order("SO-1", line(quantity)), order("SO-2", line(quantity)))
    await api.convert([first])
    whole = ids(await entries(api, documentId=first.id))

    paged, after = [], None
    for _ in range(3):
        selection = "nodes { id } pageInfo { endCursor hasNextPage }"
        page = await api.call("activity", selection, filter={"documentId": first.id}, first=2, after=after)
        paged, after = paged + ids(page.nodes), page.pageInfo.endCursor
    listed = await api.call(
        "documents", "nodes { id activity { totalCount nodes { id } } }", kind="SalesOrder"
    )
    own = {each.id: each.activity for each in listed.nodes}

    assert (len(whole), page.pageInfo.hasNextPage) == (5, False)
    assert paged == whole == ids(own[first.id].nodes)
    assert (own[first.id].totalCount, own[second.id].totalCount) == (5, 4)
    assert (await api.error_of("activity", "nodes { id }", after=after))[0] == "INVALID_INPUT"


async def test_a_deleted_documents_entries_stay(api):
    (source,) = await api.save(order("SO-1"))
    await api.save(order("SO-1", status="CANCELLED"))
    await api.do("deleteDocument", documentId=source.id)

    assert await summaries(api, documentId=source.id) == [
        "Deleted sales order SO-1: it was dated 2026-03-02 and came to 20.00 GBP.",
        "Changed sales order SO-1: status to cancelled.",
    ]
    assert "Created sales order SO-1." in await summaries(api)


async def test_an_import_is_one_entry_however_many_slices_it_has(api, monkeypatch):
    monkeypatch.setattr("domain.exchange.imports.writing.SLICE_ROWS", 5)

    def file(price):
        rows = "".join(f"SO-{n},2026-03-02,TEA,1,{price}\n" for n in range(1, 13))
        return f"number,date,item,quantity,unitPrice\n{rows}"

    for price in (2, 3):
        assert (await upload(api, file(price)))[0] == 200

    named = f"{', '.join(f'SO-{n}' for n in range(1, 11))} and 2 more."
    assert await summaries(api, first=2) == [
        f"Changed 12 sales orders by import: {named}",
        f"Created 12 sales orders by import: {named}",
    ]
    for each in await api.documents("SalesOrder"):
        assert await summaries(api, documentId=each.id) == [
            f"Changed sales order {each.number} by import: lines, total from 2.00 GBP to 3.00 GBP.",
            f"Created sales order {each.number}.",
        ]


async def test_a_void_keeps_its_first_reason_whatever_its_text(site, api):
    await api.convert(await api.stocked(order("SO-1")))
    (invoice,) = await api.documents()
    assert list((await api.call("document", VOID, id=invoice.id)).values()) == ["CONFIRMED", None, None, None]
    for bad in ("x" * 1_001, "a\0b"):
        (error,) = (await api.call("voidDocuments", documentIds=[invoice.id], reason=bad)).errors
        assert (error.code, error.path) == ("INVALID_INPUT", ["reason"])

    reason = 'O\'Brien said \\ "no"; {} $1\n取消 🧾'
    await (await site.user(api, name="anna")).do("voidDocuments", documentIds=[invoice.id], reason=reason)
    await api.do("voidDocuments", documentIds=[invoice.id], reason="Again")

    void = await api.call("document", VOID, id=invoice.id)
    assert (void.status, void.voidReason, void.voidedBy.name) == ("VOID", reason, "anna")
    assert void.voidedAt == (await entries(api, documentId=invoice.id))[0].at


async def test_a_background_void_names_whoever_asked_for_it(site, api, monkeypatch):
    monkeypatch.setattr(slicing, "RECORDS_IN_SLICE", 2)
    batch = await api.convert(await api.stocked(*orders(3)))
    await (await site.user(api, name="anna")).do("voidBatchDocuments", batchId=batch.id, reason="Too early")
    await api.do("deleteBatchLine", lineId=(await api.lines(batch))[0].id)
    await site.work()

    assert (await story(api, batchId=batch.id))[1:] == [
        ("anna", "Began to void the documents of batch CVB-000001.", "Too early"),
        ("admin", "Took SO-1 line 1 (TEA) out of batch CVB-000001.", None),
        ("anna", "Voided 2 invoices: INV-000001 and INV-000002.", "Too early"),
        ("anna", "Voided invoice INV-000003.", "Too early"),
        ("anna", "Finished voiding batch CVB-000001. All of its documents are void.", None),
    ]
    voids = (await api.call("documents", f"nodes {{ {VOID} }}", kind="Invoice")).nodes
    assert {(each.voidReason, each.voidedBy.name) for each in voids} == {("Too early", "anna")}
