import asyncio

from domain.basics import slicing
from tests.documents.steps import BILLING, DELIVERING, define_chain, numbers, offered, refusal, statuses, void
from tests.support.builders import CONSOLIDATE, RECEIVING, codes, line, order, orders

VOIDING = "isVoiding voidMessage status"


async def test_voiding_gives_quantity_and_stock_back_once_and_keeps_the_number(api):
    await api.stock(TEA=25)
    (source,) = await api.save(order("SO-1", line(10), line(5), line(1, "FREIGHT", stocked=False)))
    await api.convert([source])
    (invoice,) = await api.documents()

    payloads = [*await asyncio.gather(*(void(api, invoice) for _ in range(3))), await void(api, invoice)]

    assert [p.documents for p in payloads] == [[{"number": "INV-000001", "status": "VOID"}]] * 4
    assert [each.available for each in await api.quantities(source)] == [10, 5, 1]
    assert (await api.on_hand("TEA"), await offered(api)) == (25, ["SO-1"])
    await api.convert([source])
    assert (await void(api, invoice, invoice)).errors == []
    assert (numbers(await api.documents()), await api.on_hand("TEA")) == (["INV-000001", "INV-000002"], 10)


async def test_a_void_undoes_the_stock_movement_that_the_document_recorded(api):
    await api.stock(TEA=100)
    with_stock, without = await api.save(order("SO-1", line(10)), order("SO-2", line(7)))
    batch = await api.convert([with_stock])
    await api.define(checksStock=False)
    await api.convert([without])
    await api.do("deleteBatch", batchId=batch.id)
    await api.save(order("SO-1", line(10, stocked=False)))
    first, second = await api.documents()

    await void(api, first)
    assert await api.on_hand("TEA") == 100
    await api.define(checksStock=True)
    await void(api, second)
    assert await api.on_hand("TEA") == 100


async def test_hold_sources_keeps_every_order_of_an_invoice_from_being_converted_again(api):
    saved = await api.stocked(*orders(3, account="A"))
    await api.convert(saved[:2], options=CONSOLIDATE)

    await void(api, *await api.documents(), holdSources=True)

    assert await statuses(api, "SalesOrder") == ["ON_HOLD", "ON_HOLD", "CONFIRMED"]
    assert await offered(api) == ["SO-3"]


async def test_once_its_invoice_is_void_a_source_may_be_changed_or_deleted(api):
    changed, deleted = await api.stocked(*orders(2))
    await api.convert([changed, deleted])
    invoices = await api.documents()
    await void(api, *invoices)

    await api.stocked(order("SO-1", line(3, "RICE", "33.5"), currency="JPY"))
    await api.do("deleteDocument", documentId=deleted.id)
    await api.convert([changed])

    assert (await void(api, *invoices, holdSources=True)).errors == []
    _, orphan, again = await api.documents()
    assert (orphan.lines.nodes[0].sourceLine, again["netAmount"]) == (None, "101")


async def test_a_void_that_would_take_stock_below_zero_refuses_the_whole_call(api):
    await api.convert(await api.save(*orders(2, kind="PurchaseOrder")), conversion=RECEIVING)
    await api.convert(await api.save(order("SO-1", line(1))))
    first, second = await api.documents("GoodsReceipt")

    (error,) = (await void(api, first, second)).errors

    assert (error.code, error.documentId, error.path) == ("NO_STOCK", second.id, ["documentIds", "1"])
    assert (await statuses(api, "GoodsReceipt"), await api.on_hand("TEA")) == (["CONFIRMED"] * 2, 19)
    await void(api, first)
    assert await api.on_hand("TEA") == 9


async def test_a_document_that_is_held_or_converted_cannot_be_voided(api, site):
    await define_chain(api)
    await api.convert(await api.stocked(order("SO-1")), conversion=DELIVERING)
    (note,) = await api.documents("DeliveryNote")

    await api.submit([note], conversion=BILLING)
    assert codes((await void(api, note)).errors) == ["DOCUMENT_LOCKED"]
    await site.work()
    assert codes((await void(api, note)).errors) == ["DOCUMENT_LOCKED"]

    await void(api, *await api.documents())
    assert (await void(api, note)).errors == []
    await api.define(BILLING, criteria=[])
    assert await offered(api, BILLING) == []
    assert codes((await api.try_submit([note], conversion=BILLING)).errors) == ["CRITERIA_NOT_MET"]


async def test_only_made_documents_can_be_voided_and_a_thousand_at_once(api):
    (saved,) = await api.save(order("SO-1"))

    for wanted, code in (
        ([saved.id], "INVALID_INPUT"),
        (["x"], "NOT_FOUND"),
        (["1"] * 1001, "LIMIT_EXCEEDED"),
    ):
        assert (await refusal(api, "voidDocuments", documentIds=wanted)).code == code
    assert (await void(api)).errors == []


async def test_a_batchs_documents_are_voided_in_the_background(api, site, monkeypatch):
    monkeypatch.setattr(slicing, "RECORDS_IN_SLICE", 2)
    await api.stock(TEA=60)
    *saved, other = await api.save(*orders(6))
    batch = await api.submit(saved)
    assert (await refusal(api, "voidBatchDocuments", batchId=batch.id)).code == "BATCH_BUSY"
    await api.convert([other])

    for _ in range(2):
        asked = await api.do(
            "voidBatchDocuments", f"batch {{ {VOIDING} }}", batchId=batch.id, holdSources=True
        )
        assert asked.batch.isVoiding
        await site.work()

        assert await statuses(api, "Invoice") == ["VOID"] * 5 + ["CONFIRMED"]
        assert await api.on_hand("TEA") == 50
    assert await statuses(api, "SalesOrder") == ["ON_HOLD"] * 5 + ["CONFIRMED"]
    done = await api.call("batch", VOIDING, id=batch.id)
    assert list(done.values()) == [False, "All of its documents are void.", "COMPLETED"]


async def test_voiding_a_batch_leaves_what_may_not_be_voided_and_says_so(api, site):
    await define_chain(api)
    batch = await api.convert(await api.stocked(*orders(3)), conversion=DELIVERING)
    await api.convert((await api.documents("DeliveryNote"))[1:2], conversion=BILLING)

    await api.do("voidBatchDocuments", batchId=batch.id)
    await site.work()

    assert await statuses(api, "DeliveryNote") == ["VOID", "CONFIRMED", "VOID"]
    message = (await api.call("batch", VOIDING, id=batch.id)).voidMessage
    assert message.startswith("1 document stayed. The first: DN-000002 cannot be voided")
    assert await offered(api, DELIVERING) == ["SO-1", "SO-3"]


async def test_a_repeated_void_does_not_hold_a_released_order_again(api):
    (saved,) = await api.stocked(order("SO-1"))
    await api.convert([saved])
    voiding = {"documentIds": [(await api.documents())[0].id], "holdSources": True}
    await api.do("voidDocuments", **voiding)
    await api.do("holdDocuments", documentIds=[saved.id], onHold=False)

    await api.do("voidDocuments", **voiding)

    assert (await api.documents("SalesOrder"))[0].status == "CONFIRMED"


async def test_a_void_says_which_orders_it_did_not_hold_since_a_colleague_was_first(api, site):
    saved = await api.stocked(*orders(3))
    batch = await api.convert(saved)
    first, second, _ = await api.documents()
    await void(api, first)
    why = "SO-1 was not put on hold, since INV-000001 was void already."

    async def ignored(**how):
        fields = "ignored { code message documentId }"
        return (await api.do("voidDocuments", fields, documentIds=[first.id, second.id], **how)).ignored

    for _ in range(2):
        assert await ignored(holdSources=True) == [
            {"code": "SAVE_IGNORED", "message": why, "documentId": saved[0].id}
        ]
    assert await ignored() == []
    await api.do("voidBatchDocuments", batchId=batch.id, holdSources=True)
    await site.work()

    message = (await api.call("batch", VOIDING, id=batch.id)).voidMessage
    assert message == f"All of its documents are void. 1 source stayed open. The first: {why}"
    assert await statuses(api, "SalesOrder") == ["CONFIRMED", "ON_HOLD", "ON_HOLD"]
