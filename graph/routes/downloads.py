"""Downloading documents as PDFs and e-invoices."""

from collections.abc import AsyncIterator
from functools import partial

from starlette.requests import Request
from starlette.responses import Response, StreamingResponse
from starlette.routing import Route

from db.core.database import Database
from db.model.codes import InvoiceFormat
from domain.basics.checks import quoted
from domain.basics.errors import invalid
from domain.exchange.exports.downloads import Downloads
from domain.exchange.exports.export import Export
from domain.rendering.printing.printer import Printer
from graph import ids
from graph.routes.headers import file_headers
from graph.routes.parameters import check_names, wanted_period
from graph.transport.admission.gate import Gate
from graph.transport.protocols.hang_up import until_hang_up

_FORMATS = {
    "document.pdf": InvoiceFormat.PDF,
    "factur-x.pdf": InvoiceFormat.FACTUR_X,
    "peppol.xml": InvoiceFormat.PEPPOL,
    "xrechnung.xml": InvoiceFormat.XRECHNUNG,
}


def _wanted_format(request: Request) -> InvoiceFormat | None:
    check_names(request.query_params, ["format"])
    given = request.query_params.get("format")
    if given is not None and given not in InvoiceFormat.__members__:
        raise invalid(f"format must be one of {', '.join(InvoiceFormat)}, and is {quoted(given)}.", "format")
    return InvoiceFormat(given) if given else None


async def _zip(request: Request, export: Export) -> Response:
    """The status waits for the first files, so that it can still say that none could be made."""
    first = await until_hang_up(request, anext(export.content))

    async def content() -> AsyncIterator[bytes]:
        yield first
        async for chunk in export.content:
            yield chunk

    return StreamingResponse(content(), media_type="application/zip", headers=file_headers(export.file_name))


def routes(db: Database, printer: Printer, gate: Gate) -> list[Route]:
    downloads = Downloads(db, printer)

    async def document(wanted: InvoiceFormat, request: Request) -> Response:
        caller = await gate.admit(request)
        document_id = ids.row_id(request.path_params["id"])
        file = await until_hang_up(request, downloads.document(caller.reach, document_id, wanted))
        return Response(file.content, media_type=file.media_type, headers=file_headers(file.name))

    async def sample(request: Request) -> Response:
        caller = await gate.admit(request)
        file = await until_hang_up(request, downloads.sample(caller, request.query_params.get("company", "")))
        return Response(file.content, media_type=file.media_type, headers=file_headers(file.name))

    async def batch(request: Request) -> Response:
        caller = await gate.admit(request)
        batch_id = ids.row_id(request.path_params["id"])
        return await _zip(request, await downloads.batch(caller.reach, batch_id, _wanted_format(request)))

    async def period(request: Request) -> Response:
        caller = await gate.admit(request)
        return await _zip(request, await downloads.period(caller.reach, wanted_period(request.query_params)))

    return [
        *(Route(f"/documents/{{id}}/{file}", partial(document, own)) for file, own in _FORMATS.items()),
        Route("/batches/{id}/documents.zip", batch),
        Route("/exports/documents.zip", period),
        Route("/samples/invoice.pdf", sample),
    ]
