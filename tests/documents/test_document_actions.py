"""A document's actions say what its mutations would do."""

import random
from collections import defaultdict

import pytest

from tests.documents.steps import elsewhere
from tests.mail.steps import post_due, send
from tests.postings.steps import post
from tests.speed.meter import statements
from tests.support.builders import COMPANY, INVOICING, RECEIVING, ids, line, order, pick

CREDITING = "sales.invoice-to-credit-note"
KINDS = ("SalesOrder", "Invoice", "CreditNote", "PurchaseOrder", "GoodsReceipt")
ACTIONS = "actions { name applies allowed conversion refusal { code message } }"
MUTATIONS = {
    "SEND": ("sendDocuments", {}),
    "VOID": ("voidDocuments", {}),
    "HOLD": ("holdDocuments", {"onHold": True}),
    "RELEASE": ("holdDocuments", {"onHold": False}),
    "CANCEL": ("cancelDocuments", {}),
    "REOPEN": ("reopenDocuments", {}),
    "REBILL": ("rebillCreditNotes", {}),
    "DISMISS_DIFFERENCE": ("dismissBilledDifferences", {}),
}
MARCH = {"documentDate": "2026-03-02"}
SHIPPING = [{"type": "CHARGE", "reason": "Shipping", "amount": "5"}]


@pytest.fixture
def settings(inbox):
    return inbox.settings


async def actions_of(client, document):
    return {each.name: each for each in (await client.call("document", ACTIONS, id=document.id)).actions}


async def errors_of(client, name, document, seen=None):
    if name == "CREDIT":
        return (await client.try_submit([document], conversion=CREDITING)).errors
    if name == "EDIT":
        edit = seen | {"note": f"{seen.get('note')}!"}
        return (await client.call("enterDocument", input=edit, expected=seen)).errors
    if name == "DELETE":
        return (await client.call("deleteDocument", documentId=document.id)).errors
    if name in ("DROP", "RESTORE"):
        first, named = document.lines.nodes[0], (await actions_of(client, document))[name].conversion
        if name == "RESTORE":
            return (await client.call("restoreLines", lineIds=[first.id], conversion=named)).errors
        left = await client.quantities(document, named) if named else []
        lines = [x for x, own in zip(document.lines.nodes, left, strict=False) if own.available] or [first]
        return (await client.call("dropLines", lines=list(map(pick, lines)), conversion=named)).errors
    mutation, arguments = MUTATIONS[name]
    return (await client.call(mutation, documentIds=[document.id], **arguments)).errors


async def made(api, source, kind="Invoice", conversion=INVOICING, quantity=None, **options):
    picks = {"lines": [pick(source.lines.nodes[0], quantity)]} if quantity else {"records": [source]}
    await api.convert(conversion=conversion, options=options, **picks)
    return max(await api.documents(kind), key=lambda each: int(each.id))


async def credit(api, invoice, **how):
    return await made(api, invoice, "CreditNote", CREDITING, **how)


async def fill(site, api, inbox, mark=""):
    """Documents in every state that a rule asks about, each under the name of its state."""
    found = {}

    async def saved(name, *lines, **fields):
        given = order(name + mark, *lines, accountEmail="ap@buyer.example", **fields)
        (found[name],) = await api.stocked(given)
        return found[name]

    async def invoiced(name, **options):
        found[name] = await made(api, await saved(f"order of {name}"), **options)
        return found[name]

    for status in ("CONFIRMED", "DRAFT", "ON_HOLD", "CANCELLED", "CLOSED"):
        await saved(status, status=status)
    for status in ("CONFIRMED", "ON_HOLD", "CANCELLED"):
        await saved(f"old {status} invoice", kind="Invoice", date="2026-02-02", status=status)
    await saved("billed elsewhere", line(convertedElsewhere=elsewhere(2)))
    await credit(api, await saved("saved and credited", kind="Invoice"), quantity=1)
    await saved("saved invoice", kind="Invoice")
    await invoiced("plain")
    await invoiced("repriced")
    await saved("order of repriced", line(price=3))
    await invoiced("closed", **MARCH)
    await post(api, await invoiced("posted"))
    await post(api, await invoiced("not posted"), error="No such account")
    await send(api, await invoiced("sent"))
    await post_due(site, **inbox.settings)
    await send(api, await invoiced("waiting to be sent"))
    await api.do("voidDocuments", documentIds=ids([await invoiced("void")]))
    await api.do("holdDocuments", documentIds=ids([await invoiced("on hold")]), onHold=True)
    found["credit note"] = await credit(api, await invoiced("credited"))
    await credit(api, await invoiced("part credited"), quantity=3)
    found["rebills"] = await credit(api, await invoiced("rebilled"), rebill=True)
    found["billed again"] = await credit(api, await invoiced("billed twice"), rebill=True)
    await made(api, found["order of billed twice"], quantity=1)
    charged = await saved("charged", line(), line(item="RICE"), adjustments=SHIPPING)
    found["charge billed again"] = await credit(api, await made(api, charged, quantity=10), rebill=True)
    await api.convert(lines=[pick(charged.lines.nodes[1])])
    for name, item in (("received", "OATS"), ("received and gone", "RYE")):
        bought = await saved(f"order of {name}", line(item=item), kind="PurchaseOrder")
        found[name] = await made(api, bought, "GoodsReceipt", RECEIVING)
    await api.stock(RYE=9)
    await api.submit([await invoiced("being credited")], conversion=CREDITING)
    await api.submit([await saved("being invoiced")])
    return found


async def close_march(api):
    await api.do("saveCompany", input={"code": COMPANY, "closedThrough": "2026-03-31"})


async def test_an_action_is_allowed_exactly_when_its_mutation_succeeds(site, api, inbox):
    found = await fill(site, api, inbox)
    await close_march(api)
    viewer, limited = await site.user(api, "VIEWER", "reader"), await site.user(api, conversions=[CREDITING])
    chance, seen = random.Random(22), defaultdict(set)

    async def holds(client, name, document):
        """Whether the mutation succeeded."""
        action = (await actions_of(client, document))[name]
        stored = name == "EDIT" and (await api.call("editableDocument", "input", id=document.id)).input
        errors = [(error.code, error.message) for error in await errors_of(client, name, document, stored)]
        assert action.allowed == (action.refusal is None) == (not errors), (name, document.number, errors)
        if errors and name not in ("CREDIT", "DROP"):
            assert (action.refusal.code, action.refusal.message) == errors[0]
        elif errors:  # a submission heads the reasons with a summary, and a drop names the line
            assert action.refusal.code in dict(errors)
        seen[name].add(action.refusal and action.refusal.code)
        return not errors

    documents = list(found.values())
    # What is barred comes first, since it leaves each state as it was built.
    booked = [found[name] for name in ("plain", "saved invoice", "credit note", "billed again")]
    for client, tried in ((viewer, booked[:2]), (limited, booked), (api, documents)):
        for document in tried:
            for name, action in (await actions_of(client, document)).items():
                assert action.allowed or not await holds(client, name, document)
    # Each success makes a new state for those that follow.
    for document in chance.sample(documents, len(documents)):
        allowed = [name for name, action in (await actions_of(api, document)).items() if action.allowed]
        for name in chance.sample(allowed, len(allowed)):
            if await holds(api, name, document) and name == "DELETE":
                break

    assert all(
        seen[name] >= {None, "FORBIDDEN"}
        for name in (*MUTATIONS, "EDIT", "CREDIT", "DELETE", "DROP", "RESTORE")
    )
    assert seen["VOID"] >= {"PERIOD_CLOSED", "DOCUMENT_LOCKED", "NO_STOCK", "INVALID_INPUT"}
    assert seen["CREDIT"] >= {"NOTHING_PENDING", "HELD_BY_ANOTHER_BATCH", "CRITERIA_NOT_MET"}
    assert seen["CANCEL"] & seen["DELETE"] >= {"PERIOD_CLOSED", "DOCUMENT_LOCKED"}


async def test_a_page_says_what_each_document_says_alone_in_as_many_statements(site, api, inbox):
    async def pages():
        counts, rows = [], []
        for kind in KINDS:
            with statements() as texts:
                rows += (await api.call("documents", f"nodes {{ id {ACTIONS} }}", kind=kind, first=500)).nodes
            counts.append(len(texts))
        return counts, rows

    await fill(site, api, inbox)
    few, _ = await pages()
    found = await fill(site, api, inbox, " 2")
    await close_march(api)
    many, rows = await pages()

    assert many == few
    listed = {row.id: row.actions for row in rows}
    for document in found.values():
        assert listed[document.id] == list((await actions_of(api, document)).values())
    offered = {
        row.id: [each.name + "?" * (not each.allowed) for each in row.actions if each.applies] for row in rows
    }
    expected = {
        "CONFIRMED": "EDIT HOLD CANCEL DELETE DROP",
        "ON_HOLD": "EDIT RELEASE CANCEL DELETE DROP",
        "CANCELLED": "EDIT REOPEN DELETE DROP",
        "order of plain": "EDIT HOLD CANCEL DELETE?",
        "plain": "SEND CREDIT VOID",
        "closed": "SEND CREDIT VOID?",
        "credited": "SEND CREDIT? VOID?",
        "void": "",
        "saved and credited": "CREDIT CANCEL? DELETE?",
        "rebills": "SEND VOID",
        "billed again": "SEND VOID?",
        "charge billed again": "SEND VOID?",
        "received": "VOID HOLD DROP",
        "received and gone": "VOID? HOLD DROP",
    }
    assert {name: " ".join(offered[found[name].id]) for name in expected} == expected


@pytest.mark.parametrize("settings", [{}])
async def test_sending_needs_a_mail_server_and_crediting_a_conversion(api):
    invoice = await made(api, *await api.stocked(order("SO-1")))
    assert (await actions_of(api, invoice))["CREDIT"].conversion == CREDITING
    await api.define(CREDITING, active=False)

    actions = await actions_of(api, invoice)
    for name in ("SEND", "CREDIT"):
        assert [actions[name].refusal.code] == [error.code for error in await errors_of(api, name, invoice)]
    assert "no mail server" in actions["SEND"].refusal.message
