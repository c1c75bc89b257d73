"""What a short script gets from typst and the factur-x library, with its data in memory and no checks."""

import time
from collections.abc import Sequence
from typing import Any

import facturx
import typst

from db.model import reports
from db.model.documents import Document
from domain.rendering.printing import engine
from domain.rendering.printing.pdfs import sheet_of
from domain.rendering.printing.pieces import uncut

# With check_schematron, it would post each invoice to a server.
_UNCHECKED = {"check_xsd": False, "check_schematron": False}


def peppol_cpu_seconds(files: Sequence[bytes]) -> float:
    """To write the same invoices as are in these files."""
    invoices = list(map(_data_of, files))
    started = time.process_time()
    for invoice in invoices:
        facturx.generate_ubl_xml(invoice, level="en16931", **_UNCHECKED)
    return time.process_time() - started


def factur_x_cpu_seconds(documents: Sequence[Document], files: Sequence[bytes]) -> float:
    """The same, on our template. Wording each page and drawing its payment code is not timed."""
    pages = [engine.inputs([uncut(sheet_of(reports.INVOICE, document, {}))]) for document in documents]
    invoices = [_data_of(facturx.get_xml_from_pdf(file, **_UNCHECKED)[1]) for file in files]
    compiler = typst.Compiler(engine.TEMPLATE)
    started = time.process_time()
    for page, invoice in zip(pages, invoices, strict=True):
        pdf = compiler.compile(sys_inputs=page, pdf_standards=["a-3b"], pdf_tags=False)
        xml = facturx.generate_cii_xml(invoice, level="en16931", **_UNCHECKED)
        facturx.generate_from_binary(pdf, xml, flavor="factur-x", level="en16931", **_UNCHECKED)
    return time.process_time() - started


def _data_of(xml: bytes) -> Any:
    return facturx.parse_ubl_cii_xml(xml, level="en16931", **_UNCHECKED)
