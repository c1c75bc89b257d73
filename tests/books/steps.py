"""Reading a period's figures and files."""

import csv
import io
import zipfile

from pypdf import PdfReader

from tests.invoicing.steps import invoiced
from tests.support.builders import COMPANY
from tests.support.client import Data, parse

MARCH = {"company": COMPANY, "dateFrom": "2026-03-01", "dateTo": "2026-03-31"}
AMOUNTS = "netAmount", "taxAmount", "totalAmount", "roundingAmount", "prepaidAmount", "dueAmount"

_FIGURES = f"invoices creditNotes {' '.join(AMOUNTS)}"
_SUMMARY = f"""currency {_FIGURES} days {{ date {_FIGURES} }}
    taxByRate {{ category name percent netAmount taxAmount }}"""


async def summary(api, **period):
    return await api.call("salesSummary", _SUMMARY, **MARCH | period)


async def download(api, file, **period):
    return await api.site.http.get(f"/exports/{file}", params=MARCH | period, headers=api.headers)


async def table(api, file, **period):
    response = (await download(api, file, **period)).raise_for_status()
    return [Data(row) for row in csv.DictReader(io.StringIO(response.text, newline=""))]


async def records(api, **period):
    return [parse(text) for text in (await download(api, "documents.jsonl", **period)).content.splitlines()]


async def period_files(api, **period):
    """Each of a period's files by name, with those in its ZIP."""
    names = "journal.csv", "documents.csv", "documents.jsonl", "documents.zip"
    files = {name: (await download(api, name, **period)).raise_for_status().content for name in names}
    archive = zipfile.ZipFile(io.BytesIO(files.pop("documents.zip")))
    return files | {name: archive.read(name) for name in archive.namelist()}


async def period_texts(api, **period):
    def text_of(name, content):
        if name.endswith(".pdf"):
            return "\n".join(page.extract_text() for page in PdfReader(io.BytesIO(content)).pages)
        return content.decode()

    return {name: text_of(name, content) for name, content in (await period_files(api, **period)).items()}


async def invoice_on(api, date, *orders):
    """All the invoices that stand, after these orders are converted."""
    return await invoiced(api, *orders, options={"documentDate": date})
