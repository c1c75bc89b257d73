"""An upgraded installation finishes what version 0.1.0 began, and builds on what it stored."""

from standardwebhooks.webhooks import Webhook

from tests.support.builders import PRINTING, ids
from tests.support.site import eventually
from tests.upgrade.release import FIRST
from tests.upgrade.steps import released_part
from tests.webhooks.receiver import Receiver

INVOICES = """nodes { id number status totalAmount lines { nodes { sourceLine { document { number } } } } }"""

# The orders of each invoice that the open work still has to make, and its total.
STILL_TO_BILL = [
    (["SO-FIXED-1"], "24.00"),  # a stored schedule goes on ignoring its dates
    (["SO-FOUND-1"], "24.00"),
    (["SO-FOUND-2"], "24.00"),
    (["SO-MATCHING-1"], "24.00"),  # the second was excluded, and the third came after the submission
    (["SO-MERGING-1", "SO-MERGING-2"], "48.00"),
    (["SO-PARTS-1"], "24.00"),
    (["SO-PARTS-2"], "24.00"),
    (["SO-PAUSED-2"], "24.00"),
    (["SO-PICKED-1"], "24.00"),
    (["SO-PICKED-2"], "9.60"),
    (["SO-PRESET-1"], "24.00"),
    (["SO-QUEUED-1"], "20.00"),  # its seller has a tax id, and its line no tax rate
    (["SO-RUNNING-2"], "24.00"),
    (["SO-SCHEDULED-1"], "24.00"),
    (["SO-SHORT"], "24.00"),
    (["SO-WHERE-1"], "24.00"),
]


async def batches(api):
    found = await api.call("batches", "nodes { id label status isFinished isVoiding }")
    return {batch.label: batch for batch in found.nodes}


async def by_number(api, kind="SalesOrder"):
    return {document.number: document for document in await api.documents(kind)}


async def invoices(api):
    return (await api.call("documents", INVOICES, kind="Invoice", first=100)).nodes


def orders_of(invoice):
    return [line.sourceLine.document.number for line in invoice.lines.nodes]


async def all_work_has_ended(api):
    now = await batches(api)
    have_fired = {"preset", "fixed", "where"} <= now.keys()
    return have_fired and all(batch.isFinished and not batch.isVoiding for batch in now.values())


async def test_open_work_finishes_and_partners_hear_of_it(just_upgraded):
    api, webhook = FIRST.client(just_upgraded), FIRST.facts.webhook
    before, earlier = await batches(api), set(ids(await invoices(api)))
    receiver = await Receiver().start()
    await api.do("changeWebhook", webhookId=webhook.id, input={"url": receiver.url})
    await api.do("resumeBatch", batchId=before["paused"].id)
    await api.stock(NONE=10)
    await api.do("retryFailedLines", batchId=before["short of stock"].id)
    await api.submit([(await by_number(api))["SO-PARTS-2"]], key="parts", label="parts", part=2, totalParts=2)

    just_upgraded.spawn("worker", webhook_allowed_networks="127.0.0.1/32")
    await eventually(lambda: all_work_has_ended(api), 90)

    made = [invoice for invoice in await invoices(api) if invoice.id not in earlier]
    assert sorted((orders_of(invoice), invoice["totalAmount"]) for invoice in made) == STILL_TO_BILL
    statuses = {label: batch.status for label, batch in (await batches(api)).items()}
    assert {label for label, status in statuses.items() if status != "COMPLETED"} == {"cancelled"}
    voided = [each.status for each in await invoices(api) if orders_of(each)[0].startswith("SO-VOIDING")]
    assert voided == ["VOID"] * 3
    assert {(await by_number(api))[f"SO-VOIDING-{n}"].status for n in (1, 2, 3)} == {"ON_HOLD"}
    assert (await api.call("batch", "isVoided", id=before["voiding"].id)).isVoided

    after = {"after": FIRST.facts.lastCursor, "types": ["DOCUMENTS_CREATED"]}
    changes = (await api.call("documentChanges", "nodes { documentId }", **after)).nodes
    assert sorted(change.documentId for change in changes) == sorted(ids(made))

    def heard_of():
        lists = (request.event["data"].get("documents", []) for request in receiver.requests)
        return {document["number"] for documents in lists for document in documents}

    def by_id():
        return {request.headers["webhook-id"]: request for request in receiver.requests}

    await eventually(lambda: heard_of() >= {"SO-LAST", *(invoice.number for invoice in made)}, 60)
    await eventually(lambda: by_id().keys() >= webhook.failed.keys(), 60)
    receiver.stop()
    for message_id, released in webhook.failed.items():
        event = Webhook(webhook.secret).verify(by_id()[message_id].body, by_id()[message_id].headers)
        assert event["type"] == released.type
        assert released_part(event["data"], released.data) == released.data


async def test_new_work_builds_on_the_stored_documents(just_upgraded):
    api, chain = FIRST.client(just_upgraded), FIRST.client(just_upgraded, "chain")
    await api.do("changeWebhook", webhookId=FIRST.facts.webhook.id, input={"active": False})
    orders = await by_number(api)

    async def convert(api, source, date="2024-06-03", **fields):
        batch = await api.convert([source], options={"documentDate": date}, **fields)
        selection = "resultDocuments { nodes { id number totalAmount netAmount } }"
        (made,) = (await api.call("batch", selection, id=batch.id)).resultDocuments.nodes
        return made

    last_third = await convert(api, orders["SO-THIRDS"])
    assert (last_third.number, last_third["netAmount"]) == ("2024/0015", "0.34")
    assert (await convert(api, orders["SO-MERGED-3"], "2025-02-03")).number == "2025/0002"
    assert (await convert(api, orders["SO-BGN-OPEN"]))["totalAmount"] == "24.00"
    note = (await by_number(chain, "DeliveryNote"))["DN-000002"]
    billed = await convert(chain, note, conversion="sales.delivery-to-invoice")
    assert (billed.number, billed["totalAmount"]) == ("INV-000002", "24.00")

    stock = await api.on_hand("RICE")
    standing = [invoice for invoice in await invoices(api) if invoice.status == "CONFIRMED"]
    mixed = next(invoice for invoice in standing if orders_of(invoice)[0] == "SO-MIXED")
    printed = await api.do("printDocuments", "url", conversion=PRINTING, documentIds=ids(standing))
    for url in (printed.url, FIRST.facts.printUrl):
        assert (await just_upgraded.http.get(url, headers=api.headers)).content.startswith(b"%PDF")
    await api.do("voidDocuments", documentIds=[mixed.id])
    assert str(await api.on_hand("RICE") - stock) == "2.5"
    assert (await convert(api, orders["SO-MIXED"])).totalAmount == mixed.totalAmount
