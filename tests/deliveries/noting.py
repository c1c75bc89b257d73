"""Steps that the tests of delivery notes and their chains share."""

from tests.documents.steps import BILLING, DELIVERING
from tests.invoicing.steps import made

PRINTING_NOTES = "sales.print-delivery-note"


def step(key, source, target, field="pendingInvoiceQuantity", **fields):
    kinds = {"sourceKind": source, "targetKind": target}
    return {"key": key, **kinds, "pendingQuantityField": field, "actionName": "invoice", **fields}


async def delivered(api, *orders, **submitting):
    """The delivery notes so far, after delivering these from a stock of 100."""
    await api.stock(TEA=100)
    await api.convert(await api.save(*orders), conversion=DELIVERING, **submitting)
    return await made(api, "DeliveryNote")


async def billed(api, **options):
    await api.convert(conversion=BILLING, allMatching={}, options=options)
    return await made(api)


async def pending(api, document, conversion):
    return [each.pending for each in await api.quantities(document, conversion)]
