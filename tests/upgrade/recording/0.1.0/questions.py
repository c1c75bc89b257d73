"""What is asked of the release, and later of every successor.

Left out are the fields that follow the clock, and those that list what the program has built in.
"""

from tests.support.builders import INVOICING

USER = "{ id name }"
CONDITION = "{ field operator values }"
DOCUMENT = """id kind number status company branch account accountName accountAddress accountTaxId
    buyerReference sellerName sellerAddress sellerTaxId date paymentDays dueDate currency attributes
    netAmount taxAmount totalAmount taxByRate { percent netAmount taxAmount } sourceUpdatedAt createdAt
    batch { number }"""
LINE = """id number item description quantity unit unitPrice discountPercent taxPercent stocked netAmount
    sourceLine { id } targetLines { id }"""
BATCH = f"""id number label status version isFinished canRetry canCancel canPause canResume errorMessage
    isVoiding voidMessage conversionKey actionName sourceKind targetKind pendingQuantityField quantityPool
    company branch processingMode submissionKey options payload documentDate priority chunkSize totalLines
    pendingLines succeededLines failedLines skippedLines cancelledLines shortLines requestedQuantity
    processedQuantity attemptCount maxAttempts nextAttemptAt jobRunId runAt queuedAt startedAt completedAt
    createdAt updatedAt createdBy {USER} modifiedBy {USER} owner {USER} problems {{ reason lines example }}
    resultDocuments(first: 10) {{ nodes {{ number }} }}
    lines(first: 10) {{ nodes {{ id sequence status sourceDocumentNumber sourceLineNumber item
        requestedQuantity processedQuantity resultDocument {{ id }} reason validationMessage errorMessage
        attemptCount createdAt completedAt }} }}"""
CONVERSION = f"""key displayName type active usable sourceKind targetKind pendingQuantityField actionName
    report wholeDocument excludeErrors checksStock bulkExecution transactionPerRecord syncStagingLimit
    chunkSize maxAttempts maxLineAttempts filters {{ field label }} columns {{ field label }}
    ownOptions {{ key }} criteria {CONDITION} filterRules {CONDITION}"""
CHANGES = "nodes { type happenedAt documentId kind number company branch } hasMore"
VIEWER = f"viewer {{ user {USER} role scopes {{ company branch }} defaultCompany defaultBranch expiresAt }}"

OF_EACH_TENANT = {
    "tenant": "tenant { name timeZone conversionsEnabled }",
    "companies": "companies { code name address taxId paymentDays timeZone branches }",
    "series": "series { company kind pattern width firstNumber yearlyRestart issued }",
    "keys": f"""apiKeys {{ nodes {{ id user {USER} hint role scopes {{ company branch }} conversions
        createdAt expiresAt revokedAt }} }}""",
    "batches": f"batches {{ nodes {{ {BATCH} }} }}",
    "job runs": "jobRuns { nodes { id kind status subject worker message startedAt finishedAt } }",
    "stock": """stockLevels(company: "ACME", branch: "NORTH", items: ["TEA", "RICE", "SALT", "SCARCE"])
        { item onHand }""",
    "feed": f"documentChanges(first: 1000) {{ {CHANGES} }}",
}
OF_MAIN = {
    "schedules": f"""schedules {{ nodes {{ key conversionKey label cron timeZone active options lastRunAt
        lastError owner {USER} filterRules {CONDITION} filter {{ company branch numbers search }}
        nextRuns(count: 2, after: "2030-01-01T00:00:00Z") }} }}""",
    "webhooks": """webhooks { nodes { id url label eventTypes active createdAt deliveries { nodes { id
        messageId type status attemptCount createdAt lastAttemptAt nextAttemptAt
        responseStatus error } } } }""",
    "open orders": f'sourceDocuments(conversion: "{INVOICING}") {{ totalCount nodes {{ number }} }}',
    "held lines": f"""heldQuantities(conversion: "{INVOICING}")
        {{ nodes {{ line {{ id }} quantity batches {{ number }} }} }}""",
}
# Each kind of a tenant, with the conversion that consumes it.
KINDS = {
    "main": {
        "SalesOrder": INVOICING,
        "PurchaseOrder": "procurement.order-to-receipt",
        "Invoice": None,
        "GoodsReceipt": None,
    },
    "chain": {
        "SalesOrder": "sales.order-to-delivery",
        "DeliveryNote": "sales.delivery-to-invoice",
        "Invoice": None,
    },
}


def _documents(kind, conversion):
    quantities = "{ pending held available convertedHere convertedElsewhere }"
    pool = f'quantities(conversion: "{conversion}") {quantities}' if conversion else ""
    lines = f"lines(first: 5) {{ nodes {{ {LINE} {pool} }} }}"
    return f'documents(kind: "{kind}", first: 100) {{ nodes {{ {DOCUMENT} {lines} }} }}'


async def readings(recorder):
    for user in recorder.keys.keys() - {"revoked"}:
        yield user, "viewer", VIEWER
    for tenant, kinds in KINDS.items():
        for name, field in OF_EACH_TENANT.items():
            yield tenant, name, field
        for kind, conversion in kinds.items():
            yield tenant, kind, _documents(kind, conversion)
        for each in await recorder.client(tenant).call("conversions", "key"):
            yield tenant, each.key, f'conversion(key: "{each.key}") {{ {CONVERSION} }}'
    for name, field in OF_MAIN.items():
        yield "main", name, field
    for name in ("earlyCursor", "lastCursor"):
        yield "main", name, f'documentChanges(after: "{recorder.facts[name]}") {{ {CHANGES} }}'
    for user in ("north", "auditor"):
        yield user, "invoices", 'documents(kind: "Invoice") { nodes { company number } }'
