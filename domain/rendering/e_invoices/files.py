"""A document's file in one format, for whoever downloads, archives or sends it."""

import asyncio
from collections.abc import Sequence
from typing import NamedTuple

from db.model import reports
from db.model.codes import NOT_ISSUED, InvoiceFormat, Reason
from db.model.documents import Document
from db.model.kinds import traits
from domain.basics.errors import Refusal, refusal
from domain.basics.file_names import file_name
from domain.rendering.e_invoices import cii, ubl
from domain.rendering.e_invoices.needs import beyond_any_format, unmet_needs
from domain.rendering.printing.failure import PrintFailed
from domain.rendering.printing.printer import Printer
from domain.rendering.printing.protocol import Outcome, Printable

_TITLES = {
    InvoiceFormat.FACTUR_X: "Factur-X",
    InvoiceFormat.PEPPOL: "Peppol BIS 3",
    InvoiceFormat.XRECHNUNG: "XRechnung",
}


class File(NamedTuple):
    name: str
    media_type: str
    content: bytes


def _own_format(document: Document) -> InvoiceFormat:
    """The one it was made for. What is not an issued invoice or credit note is a plain PDF.

    So is a made one that its format cannot hold and nobody can mend: one whose tax has no rate, made by
    release 0.2.0, and a credit note that has copied such a fact.
    """
    is_issued = traits(document.kind).is_booked and document.status not in NOT_ISSUED
    own = (is_issued and document.invoice_format) or InvoiceFormat.PDF
    return InvoiceFormat.PDF if document.batch_id is not None and unmet_needs(document, own) else own


async def document_file(
    printer: Printer,
    tenant_id: int,
    document: Document,
    wanted: InvoiceFormat,
    report: str = reports.INVOICE,
) -> File:
    """Of a document that has its lines. Refuses with INCOMPLETE."""
    (outcome,) = await document_files(printer, tenant_id, [document], wanted, report)
    if isinstance(outcome, Refusal):
        raise outcome
    return outcome


async def document_files(
    printer: Printer,
    tenant_id: int,
    documents: Sequence[Document],
    wanted: InvoiceFormat | None = None,
    report: str = reports.INVOICE,
) -> list[File | Refusal]:
    """For each, its file, by default in its own format, or why there is none. PDFs are cheaper together."""
    written = await asyncio.to_thread(
        lambda: [_written(each, wanted or _own_format(each)) for each in documents]
    )
    printables = [each for each in written if isinstance(each, Printable)]
    pdfs = iter(await printer.document_pdfs(tenant_id, printables, report) if printables else [])
    return [_printed(each.document, next(pdfs)) if isinstance(each, Printable) else each for each in written]


def _unfit(document: Document, wanted: InvoiceFormat) -> Refusal | None:
    if wanted is InvoiceFormat.PDF:
        return None
    if not traits(document.kind).is_booked:
        cause = f"Only invoices and credit notes can, and it is of kind {document.kind}."
    elif document.status in NOT_ISSUED:
        cause = f"It is {document.status}, which only its plain PDF can show."
    elif missing := unmet_needs(document, wanted):
        cause = f"It needs: {'; '.join(missing)}."
        if beyond_any_format(document):
            cause += " No e-invoice can state its amounts, so use its plain PDF."
        elif document.batch_id is not None:
            cause += " It keeps the details that it was made with, so void or credit it and make it again."
    else:
        return None
    return refusal(Reason.INCOMPLETE, f"{document.number} cannot be written as {_TITLES[wanted]}. {cause}")


def _written(document: Document, wanted: InvoiceFormat) -> File | Refusal | Printable:
    """All that needs no typesetter."""
    if unfit := _unfit(document, wanted):
        return unfit
    if wanted is InvoiceFormat.PDF:
        return Printable(document)
    if wanted is InvoiceFormat.FACTUR_X:
        return Printable(document, cii.write)
    return File(file_name(document.number, "xml"), "application/xml", ubl.write(document, wanted))


def _printed(document: Document, pdf: Outcome) -> File | Refusal:
    if isinstance(pdf, PrintFailed):
        return refusal(Reason.INCOMPLETE, str(pdf))
    return File(file_name(document.number, "pdf"), "application/pdf", pdf)
