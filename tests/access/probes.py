"""For each field and route, the least role that may use it and calls that reach for a world's data.

In this order, every call succeeds for someone who has the right to it.
"""

from typing import NamedTuple

from graphql import get_named_type, is_leaf_type

from tests.support.builders import PRINTING, condition, line, order, pick
from tests.support.repository import SCHEMA

ROOTS = (SCHEMA.query_type, SCHEMA.mutation_type, SCHEMA.subscription_type)
FIELDS = {name: field for root in ROOTS for name, field in root.fields.items()}
ROLES = VIEWER, SUBMITTER, OPERATOR, ADMIN = "VIEWER", "SUBMITTER", "OPERATOR", "ADMIN"

# They need no credential, so they must tell nothing of any tenant.
PUBLIC_ROUTES = {"/healthz", "/readyz", "/", "/console/{path:path}"}


class Probe(NamedTuple):
    name: str  # of a root field, or a route's path
    role: str
    arguments: dict  # of the field, or of the HTTP request

    @property
    def is_route(self):
        return self.name.startswith("/")

    @property
    def writes(self):
        return self.name in SCHEMA.mutation_type.fields or self.arguments.get("method") == "POST"


def probes(world):
    return [*_queries(world), *_subscriptions(world), *_routes(world), *_mutations(world)]


def _probes(role, name, *calls):
    return [Probe(name, role, arguments) for arguments in calls or [{}]]


def _selections(w):
    return [
        {"conversion": w.conversion, **picked}
        for picked in (
            {"lines": [pick(w.free.lines.nodes[0], "0.001")]},
            {"documentIds": [w.free.id], "seen": [pick(w.free.lines.nodes[0], 1)]},
        )
    ]


def _period(w):
    return {"company": w.company, "dateFrom": "2026-01-01", "dateTo": "2999-12-31"}


def _queries(w):
    using = {"conversion": w.conversion}
    filters = [{}, {"filter": w.place}, {"filter": {"numbers": [w.free.number], "search": w.name}}]
    sources = [using | each for each in filters]
    everything = [using | {"allMatching": where} for where in ({}, w.place)]
    rules = [condition("account", "IS_SET")]
    for name in ("viewer", "tenant", "companies", "actions", "schedules", "schedulePresets"):
        yield from _probes(VIEWER, name)
    yield from _probes(VIEWER, "stockTakenTwice")
    for name in ("apiKeys", "series", "oidcUsers", "webhooks"):
        yield from _probes(ADMIN, name)
    yield from _probes(OPERATOR, "importLayouts")
    yield from _probes(OPERATOR, "previewSchedule", {"input": using | {"key": w.name, "filterRules": rules}})
    yield from _probes(OPERATOR, "editableDocument", {"id": w.free.id}, {"id": w.held.id} | using)
    yield from _probes(OPERATOR, "previewDocument", {"input": order("", line(3, w.item), **w.place)} | using)
    yield from _probes(VIEWER, "creditable", {"invoiceId": w.sent.id})
    yield from _probes(OPERATOR, "previewCredit", {"input": {"invoiceId": w.sent.id, "amount": "1"}})
    typed = order("", line(), account="A", accountName="Ann")
    yield from _probes(OPERATOR, "formerBuyersFields", {"input": typed | {"account": "B"}, "expected": typed})
    yield from _probes(ADMIN, "previewRevocation", {"apiKeyId": w.key_id})
    yield from _probes(ADMIN, "webhook", {"id": w.webhook.id})
    for name, calls in {
        "conversions": [{"includeInactive": True}],
        "conversion": [{"key": w.conversion}],
        "filterValues": [using | {"field": f} for f in ("company", "branch", "account", "attributes.route")],
        "filterRuleMatches": [each | {"filterRules": rules} for each in sources],
        "sourceDocuments": [*sources, {"conversion": w.printing}],
        "sourceLines": sources,
        "heldQuantities": [using, using | {"lineIds": [w.held.lines.nodes[0].id]}],
        "previewConversion": [{"selection": each} for each in (*_selections(w), *everything)],
        "savedTotals": [  # single lines do not count
            {"selection": each} for each in (*_selections(w), *everything) if "lines" not in each
        ],
        "documentChain": [{"documentId": w.invoice.id}],
        "confirmingOffer": [{"documentId": w.free.id}],
        "document": [{"id": w.held.id}, {"id": w.invoice.id}],
        "documents": [
            {"kind": "Invoice"},
            {"kind": "Invoice", "unsent": True},
            {"kind": "Invoice", "filter": {"notPostedTo": "erp"}},
            *({"kind": "SalesOrder"} | each for each in filters),
        ],
        "documentChanges": [{}, {"first": 1}],
        "accounts": [{"company": w.company}, {"company": w.company, "code": f"{w.name}-account "}],
        "itemRates": [{"company": w.company}, {"company": w.company, "search": "rated"}],
        "exchangeRates": [{"company": w.company}],
        "salesSummary": [_period(w)],
        "stock": [w.place, w.place | {"search": w.item}],
        "postingBacklogs": [{"company": w.company}],
        "stockLevels": [w.place | {"items": [w.item]}],
        "batch": [{"id": w.failed.id}, {"id": w.queued.id}],
        "batches": [{}, {"filter": w.place | using}],
        "batchLine": [{"id": w.batch_line}],
        "schedule": [{"key": w.name}],
        "printProgress": [{"url": w.print_url}],
        "cronRuns": [{"cron": "0 0 29 2 *"}],
        "activity": [
            {"first": 3},
            *({"filter": {"documentId": each.id}} for each in (w.invoice, w.sent, w.free)),
            {"filter": {"batchId": w.paused.id}},
            {"filter": {"batchId": w.failed.id, "userId": w.admin_id}},
        ],
        "jobRuns": [{}, {"batchId": w.failed.id}],
    }.items():
        yield from _probes(VIEWER, name, *calls)


def _subscriptions(w):
    yield from _probes(VIEWER, "batchProgress", {"id": w.queued.id})
    yield from _probes(VIEWER, "batchesChanged")


def _routes(w):
    yield from _probes(VIEWER, "/prints/{token}.pdf", {"method": "GET", "url": w.print_url})
    for file in ("lines.csv", "lines.jsonl", "documents.csv", "documents.jsonl", "documents.zip"):
        download = {"method": "GET", "url": f"/batches/{w.failed.id}/{file}"}
        yield from _probes(VIEWER, f"/batches/{{id}}/{file}", download)
    for file in ("documents.csv", "documents.jsonl", "documents.zip", "journal.csv"):
        path = f"/exports/{file}"
        yield from _probes(VIEWER, path, {"method": "GET", "url": path, "params": _period(w)})
    for file in ("document.pdf", "factur-x.pdf", "peppol.xml", "xrechnung.xml"):
        download = {"method": "GET", "url": f"/documents/{w.invoice.id}/{file}"}
        yield from _probes(VIEWER, f"/documents/{{id}}/{file}", download)
    sample = {"method": "GET", "url": "/samples/invoice.pdf", "params": {"company": w.company}}
    yield from _probes(ADMIN, "/samples/invoice.pdf", sample)
    for file in ("message.eml", "attachment"):
        download = {"method": "GET", "url": f"/mails/{w.sent.mail.id}/{file}"}
        yield from _probes(VIEWER, f"/mails/{{id}}/{file}", download)
    start = f"{w.company},{w.branch},{w.item}"
    files = {
        "stock": f"company,branch,item,onHand\n{start},700\n",
        "accounts": f"company,code,name\n{w.company},{w.name},Imported\n",
        "item-rates": f"company,item,taxPercent\n{w.company},{w.item},7\n",
        "exchange-rates": f"company,currency,month,rate\n{w.company},USD,2020-01,0.8\n",
        "documents": "company,branch,item,number,date,currency,quantity,unitPrice\n"
        f"{start},{w.name}-imported,2026-03-02,GBP,4,2\n",
    }
    for subject, content in files.items():
        for path in (f"/imports/{subject}/preview", f"/imports/{subject}"):
            yield from _probes(OPERATOR, path, {"method": "POST", "url": path, "content": content})
    path = "/imports/documents/contents"
    yield from _probes(OPERATOR, path, {"method": "POST", "url": path, "content": files["documents"]})
    shipment = {
        "method": "POST",
        "content": f"number,reference,line,quantity\n{w.free.number},probe,1,0.001\n",
    }
    path = "/imports/confirmations/preview"
    yield from _probes(SUBMITTER, path, shipment | {"url": path})
    path = "/imports/confirmations"
    for dry_run in ("true", "false"):
        parameters = {"conversion": w.conversion, "dryRun": dry_run}
        yield from _probes(SUBMITTER, path, shipment | {"url": path, "params": parameters})


def _mutations(w):
    printing = [{"conversion": key, "batchId": w.failed.id} for key in (w.printing, PRINTING)]
    yield from _probes(VIEWER, "printBatchDocuments", *printing)
    yield from _probes(VIEWER, "printDocuments", {"conversion": w.printing, "documentIds": [w.invoice.id]})
    schedule = {"key": f"{w.name}-new", "conversion": w.conversion, "cron": "0 0 29 2 *"}
    for name, calls in {
        "saveDocuments": [{"documents": [order(w.spare.number, line(3, w.item), **w.place)]}],
        "enterDocument": [{"input": order("", line(3, w.item), **w.place), "requestKey": "probe"}],
        "saveAccounts": [{"accounts": [{"company": w.company, "code": w.name, "name": "Saved"}]}],
        "saveItemRates": [{"rates": [{"company": w.company, "item": w.item, "taxPercent": "5"}]}],
        "saveExchangeRates": [{"rates": [{"company": w.company, "currency": "USD", "month": "2020-01-01"}]}],
        "setStock": [{"levels": [w.place | {"item": w.item, "onHand": "500"}]}],
        "holdDocuments": [{"documentIds": [w.spare.id]}],
        "cancelDocuments": [{"documentIds": [w.spare.id]}],
        "reopenDocuments": [{"documentIds": [w.spare.id]}],
        "dismissBilledDifferences": [{"documentIds": [w.repriced.id]}],
        "dropLines": [{"lines": [{"lineId": w.spare.lines.nodes[0].id, "quantity": "1"}]}],
        "restoreLines": [{"lineIds": [w.spare.lines.nodes[0].id]}],
        "rebillCreditNotes": [{"documentIds": [w.credit_note.id]}],
        "creditInvoice": [{"input": {"invoiceId": w.sent.id, "amount": "1"}, "submissionKey": "probe"}],
        "deleteDocument": [{"documentId": w.spare.id}],
        "submitConversion": [
            {"input": {"selection": selection, "submissionKey": f"probe-{n}"}}
            for n, selection in enumerate(_selections(w))
        ],
        "receipt": [{"submissionKey": "probe-0"}],  # a query, but of what its caller has just submitted
        "sendDocuments": [{"documentIds": [w.sent.id], "resend": True}],
        "sendBatchDocuments": [{"batchId": w.failed.id}],
        "recordPostings": [{"postings": [{"documentId": w.sent.id, "system": "erp", "externalId": "1"}]}],
        "voidDocuments": [{"documentIds": [w.invoice.id], "holdSources": True}],
        "retryFailedLines": [{"batchId": w.failed.id}],
        "resumeBatch": [{"batchId": w.paused.id}],
        "pauseBatch": [{"batchId": w.paused.id}],
        "cancelBatch": [{"batchId": w.queued.id}],
        "voidBatchDocuments": [{"batchId": w.queued.id}],
        "deleteBatchLine": [{"lineId": w.batch_line}],
        "deleteBatch": [{"batchId": w.doomed.id}],
        "saveSchedule": [{"input": schedule}],
        "deleteSchedule": [{"key": w.name}],
    }.items():
        yield from _probes(SUBMITTER if name in ("submitConversion", "receipt") else OPERATOR, name, *calls)
    yield from _probes(OPERATOR, "deleteImportLayout", {"name": w.name})
    hook = {"webhookId": w.webhook.id}
    for name, arguments in {
        "saveTenant": {"input": {"timeZone": "Atlantic/Reykjavik"}},
        "saveCompany": {"input": {"code": w.company, "name": "Renamed", "closedThrough": "2020-12-31"}},
        "reopenPeriod": {"company": w.company},
        "deleteBranch": {"company": f"{w.name}-unused", "branch": f"{w.name}-unused"},
        "deleteCompany": {"company": f"{w.name}-unused"},
        "saveSeries": {"input": {"company": w.company, "kind": "Invoice", "pattern": "NEW-{number}"}},
        "saveConversion": {"input": {"key": w.conversion, "chunkSize": 7}},
        "createApiKey": {"input": {"userName": "newcomer", "role": VIEWER}},
        "revokeApiKey": {"apiKeyId": w.key_id},
        "setOidcUserBlocked": {"oidcUserId": w.oidc_user_id, "blocked": True},
        "createWebhook": {"input": {"url": w.webhook.url, "eventTypes": ["BATCH_FINISHED"]}},
        "changeWebhook": hook | {"input": {"active": False}},
        "rotateWebhookSecret": hook,
        "redeliverWebhook": hook | {"deliveryId": w.webhook.deliveries.nodes[0].id},
        "deleteWebhook": hook,
    }.items():
        yield from _probes(ADMIN, name, arguments)


def selection_of(field, conversion, *, opened=None, depth=99):
    """Everything below a field. A type that recurs, or lies past `depth`, shows only its plain fields."""
    type_, opened = get_named_type(field.type), set() if opened is None else opened
    if is_leaf_type(type_):
        return ""
    goes_on = depth > 0 and (type_.name not in opened or type_.name.endswith(("Connection", "Edge")))
    opened.add(type_.name)
    known = {"first": "8", "seconds": "0", "conversion": f'"{conversion}"'}
    parts = []
    for name, inner in type_.fields.items():
        given = ", ".join(f"{argument}: {known[argument]}" for argument in inner.args if argument in known)
        head = f"{name}({given})" if given else name
        if (type_.name, name) == ("Preview", "token"):  # it differs from one moment to the next
            continue
        if is_leaf_type(get_named_type(inner.type)):
            parts.append(head)
        elif goes_on and (below := selection_of(inner, conversion, opened=opened, depth=depth - 1)):
            parts.append(f"{head} {{ {below} }}")
    return " ".join(parts)
