"""Keeping an order from being converted, for a while or for good."""

from tests.documents.steps import offered, refusal, void
from tests.imports.uploading import upload
from tests.invoicing.steps import bill, credit, made
from tests.support.builders import ids, line, order, pick


async def notes(api, status="CANCELLED"):
    given = [order("SO-2", status=status), order("SO-1", status=status)]
    return (await api.do("saveDocuments", "notes { code message path }", documents=given)).notes


async def test_an_order_that_is_cancelled_by_its_id_is_no_longer_listed_as_open(api, site):
    (saved,) = await api.save(order("SO-1"))
    assert len(await site.sql("select from open_documents")) == 1
    await api.do("cancelDocuments", documentIds=[saved.id])
    assert await site.sql("select from open_documents") == []


async def test_a_cancellation_names_the_invoices_that_stand(api):
    saved, _ = await api.stocked(order("SO-1"), order("SO-2"))
    for _ in range(3):
        await bill(api, saved, 2)
    voided, credited, standing = await made(api)
    await void(api, voided)
    await credit(api, credited, 1)
    assert await notes(api, "CLOSED") == []

    (note,) = await notes(api)
    assert (note.code, note.path) == ("ALREADY_CONVERTED", ["documents", "1", "status"])
    assert note.message == (
        'Document "SO-1": It is cancelled, but INV-000002, INV-000003 still stand. Void or credit them.'
    )

    await credit(api, credited)
    file = "number,date,item,quantity,unitPrice,status\nSO-1,2026-03-02,TEA,10,2,cancelled\n"
    (imported,) = (await upload(api, file))[1].notes
    assert (imported.document, imported.message) == (
        "SO-1",
        "It is cancelled, but INV-000003 still stands. Void or credit it.",
    )
    (cancelled,) = (await api.do("cancelDocuments", "notes { message }", documentIds=[saved.id])).notes
    assert cancelled.message == imported.message
    await void(api, standing)
    assert await notes(api) == []


async def test_a_cancelled_order_is_no_longer_converted_and_keeps_its_invoice(site, api):
    (saved,) = await api.stocked(order("SO-1", line(10)))
    await api.convert(lines=[pick(saved.lines.nodes[0], 4)])
    queued = await api.submit([saved])
    for _ in range(2):
        payload = await api.do(
            "cancelDocuments", "documents { status } notes { message }", documentIds=[saved.id]
        )
        assert payload.documents == [{"status": "CANCELLED"}]
        assert "INV-000001 still stands" in payload.notes[0].message
    await site.work()
    assert (await api.batch(queued)).succeededLines == 0
    assert [(each.status, each.netAmount) for each in await api.documents()] == [("CONFIRMED", 8)]


async def test_a_made_document_is_not_cancelled_nor_is_any_beside_it(api):
    saved = await api.stocked(order("SO-1"))
    await api.convert(saved)
    payload = await api.call("cancelDocuments", documentIds=ids(saved + await api.documents()))
    assert [(error.code, error.path) for error in payload.errors] == [
        ("DOCUMENT_LOCKED", ["documentIds", "1"])
    ]
    assert (await api.documents("SalesOrder"))[0].status == "CONFIRMED"


async def test_a_hold_moves_only_between_confirmed_and_on_hold(api):
    *saved, source = await api.stocked(order("SO-1"), order("SO-2", status="DRAFT"), order("SO-3"))
    await api.convert([source])
    wanted = ids([*saved, *await api.documents()])

    for on_hold, status in ((True, "ON_HOLD"), (False, "CONFIRMED")):
        payload = await api.do("holdDocuments", "documents { status }", documentIds=wanted, onHold=on_hold)
        assert [document.status for document in payload.documents] == [status, "DRAFT", status]

    assert (await refusal(api, "holdDocuments", documentIds=[*wanted, "0"])).code == "NOT_FOUND"
    assert await offered(api) == ["SO-1"]


async def test_cancelling_a_merged_order_advises_crediting_only_its_lines(api):
    merged = await api.stocked(order("SO-1", account="A"), order("SO-2", account="A"))
    await api.convert(merged, options={"consolidate": True})

    payload = await api.do("cancelDocuments", "notes { message }", documentIds=[merged[0].id])

    assert payload.notes[0].message.endswith("so credit only this one's lines.")
