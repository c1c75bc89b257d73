"""Typing and editing one document through the API."""

from tests.support.builders import INVOICING
from tests.support.client import DOCUMENT

FIGURES = """{ accountName netAmount taxAmount totalAmount dueAmount dueDate
    lines { number netAmount taxPercent } taxByRate { category percent taxAmount } }"""
FAULT = "{ code message path documentId }"
PREVIEW = f"errors {FAULT} notes {FAULT} obstacles {FAULT} number document {FIGURES} targets {FIGURES}"


async def preview(client, given, conversion=INVOICING, **more):
    return await client.call("previewDocument", PREVIEW, input=given, conversion=conversion, **more)


async def enter(client, given, **more):
    return await client.call(
        "enterDocument", f"documents {{ {DOCUMENT} }} notes {FAULT}", input=given, **more
    )


async def opened(client, document, conversion=INVOICING):
    return await client.call("editableDocument", "input inputByRates", id=document.id, conversion=conversion)


def with_line(given, position, **changes):
    lines = [line | changes if n == position else line for n, line in enumerate(given["lines"])]
    return given | {"lines": lines}


def figures(document):
    return [str(each) for each in (document.netAmount, document.taxAmount, document.totalAmount)]


def places(errors):
    return [(error.code, "/".join(error.path)) for error in errors]
