"""Steps that the tests of documents and definitions share."""

import json

from tests.support.builders import INVOICING, SCHEDULED_INVOICING, codes, ids, selection_input
from tests.support.client import parse

DELIVERING = "sales.order-to-delivery"
BILLING = "sales.delivery-to-invoice"


def elsewhere(quantity, field="pendingInvoiceQuantity"):
    return [{"pendingQuantityField": field, "quantity": str(quantity)}]


def numbers(documents):
    return [document.number for document in documents]


async def escaped(api, query, /, **variables):
    """As `api.raw`, with JSON escapes, which can also carry text that is not valid Unicode."""
    body = json.dumps({"query": query, "variables": variables})
    headers = api.headers | {"Content-Type": "application/json"}
    return parse((await api.site.http.post("/graphql", content=body, headers=headers)).text)


async def refusal(api, mutation, **arguments):
    """The one error with which the mutation is refused."""
    (error,) = (await api.call(mutation, **arguments)).errors
    return error


async def save_codes(api, *documents):
    return codes((await api.call("saveDocuments", documents=documents)).errors)


async def void(api, *documents, **arguments):
    return await api.call(
        "voidDocuments", "documents { number status }", documentIds=ids(documents), **arguments
    )


async def statuses(api, kind):
    return [document.status for document in await api.documents(kind)]


async def offered(api, conversion=INVOICING, **wanted):
    """The numbers of the sources that a filter matches."""
    page = await api.call("sourceDocuments", "nodes { number }", conversion=conversion, filter=wanted)
    return numbers(page.nodes)


async def preview(api, records=(), **fields):
    listed = "{ code message documentId lineId }"
    return await api.call(
        "previewConversion",
        f"""records lines quantity value {{ amount currency }} documentDate
        changedLines {{ lineId askedQuantity takenQuantity }}
        unavailableLines {listed} shortOfStock {listed} rejectedRecords {listed}""",
        selection=selection_input(records, **fields),
    )


async def switch_delivering(api, *, active):
    for key in (DELIVERING, BILLING):
        await api.define(key, active=active)


async def define_chain(api):
    """Order to delivery note, which takes stock, and delivery note to invoice, which does not."""
    for direct in (INVOICING, SCHEDULED_INVOICING):
        await api.define(direct, active=False)
    await api.define(
        DELIVERING,
        sourceKind="SalesOrder",
        targetKind="DeliveryNote",
        pendingQuantityField="pendingDeliveryQuantity",
        actionName="invoice",
        checksStock=True,
    )
    await api.define(
        BILLING,
        sourceKind="DeliveryNote",
        targetKind="Invoice",
        pendingQuantityField="pendingInvoiceQuantity",
        actionName="invoice",
    )
