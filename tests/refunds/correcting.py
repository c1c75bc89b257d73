"""Steps that the tests of edits after billing share."""

from decimal import Decimal

from tests.invoicing.steps import made
from tests.support.builders import INVOICING

ORDER = f"""id number totalAmount billedDifference adjustments {{ reason amount }}
    quantities(conversion: "{INVOICING}") {{ pending }} lines {{ nodes {{ id number item }} }}"""


async def edit(api, given):
    """The order as it is saved, with the notes of that save."""
    payload = await api.do(
        "saveDocuments", f"documents {{ {ORDER} }} notes {{ code message }}", documents=[given]
    )
    (saved,) = payload.documents
    saved["notes"] = payload.notes
    return saved


async def reread(api, order):
    return await api.call("document", ORDER, id=order.id)


async def difference(api, order):
    return (await reread(api, order)).billedDifference


async def bill_rest(api, order):
    """The invoice of all that is pending."""
    batch = await api.convert([order])
    assert batch.problems == []
    return (await made(api))[-1]


async def billed(api, given):
    order = await edit(api, given)
    return order, await bill_rest(api, order)


def figures(document):
    return f"{document.netAmount} + {document.taxAmount}"


async def in_the_books(api):
    invoices, credits = await made(api), await made(api, "CreditNote")
    signed = [(1, each) for each in invoices] + [(-1, each) for each in credits]
    return sum((sign * (each.totalAmount + each.roundingAmount) for sign, each in signed), Decimal(0))


async def offered(api, document, name):
    found = await api.call("document", "actions { name applies allowed }", id=document.id)
    return any(each.applies and each.allowed for each in found.actions if each.name == name)
