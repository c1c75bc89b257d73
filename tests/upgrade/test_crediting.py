"""The invoices of version 0.1.0 keep every figure, and can be credited."""

import pytest

from tests.invoicing.steps import CREDITING
from tests.support.builders import pick
from tests.upgrade.release import FIRST

FIGURES = """id number status currency netAmount taxAmount totalAmount roundingAmount dueAmount
    taxByRate { percent netAmount taxAmount } lines { nodes { id item quantity unitPrice discountPercent
        taxPercent netAmount sourceLine { id document { number } } } }"""


@pytest.fixture
async def api(just_upgraded):
    """With the release's open work stopped, so that only the test's own is done."""
    admin = FIRST.client(just_upgraded)
    await admin.do("changeWebhook", webhookId=FIRST.facts.webhook.id, input={"active": False})
    for batch in (await admin.call("batches", "nodes { id isFinished }")).nodes:
        if not batch.isFinished:
            await admin.control("cancelBatch", batch)
    await just_upgraded.work()
    return admin


async def standing(api, kind):
    found = await api.call("documents", f"nodes {{ {FIGURES} }}", kind=kind, first=100)
    return [each for each in found.nodes if each.status != "VOID"]


async def converted(api, *records, **submitting):
    (batch,) = (await api.try_submit(records, **submitting)).receipt.batches
    await api.site.work()
    made = await api.call("batch", f"resultDocuments {{ nodes {{ {FIGURES} }} }}", id=batch.id)
    (document,) = made.resultDocuments.nodes
    return document


def figures(document):
    lines = [{**x, "id": None, "sourceLine": None, "quantity": x.quantity} for x in document.lines.nodes]
    return {**document, "id": None, "number": None, "lines": lines}


def of_order(invoices, number):
    return [each for each in invoices if each.lines.nodes[0].sourceLine.document.number == number]


async def test_each_invoice_is_credited_for_its_own_figures(api):
    invoices = await standing(api, "Invoice")
    assert {each.currency for each in invoices} == {"GBP", "JPY", "BGN"}

    for invoice in invoices:
        assert (invoice.roundingAmount, invoice.dueAmount) == (0, invoice.totalAmount)
        assert figures(await converted(api, invoice, conversion=CREDITING)) == figures(invoice)

    assert await standing(api, "Invoice") == invoices


async def test_what_is_rebilled_is_invoiced_again_for_the_same(api):
    invoices, rice = await standing(api, "Invoice"), await api.on_hand("RICE")
    (mixed,), thirds = of_order(invoices, "SO-MIXED"), of_order(invoices, "SO-THIRDS")
    orders = {each.number: each for each in await api.documents("SalesOrder")}
    rebilling = {"conversion": CREDITING, "options": {"rebill": True}}

    credits = [await converted(api, lines=[pick(mixed.lines.nodes[0], 1)], **rebilling)]
    credits.append(await converted(api, mixed, **rebilling))
    assert sum(each.netAmount for each in credits) == mixed.netAmount
    assert sum(each.taxAmount for each in credits) == mixed.taxAmount
    assert str(await api.on_hand("RICE") - rice) == "2.5"
    assert figures(await converted(api, orders["SO-MIXED"])) == figures(mixed)

    await converted(api, thirds[0], **rebilling)
    rest = await converted(api, orders["SO-THIRDS"])
    assert thirds[1].netAmount + rest.netAmount == orders["SO-THIRDS"].netAmount
