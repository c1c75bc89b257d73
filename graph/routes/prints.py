"""Fetching the PDF that a print asked for."""

from pathlib import PurePosixPath

import structlog
from starlette.exceptions import HTTPException
from starlette.requests import Request
from starlette.responses import Response
from starlette.routing import Route

from domain.rendering.printing.failure import PrintFailed
from domain.rendering.printing.printer import Printer
from graph.routes.headers import file_headers
from graph.transport.admission.gate import Gate
from graph.transport.protocols.hang_up import until_hang_up

_PATH = "/prints/{token}.pdf"

log = structlog.get_logger()


def print_url(token: str) -> str:
    return _PATH.format(token=token)


def print_token(url: str) -> str:
    return PurePosixPath(url).stem


def routes(printer: Printer, gate: Gate) -> list[Route]:
    async def download(request: Request) -> Response:
        caller = await gate.admit(request)
        try:
            name, pdf = await until_hang_up(request, printer.pdf(caller, request.path_params["token"]))
        except PrintFailed as failure:
            log.exception("print_failed")
            raise HTTPException(422, f"These documents could not be printed. {failure}") from failure
        return Response(pdf, media_type="application/pdf", headers=file_headers(name, "inline"))

    return [Route(_PATH, download)]
