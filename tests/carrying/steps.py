"""Chains by way of delivery notes, and reading what their documents carry."""

from pathlib import Path

from tests.imports.uploading import PLACE, upload
from tests.support.builders import COMPANY

CASES = Path(__file__).parent / "cases"

CARRIED = """id number status date totalAmount paidAmount dueAmount prepaid exchangeRate companyTaxAmount
    deliveryDate deliveryStart orderNumber despatchNumber buyerReference customerOrderNumber
    shipToName shipToCity shipToCountry marketplace needsShipping
    lines { nodes { id deliveryDate orderNumber despatchNumber customerOrderNumber } }"""


async def standing(api, kind="Invoice"):
    found = (await api.call("documents", f"nodes {{ {CARRIED} }}", kind=kind)).nodes
    return sorted((each for each in found if each.status != "VOID"), key=lambda each: int(each.id))


async def define_chain(api, *kinds):
    """From orders to invoices by way of these kinds. Each step's key is its source kind in lower case."""
    for source, target in zip(("SalesOrder", *kinds), (*kinds, "Invoice"), strict=True):
        ends = {"sourceKind": source, "targetKind": target}
        await api.define(
            source.lower(), **ends, pendingQuantityField="pendingInvoiceQuantity", actionName="invoice"
        )


async def convert_all(api, conversion, day=None, **options):
    options |= {"documentDate": day} if day else {}
    return await api.convert(conversion=conversion, allMatching={}, options=options)


async def import_case(api, name, *query):
    status, report = await upload(api, (CASES / name).read_bytes(), *query, constants=PLACE)
    assert status == 200, report
    await api.define(checksStock=False)


async def void(api, document):
    await api.do("voidDocuments", documentIds=[document.id])


async def exchange_rate(api, currency, month, rate):
    given = {"company": COMPANY, "currency": currency, "month": f"{month}-01", "rate": rate}
    await api.do("saveExchangeRates", rates=[given])


def of_lines(document, name):
    return [line[name] for line in document.lines.nodes]
