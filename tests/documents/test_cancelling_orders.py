"""Cancelling an order says which of its invoices still stand."""

from tests.documents.steps import void
from tests.imports.uploading import upload
from tests.invoicing.steps import bill, credit, made
from tests.support.builders import order


async def notes(api, status="CANCELLED"):
    given = [order("SO-2", status=status), order("SO-1", status=status)]
    return (await api.do("saveDocuments", "notes { code message path }", documents=given)).notes


async def test_an_order_that_is_cancelled_by_its_id_is_no_longer_listed_as_open(api, site):
    (saved,) = await api.save(order("SO-1"))
    await api.do("cancelDocuments", documentIds=[saved.id])
    assert await site.sql("select from open_documents") == []


async def test_the_answer_names_the_invoices_that_stand(api):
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
