"""The work that the release had finished."""

from recorder import dated

from tests.support.builders import INVOICING, RECEIVING, condition, ids, line, pick

MIXED = dated(
    "SO-MIXED",
    line(3, "TEA", "19.99", taxPercent="20", discountPercent="12.5", unit="box", description="Thé d'Assam"),
    line("2.5", "RICE", "1.234567", taxPercent="5"),
    line(1, "BOOK", "7", taxPercent="0"),
    line(1, "REBATE", "-4", taxPercent="20", stocked=False),
    account="C-1",
    accountName="Müller & Söhne",
    accountAddress="1 Mill Lane\nLeeds",
    accountTaxId="GB999999973",
    buyerReference="PO 7",
    paymentDays=14,
    attributes={"route": "R1", "weight": 1.5, "tags": ["a", "b"]},
    sourceUpdatedAt="2024-03-04T09:00:00Z",
)


async def make_history(recorder):
    api = await recorder.tenant("main", "Europe/London")
    await _set_up(recorder, api)
    await _whole_orders(recorder, api)
    recorder.facts["earlyCursor"] = (await api.call("documentChanges", "cursor", first=3)).cursor
    await _parts_and_voids(recorder, api)
    await _loose_ends(recorder, api)
    await _delivery_chain(recorder, await recorder.tenant("chain", "UTC"))


async def _set_up(recorder, api):
    seller = {"name": "Acme Ltd", "address": "2 High Street\nYork", "taxId": "GB123456789", "paymentDays": 30}
    await api.do("saveCompany", input={"code": "ACME", **seller})
    yearly = {"pattern": "{year}/{number}", "width": 4, "yearlyRestart": True}
    await api.do("saveSeries", input={"company": "ACME", "kind": "Invoice", **yearly})
    await recorder.user("north", "OPERATOR", scopes=[{"company": "ACME", "branch": "NORTH"}])
    await recorder.user("limited", "OPERATOR", conversions=[INVOICING], expiresAt="2099-01-01T00:00:00Z")
    await recorder.user("auditor", "VIEWER", defaultCompany="ACME")
    await api.do("revokeApiKey", apiKeyId=(await recorder.user("revoked", "OPERATOR")).key_id)


async def _whole_orders(recorder, api):
    recorder.facts["savedOrder"] = MIXED
    whole = await api.stocked(
        MIXED,
        dated("SO-UNTAXED", line()),
        dated("SO-JPY", line(3, price="33.5", taxPercent="10"), currency="JPY", company="LARK"),
        dated("SO-BGN", currency="BGN", company="LARK"),
    )
    await recorder.convert("records", {"documentIds": [*ids(whole), "999999"]})

    *_, left_out = await api.stocked(
        *(
            dated(f"SO-MERGED-{n}", line(1, price="0.05", taxPercent="10"), account="C-2", attributes=shared)
            for n, shared in enumerate([{"route": "R2", "van": 1}, {"route": "R2"}, {"route": "R2"}], 1)
        )
    )
    every_field = {
        "company": "ACME",
        "branch": "NORTH",
        "dateFrom": "2024-01-01",
        "dateTo": "2024-12-31",
        "numbers": ["SO-MERGED-1", "SO-MERGED-2", "SO-MERGED-3"],
        "search": "merged",
        "where": [condition("attributes.route", "IN", "R2", "R3"), condition("account", "IS_SET")],
    }
    selection = {"allMatching": every_field, "excludeDocumentIds": [left_out.id]}
    await recorder.convert("consolidated", selection | {"options": {"consolidate": True}}, date="2025-01-06")
    await recorder.convert("nothing", {"allMatching": {"datePreset": "LAST_MONTH"}})

    (purchase,) = await api.save(dated("PO-1", line(4, "SALT"), kind="PurchaseOrder"))
    await recorder.convert("receipt", {"conversion": RECEIVING, "documentIds": [purchase.id]})


async def _parts_and_voids(recorder, api):
    elsewhere = [{"pendingQuantityField": "pendingInvoiceQuantity", "quantity": "4"}]
    thirds, shared, whole = await api.stocked(
        dated("SO-THIRDS", line(3, price="0.335", taxPercent="20")),
        dated("SO-ELSEWHERE", line(taxPercent="20", convertedElsewhere=elsewhere), line(taxPercent="20")),
        dated("SO-BOTH"),
    )
    for key in ("first third", "second third", "voided third"):
        batch = await recorder.convert(key, {"lines": [pick(thirds.lines.nodes[0], "1.0")]}, "north")
    await api.do("voidDocuments", documentIds=await recorder.made_by(batch))
    first, second = shared.lines.nodes
    picks = {"documentIds": [whole.id], "lines": [pick(first, 9), pick(second)]}
    await recorder.convert("records and lines", picks | {"seen": [pick(whole.lines.nodes[0], 12)]})


async def _loose_ends(recorder, api):
    closed, forgotten, held, cancelled, deleted, *_ = await api.stocked(
        *(dated(f"SO-{name}") for name in ("CLOSED", "FORGOTTEN", "HELD", "CANCELLED", "DELETED")),
        dated("SO-BGN-OPEN", currency="BGN", company="LARK"),
    )
    await recorder.convert("closed", {"lines": [pick(closed.lines.nodes[0], 6)]})
    await api.save(dated("SO-CLOSED", status="CLOSED"))
    await api.do(
        "deleteBatch", batchId=(await recorder.convert("deleted", {"documentIds": [forgotten.id]})).id
    )
    voided = await recorder.made_by(await recorder.convert("voided", {"documentIds": [held.id]}))
    await api.do("voidDocuments", documentIds=voided, holdSources=True)
    await api.do(
        "cancelBatch", batchId=(await recorder.submit("cancelled", {"documentIds": [cancelled.id]})).id
    )
    await api.do("deleteDocument", documentId=deleted.id)

    await api.stock(SCARCE=4)
    (short,) = await api.save(dated("SO-SHORT", *(line(item=i, taxPercent="20") for i in ("SCARCE", "NONE"))))
    await recorder.convert("short of stock", {"documentIds": [short.id]})


async def _delivery_chain(recorder, api):
    """As the release's docs/definitions.md has it, with the built-in invoice conversions left active."""
    deliver, bill = "sales.order-to-delivery", "sales.delivery-to-invoice"
    await api.define(
        deliver,
        sourceKind="SalesOrder",
        targetKind="DeliveryNote",
        pendingQuantityField="pendingDeliveryQuantity",
        actionName="invoice",
        checksStock=True,
    )
    await api.define(
        bill,
        sourceKind="DeliveryNote",
        targetKind="Invoice",
        pendingQuantityField="pendingInvoiceQuantity",
        actionName="invoice",
    )
    await api.stocked(dated("SO-BILLED"), dated("SO-DELIVERED"))
    await recorder.convert("deliver", {"conversion": deliver, "allMatching": {}}, "chain")
    await recorder.convert("bill", {"conversion": bill, "allMatching": {"numbers": ["DN-000001"]}}, "chain")
