"""What is asked of version 0.2.0, and later of every successor. Fields that follow the clock are left out."""

from tests.support.builders import INVOICING

USER = "{ id name }"
PARTY = "name address city postalCode region country taxId email endpoint"
SELLER = f"{PARTY} registrationId contactName phone iban bic currency footer"
RATES = "taxByRate { category name percent netAmount taxAmount }"
ACTIVITY = f"nodes {{ id at user {USER} action summary reason company branch document {{ id }} }}"
DOCUMENT = f"""id kind number status company branch account accountName shownAccountName accountAddress
    accountCountry accountEmail accountTaxId buyerReference seller {{ {SELLER} }} date paymentDays dueDate
    dueAtMonthEnd prepaid deliveryDate note currency exchangeRate pricesIncludeTax taxCategory statedTotal
    adjustments {{ type reason amount netAmount percent taxPercent billing }} taxes {{ name percent amount }}
    attributes netAmount taxAmount totalAmount roundingAmount dueAmount companyTaxAmount {RATES}
    sourceUpdatedAt createdAt createdBy {USER} voidedAt voidReason sourceNumber sourceDate creditReason
    rebills invoiceFormat batchNumber sentAt postings {{ system externalId error inProgress recordedAt }}
    mails(first: 5) {{ nodes {{ id status recipient messageId error attemptCount createdAt sentAt url
        attachmentUrl }} }}
    activity(first: 10) {{ {ACTIVITY} }}"""
LINE = """id number item description quantity unit unitPrice amount discountPercent taxPercent taxCategory
    stocked netAmount sourceLine { id } targetLines { id }"""
CHANGES = "nodes { type happenedAt documentId kind number company branch } hasMore"

OF_MAIN = {
    "companies": f"""companies {{ code {SELLER} logo paymentDays language closedThrough receivableAccount
        revenueAccount accountsByRate {{ percent revenueAccount taxAccount }} branches }}""",
    "accounts": f'accounts(company: "ACME") {{ nodes {{ code {PARTY} paymentDays language }} }}',
    "series": "series { company kind pattern width firstNumber yearlyRestart yearStartMonth issued }",
    "batches": """batches { nodes { id number label status options documentDate totalLines succeededLines
        mailCounts { sent waiting failed } } }""",
    "stock": 'stock(company: "ACME", branch: "NORTH") { nodes { item onHand } }',
    "layouts": "importLayouts { name headers }",
    "activity": f"activity(first: 200) {{ {ACTIVITY} }}",
    "summary": f"""salesSummary(company: "ACME", dateFrom: "2024-03-01", dateTo: "2024-04-30") {{ currency
        invoices creditNotes netAmount taxAmount roundingAmount prepaidAmount dueAmount {RATES} }}""",
    "backlogs": 'postingBacklogs(company: "ACME") { system unposted failed }',
    "unposted": 'documents(kind: "Invoice", filter: {notPostedTo: "erp"}) { nodes { number } }',
    "unsent": 'documents(kind: "Invoice", unsent: true) { nodes { number } }',
    "schedules": f"""schedules {{ nodes {{ key version cron timeZone active owner {USER}
        filter {{ company branch }} }} }}""",
    "definition": f'conversion(key: "{INVOICING}") {{ version }}',
    "webhooks": """webhooks { nodes { id url active deliveries { nodes { id messageId type status attemptCount
        lastAttemptAt responseStatus error } } } }""",
    "feed": f"documentChanges(first: 1000) {{ {CHANGES} }}",
}
# Each kind, with the conversion that consumes it.
KINDS = {
    "SalesOrder": INVOICING,
    "Invoice": "sales.invoice-to-credit-note",
    "SalesReturn": "sales.return-to-credit-note",
    "CreditNote": None,
}


async def readings(recorder):
    for name, field in OF_MAIN.items():
        yield "main", name, field
    for kind, conversion in KINDS.items():
        pool = (
            f'quantities(conversion: "{conversion}") {{ pending held convertedHere }}' if conversion else ""
        )
        nodes = f"nodes {{ {DOCUMENT} lines(first: 5) {{ nodes {{ {LINE} {pool} }} }} }}"
        for user in ("main", "taxing"):
            yield user, kind, f'documents(kind: "{kind}", first: 100) {{ {nodes} }}'
    for name in ("earlyCursor", "lastCursor"):
        yield "main", name, f'documentChanges(after: "{recorder.facts[name]}") {{ {CHANGES} }}'
    yield "taxing", "summary", OF_MAIN["summary"]
    yield "north", "activity", OF_MAIN["activity"]
