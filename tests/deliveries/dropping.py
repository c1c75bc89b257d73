"""Steps that the tests of dropping share."""

from decimal import Decimal

from tests.deliveries.confirming import confirm, shipped
from tests.documents.steps import BILLING
from tests.invoicing.steps import charge
from tests.support.builders import line, order, pick

LOST, REFUSED, REDELIVER = {}, {"undoStock": True}, {"undoStock": True, "backToSource": True}


def with_freight(*more, number="SO-1", **fields):
    return order(number, line(taxPercent="0"), adjustments=[charge("5"), *more], **fields)


async def try_drop(api, document, quantity=None, how=None, *, position=0, **arguments):
    lines = [pick(document.lines.nodes[position], quantity)]
    return (await api.call("dropLines", lines=lines, how=how, **arguments)).errors


async def drop(api, *given, **arguments):
    assert await try_drop(api, *given, **arguments) == []


async def try_restore(api, document, *, position=0, **arguments):
    line_ids = [document.lines.nodes[position].id]
    return (await api.call("restoreLines", lineIds=line_ids, **arguments)).errors


async def restore(api, document, **arguments):
    assert await try_restore(api, document, **arguments) == []


async def try_void(api, *documents):
    return (await api.call("voidDocuments", documentIds=[each.id for each in documents])).errors


async def sign(api, note, quantity, rest=None, reference="POD-1"):
    given = shipped(reference, note.number, TEA=quantity, dropRest=rest)
    return await confirm(api, given, conversion=BILLING)


async def figures(api, document, conversion=None):
    """What is pending and dropped of it."""
    named = f'(conversion: "{conversion}")' if conversion else ""
    found = await api.call("document", f"quantities{named} {{ pending dropped }}", id=document.id)
    return found.quantities.pending, Decimal(found.quantities.dropped)
