"""Steps that the tests of confirmations share."""

import uuid

from tests.support.builders import INVOICING
from tests.support.client import BATCH

FAULT = "{ code message path documentId lineId }"
RECEIPT = f"""receipt {{ batches {{ {BATCH} }} replayed recordsSubmitted linesQueued totalQuantity
    rejectedRecords {FAULT} ignoredConfirmations {FAULT} }}"""
TARGET = """id number status reference sourceNumber deliveryDate attributes totalAmount
    lines { nodes { item quantity deliveryDate sourceLine { number } } }"""


def shipped(reference, number="SO-1", *, lines=None, **fields):
    """Capitalised `fields` are items with their quantities. `lines` has quantities by line number."""
    items = {name: fields.pop(name) for name in list(fields) if name.isupper()}
    given = [{"lineNumber": n, "quantity": str(quantity)} for n, quantity in (lines or {}).items()]
    given += [{"item": item, "quantity": str(quantity)} for item, quantity in items.items()]
    return {"number": number, "reference": reference, **({"lines": given} if given else {}), **fields}


async def try_send(api, *confirmations, conversion=INVOICING, key=None, call=None, **fields):
    selection = {"conversion": conversion, "confirmations": confirmations, **fields}
    submission = {"selection": selection, "submissionKey": key or uuid.uuid4().hex, **(call or {})}
    return await api.call("submitConversion", RECEIPT, input=submission)


async def send(api, *confirmations, **fields):
    payload = await try_send(api, *confirmations, **fields)
    assert payload.errors == []
    return payload.receipt


async def rejection(api, confirmation, **fields):
    (error,) = (await try_send(api, confirmation, **fields)).errors
    return error


async def confirm(api, *confirmations, **fields):
    """Sends them, lets a worker do all that is due, and returns the batches."""
    receipt = await send(api, *confirmations, **fields)
    assert receipt.rejectedRecords == receipt.ignoredConfirmations == []
    await api.site.work()
    return [await api.batch(batch) for batch in receipt.batches]


async def targets(api, kind="Invoice"):
    """Those that stand, oldest first."""
    found = (await api.call("documents", f"nodes {{ {TARGET} }}", kind=kind, first=500)).nodes
    return sorted((each for each in found if each.status != "VOID"), key=lambda each: int(each.id))


async def converted(api, kind="Invoice"):
    """Each standing target's reference and quantities."""
    return [(each.reference, [x.quantity for x in each.lines.nodes]) for each in await targets(api, kind)]


async def reasons(api, batch):
    return [each.reason for each in await api.lines(batch)]


async def retry(api, batch):
    assert (await api.control("retryFailedLines", batch)).errors == []
    await api.site.work()
    return await api.batch(batch)
