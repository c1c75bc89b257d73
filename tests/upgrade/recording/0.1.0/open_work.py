"""The work that the release left for its successor."""

from domain.webhooks.deliver import deliver_due, queue_deliveries
from recorder import dated

from cli.settings import Settings
from domain import slicing
from domain.batches import converting
from tests.support.builders import PRINTING, SCHEDULED_INVOICING, condition, ids, line, pick
from tests.webhooks.receiver import QUICK, Receiver, create_webhook

IN_BACKGROUND = "sales.in-background"


async def leave_work_open(recorder):
    api = recorder.client("main")
    await api.define(
        IN_BACKGROUND,
        sourceKind="SalesOrder",
        targetKind="Invoice",
        pendingQuantityField="pendingInvoiceQuantity",
        actionName="invoice",
        syncStagingLimit=0,
    )
    await _schedules(api)
    await _webhook(recorder, api)
    await _begun_batches(recorder, api)
    await _waiting_batches(recorder, api)
    invoices = ids(await api.documents())[:1]
    printed = await api.do("printDocuments", "url", conversion=PRINTING, documentIds=invoices)
    recorder.facts["printUrl"] = printed.url
    recorder.facts["lastCursor"] = (await api.call("documentChanges", "cursor", first=1000)).cursor
    await api.save(dated("SO-LAST"))


async def _orders(api, name, count=1, **fields):
    """In a branch of their own, so that no other selection takes them."""
    return await api.stocked(*(dated(f"SO-{name}-{n}", branch=name, **fields) for n in range(1, count + 1)))


async def _schedules(api):
    """The release ignores their dates, none of which match."""
    ignored = {
        "PRESET": {"datePreset": "TODAY"},
        "FIXED": {"dateFrom": "2020-01-01", "dateTo": "2020-01-31"},
        "WHERE": {"where": [condition("date", "AT_MOST", "2020-01-31")]},
        "OFF": {},
    }
    for name, dates in ignored.items():
        await _orders(api, name)
        schedule = {"key": name.lower(), "conversion": SCHEDULED_INVOICING, "cron": "0 18 29 2 *"}
        settings = {"label": name.lower(), "filter": {"branch": name, **dates}, "active": name != "OFF"}
        await api.do("saveSchedule", input=schedule | settings)


async def _webhook(recorder, api):
    """One delivery has arrived and two have failed once. Later events have no delivery yet."""
    receiver = await Receiver().start()
    types = ("DOCUMENTS_SAVED", "DOCUMENTS_CREATED", "BATCH_FINISHED")
    webhook_id, secret = await create_webhook(api, receiver.url, *types)

    async def attempt():
        await queue_deliveries(recorder.site.db)
        await deliver_due(recorder.site.db, int(webhook_id), Settings(**QUICK).webhooks)

    doomed = await _orders(api, "VOIDING", 3)
    await attempt()
    receiver.reply = b"HTTP/1.1 500 Internal Server Error\r\ncontent-length: 0\r\n\r\n"
    recorder.being_voided = await recorder.convert("voiding", {"documentIds": ids(doomed)})
    await attempt()
    receiver.stop()
    failed = {request.headers["webhook-id"]: request.event for request in receiver.requests[1:]}
    recorder.facts["webhook"] = {"id": webhook_id, "secret": secret, "failed": failed}


async def _begun_batches(recorder, api):
    """Each has a lower priority number than the last, so that the next turn is its own."""
    slicing.RECORDS_IN_SLICE, converting.TURN_SECONDS = 1, 0  # a turn voids one document, or runs one chunk
    await api.do("voidBatchDocuments", batchId=recorder.being_voided.id, holdSources=True)
    assert await recorder.site.turn() == recorder.being_voided.id

    await api.define(chunkSize=1)
    for priority, name in ((30, "PAUSED"), (20, "RUNNING")):
        selection = {"documentIds": ids(await _orders(api, name, 2))}
        batch = await recorder.submit(name.lower(), selection, priority=priority)
        assert await recorder.site.turn() == batch.id
        if name == "PAUSED":
            await api.do("pauseBatch", batchId=batch.id)
    await api.define(chunkSize=50)

    await _orders(api, "FOUND", 2)
    batch = await recorder.submit("found", {"allMatching": {"branch": "FOUND"}}, priority=10)
    assert await recorder.site.turn() == batch.id


async def _waiting_batches(recorder, api):
    untaxed = await api.stocked(dated("SO-QUEUED-1", line(), branch="QUEUED"))
    await recorder.submit("queued", {"documentIds": ids(untaxed)})

    merged = await _orders(api, "MERGING", 2, account="C-3")
    await recorder.submit("merging", {"documentIds": ids(merged), "options": {"consolidate": True}})

    later = {"conversion": SCHEDULED_INVOICING, "documentIds": ids(await _orders(api, "SCHEDULED"))}
    await recorder.submit("scheduled", later, runAt="2099-01-01T09:00:00Z")

    _, left_out = await _orders(api, "MATCHING", 2)
    matching = {"branch": "MATCHING", "dateTo": "2024-12-31", "where": [condition("currency", "IN", "GBP")]}
    await recorder.submit("matching", {"allMatching": matching, "excludeDocumentIds": [left_out.id]})
    await api.save(dated("SO-MATCHING-3", branch="MATCHING"))

    whole, part = await _orders(api, "PICKED", 2)
    picks = {"documentIds": [whole.id], "lines": [pick(part.lines.nodes[0], 4)]}
    await recorder.submit("picked", {"conversion": IN_BACKGROUND, **picks})

    first, _ = await _orders(api, "PARTS", 2)
    await recorder.submit("parts", {"documentIds": [first.id]}, part=1, totalParts=2)
