"""An export has the new facts after the released columns, and an import reads them back."""

from tests.books.steps import period_texts
from tests.files.exporting import download, records
from tests.imports.uploading import upload
from tests.invoicing.steps import allowance, charge
from tests.rates.selling import AMERICAN, goods, gross, sale, seller, tax
from tests.upgrade.release import SECOND

SHIP_TO = {
    "shipToName": "Warehouse",
    "shipToAddress": "Dock 2\nGate 5",
    "shipToCity": "Wien",
    "shipToPostalCode": "1010",
    "shipToRegion": "W",
    "shipToCountry": "AT",
}
STATED = f"""number {" ".join(SHIP_TO)} customerOrderNumber taxCountry marketplace needsShipping prepaid
    isBusinessOrder deliveryDate pricesIncludeTax netAmount taxAmount roundingAmount paidAmount dueAmount
    adjustments {{ type reason amount }} taxByRate {{ category name percent isEffective netAmount taxAmount }}
    lines {{ nodes {{ item quantity unitPrice netAmount statedTaxPercent taxCategory taxable }} }}"""


async def test_the_released_columns_keep_their_places(api):
    await seller(api)
    files = await period_texts(api)
    for name in ("documents.csv", "journal.csv"):
        released, now = (texts[name].partition("\r\n")[0] for texts in (SECOND.facts.files, files))
        assert now.startswith(f"{released},"), name


async def test_an_exported_order_imports_again_as_it_was(api, site):
    facts = SHIP_TO | {"customerOrderNumber": "PO-7", "deliveryDate": "2026-03-04", "paidAmount": "50"}
    facts |= {"marketplace": "Fair", "needsShipping": True, "isBusinessOrder": False}
    two_rates = goods(119, taxPercent="19"), goods(107, "TEA", taxPercent="7")
    quotes = [
        gross(*two_rates, goods(50, "CARD", taxable=False), **facts),
        gross(*two_rates, adjustments=[charge("11.30")], taxes=[tax("19.95", "19"), tax("7.35", "7")]),
        sale(goods("0.13", quantity=100), taxes=[tax("2.00", "19")], prepaid=True),
        sale(goods(100, taxPercent="19"), adjustments=[allowance("10", reason="Discount")], taxCountry="DE"),
        sale(goods(100), goods(50, "CARD", taxable=False), company="US", taxes=[tax("6.00", "6", "State")]),
        sale(goods(100), company="US", taxes=[tax("6.10", name="Sales tax")]),
        sale(goods(100), company="US"),
    ]
    twin = await site.tenant("twin")
    for tenant in (api, twin):
        await seller(tenant, taxesAtDestination=False)
        await seller(tenant, AMERICAN, code="US", taxId="12-3456789")
    ends = {"sourceKind": "Quote", "targetKind": "SalesOrder", "pendingQuantityField": "pendingOrderQuantity"}
    await api.define("accept", **ends, actionName="copy")
    await api.save(*(each | {"kind": "Quote", "number": f"Q-{n}"} for n, each in enumerate(quotes)))
    batches = (await api.try_submit(conversion="accept", allMatching={})).receipt.batches
    await site.work()

    for batch in batches:
        status, report = await upload(
            twin, (await download(api, batch, "documents.csv")).content, constants=[]
        )
        assert (status, report.get("layout"), report.get("unconfirmed")) == (200, None, {}), report

    async def invoices(tenant):
        await tenant.try_submit(allMatching={})
        await site.work()
        found = (await tenant.call("documents", f"nodes {{ company {STATED} }}", kind="Invoice")).nodes
        return sorted(found, key=lambda each: (each.company, each.number))

    own = await invoices(api)
    assert len(own) == len(quotes) - 1  # the last has no rate yet, and the export must give it none
    assert await invoices(twin) == own
    first, *_ = await records(api, batches[0], "documents.jsonl")
    assert {name: first[name] for name in facts} == facts | {"paidAmount": "50.00"}
