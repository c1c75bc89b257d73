"""Asking for a print, and reading a PDF."""

import io

from pypdf import PdfReader

from tests.support.builders import PRINTING, ids


def page_texts(pdf):
    return [page.extract_text() for page in PdfReader(io.BytesIO(pdf)).pages]


async def print_url(api, documents, conversion=PRINTING):
    return (await api.do("printDocuments", "url", conversion=conversion, documentIds=ids(documents))).url


async def pages_at(api, url):
    response = await api.site.http.get(url, headers=api.headers)
    assert (response.status_code, response.headers["content-type"]) == (200, "application/pdf")
    return page_texts(response.content)
