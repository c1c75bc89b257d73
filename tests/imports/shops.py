"""Shops' exports, from the upload to the invoices."""

import csv
import io
from pathlib import Path

from tests.imports.uploading import PLACE, upload
from tests.rates.selling import GERMAN, seller

CASES = Path(__file__).parent / "cases"
BERLIN = GERMAN | {"timeZone": "Europe/Berlin"}

FACTS = """id number status holdReason sourceNumber date deliveryDate totalAmount taxAmount roundingAmount
    prepaid paidAmount dueAmount accountName accountAddress accountTaxId accountEmail buyerReference
    customerOrderNumber shipToName shipToAddress shipToCity shipToPostalCode shipToCountry taxCategory
    taxByRate { category name percent isEffective collectedBy netAmount taxAmount }
    adjustments { reason amount } lines { nodes { id item unit quantity unitPrice taxPercent } }"""


def case(name, *replacements):
    """`replacements` are texts of the file, each followed by what takes its place."""
    text = (CASES / name).read_text()
    for old, new in zip(replacements[::2], replacements[1::2], strict=True):
        assert old in text
        text = text.replace(old, new)
    return text


def table(rows, separator=","):
    headers = list(dict.fromkeys(header for row in rows for header in row))
    writer = csv.DictWriter(text := io.StringIO(), headers, delimiter=separator)
    writer.writeheader()
    writer.writerows(rows)
    return text.getvalue()


def changed(name, *changes):
    """The file with other cells or further columns, given for each row in turn."""
    separator = "\t" if name.endswith(".tsv") else ","
    rows = list(csv.DictReader(io.StringIO(case(name)), delimiter=separator))
    for row, change in zip(rows, changes, strict=False):
        row |= change
    return table(rows, separator)


async def set_up(api, details=BERLIN, **fields):
    await seller(api, details, **fields)
    await api.define(checksStock=False)


async def imported(api, *files, query=()):
    """The last one's report."""
    for file in files:
        status, report = await upload(api, file, *query, constants=PLACE)
        assert status == 200, report
    return report


async def orders(api):
    found = await api.call("documents", f"nodes {{ {FACTS} }}", kind="SalesOrder", first=500)
    return {each.number: each for each in found.nodes}


async def billed(api, *files, query=()):
    """Imports the files, bills all that is open, and returns every invoice by its order's number."""
    if files:
        await imported(api, *files, query=query)
    await api.try_submit(allMatching={})
    await api.site.work()
    found = await api.call("documents", f"nodes {{ {FACTS} }}", kind="Invoice", first=500)
    invoices = {each.sourceNumber: each for each in found.nodes}
    assert len(invoices) == len(found.nodes)
    return invoices


async def reasons(api):
    """Why the lines of the last batch failed."""
    (batch,) = (await api.call("batches", "nodes { id }", first=1)).nodes
    return {each.sourceDocumentNumber: each.reason for each in await api.lines(batch) if each.reason}


def sums(documents, name="totalAmount"):
    return {number: each[name] for number, each in documents.items()}
