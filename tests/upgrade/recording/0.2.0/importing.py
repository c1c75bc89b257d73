"""Layouts, and orders that were deleted, cancelled or held."""

from pathlib import Path

from recorder import dated

from tests.imports.uploading import upload
from tests.invoicing.steps import allowance, charge
from tests.support.builders import line, pick

OWN_FILE = "Ref,Day,Article,Count,Each,VAT\nCSV-1,2024-04-02,TEA,2,3.50,20\nCSV-2,2024-04-02,TEA,1,3.50,20\n"
STOCK_FILE = "Article,Counted\nSALT,7\n"
SHOPS = "shopify.csv", "woocommerce.csv", "amazon.tsv", "etsy.csv", "ebay-us.csv", "odoo.csv"

DELETED = dated(
    "SO-DELETED",
    *(line(n, f"ITEM-{n}", "1.50", taxPercent=str(5 + n % 2 * 15), unit="kg") for n in range(1, 13)),
    account="PLAIN",
    accountName="Plain Ltd",
    accountEmail="orders@plain.example",
    adjustments=[charge("4.90"), allowance(percent="10")],
    attributes={"stops": [2, 1]},
)


async def _imported(api, content, *query, **where):
    status, report = await upload(api, content, *query, **where)
    assert status == 200, report


async def _by_number(api):
    return {each.number: each for each in await api.documents("SalesOrder")}


async def import_and_delete(recorder, api):
    columns = ["number=Ref", "date=Day", "item=Article", "quantity=Count", "unitPrice=Each", "taxPercent=VAT"]
    await _imported(api, OWN_FILE, *(("map", each) for each in columns), ("saveLayout", "Wholesale"))
    counting = ("map", "item=Article"), ("map", "onHand=Counted"), ("saveLayout", "Count")
    place = [("set", "company=ACME"), ("set", "branch=NORTH")]
    await _imported(api, STOCK_FILE, *counting, to="stock", constants=place)
    recorder.facts |= {"ownFile": OWN_FILE, "stockFile": STOCK_FILE}

    dated_one = dated("SO-DELETED-DATED", sourceUpdatedAt="2024-03-04T09:00:00Z")
    recorder.facts["deleted"] = [DELETED, dated_one]
    for each in [*await api.save(DELETED, dated_one), (await _by_number(api))["CSV-2"]]:
        await api.do("deleteDocument", documentId=each.id)

    cancelled, held, _ = await api.save(
        dated("SO-CANCELLED"), dated("SO-HELD"), dated("SO-SAVED-CANCELLED", status="CANCELLED")
    )
    await api.do("cancelDocuments", documentIds=[cancelled.id])
    await api.do("holdDocuments", documentIds=[held.id])
    await _delete_shops_orders(recorder, await recorder.tenant("shops", "UTC"))


async def _delete_shops_orders(recorder, api):
    files = {name: Path("tests/imports/cases", name).read_text() for name in SHOPS}
    for name, content in files.items():
        await api.do("saveCompany", input={"code": name, "currency": "EUR"})
        place = [("set", f"company={name}"), ("set", "branch=WEB")]
        await _imported(api, content, ("skipInvalid", "true"), constants=place)
    for each in await api.documents("SalesOrder"):
        await api.do("deleteDocument", documentId=each.id)
    recorder.facts["shopFiles"] = files


async def pad_codes(recorder, api):
    """The release keeps the spaces around an item or an account."""
    accounts = [{"company": "ACME", "code": code, "name": "Café"} for code in ("ONE ", "TWO", "TWO ")]
    await api.do("saveAccounts", accounts=accounts)
    await api.stock(**{"CUP": 5, "CUP ": 7, "MUG ": 9})
    orders = [
        dated(number, line(item="MUG ", taxPercent="20"), account="ONE ") for number in ("PART", "GONE")
    ]
    part, gone = await api.save(*orders)
    await recorder.convert("padded", {"lines": [pick(part.lines.nodes[0], 4)]}, "padded")
    await api.do("deleteDocument", documentId=gone.id)
    recorder.facts["paddedOrders"] = orders
