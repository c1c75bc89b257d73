"""Uploading a file of documents, stock, accounts, rates or confirmations."""

import asyncio
from collections.abc import AsyncIterator, Awaitable, Callable, Iterator
from functools import partial
from typing import IO

import structlog
from starlette.datastructures import QueryParams
from starlette.exceptions import HTTPException
from starlette.requests import Request
from starlette.responses import JSONResponse, Response, StreamingResponse
from starlette.routing import Route

from db.core.database import Database
from db.model.codes import Reason
from domain.basics.checks import quoted
from domain.basics.errors import invalid
from domain.batches.confirmation_files.submitting import ConfirmationFiles
from domain.exchange.imports.errors import FileRefusal, NoRoom
from domain.exchange.imports.fields import Subject
from domain.exchange.imports.importer import SAVED_SUBJECTS, Importer, Upload
from domain.exchange.imports.options import ImportOptions, Mode
from domain.exchange.imports.report import FileHasProblems, NothingWritten
from domain.exchange.imports.uploads import TooManyFiles
from domain.foundation.access.caller import Caller
from graph.routes import confirmation_files
from graph.routes.import_answers import preview_body, report_body
from graph.routes.parameters import check_names, is_set
from graph.transport.admission.gate import Gate

_SILENCE_SECONDS = 60
_PIECE_BYTES = 256 * 1024
_PARAMETERS = {  # by the attribute of ImportOptions
    "columns": "map",
    "constants": "set",
    "statuses": "status",
    "payments": "payment",
    "tax_amounts": "taxAmounts",
    "date_order": "dateOrder",
    "decimal_mark": "decimalMark",
    "encoding": "encoding",
    "sheet": "sheet",
    "rates": "rates",
    "layout": "layout",
    "number_prefix": "numberPrefix",
}
_SKIP_INVALID = "skipInvalid"
_KNOWN_PLACES_ONLY = "knownPlacesOnly"
_OF_SAVING = _SKIP_INVALID, _KNOWN_PLACES_ONLY, "dryRun", "saveLayout"

Handler = Callable[[Caller, Upload, QueryParams], Awaitable[Response]]

log = structlog.get_logger()


def routes(db: Database, gate: Gate, *, can_send: bool) -> list[Route]:
    importer = Importer(db)
    confirm = partial(confirmation_files.answer, ConfirmationFiles(db, importer, can_send))

    async def run(caller: Caller, upload: Upload, query: QueryParams) -> Response:
        mode = Mode(
            skip_invalid=is_set(query, _SKIP_INVALID),
            dry_run=is_set(query, "dryRun"),
            known_places_only=is_set(query, _KNOWN_PLACES_ONLY),
            save_layout=query.get("saveLayout"),
        )
        try:
            report = await importer.run(caller, upload, mode)
        except NothingWritten as refused:
            option = _SKIP_INVALID if isinstance(refused, FileHasProblems) else _KNOWN_PLACES_ONLY
            errors = [
                {"message": str(refused), "extensions": {"code": Reason.INVALID_INPUT, "option": option}}
            ]
            return JSONResponse(report_body(refused.report) | {"errors": errors}, 422)
        return JSONResponse(report_body(report))

    async def preview(caller: Caller, upload: Upload, query: QueryParams) -> Response:
        return JSONResponse(preview_body(await importer.preview(caller, upload), upload.subject))

    async def contents(caller: Caller, upload: Upload, query: QueryParams) -> Response:
        return StreamingResponse(
            _pieces(await importer.contents(caller, upload)), media_type="application/jsonl"
        )

    async def receive(subject: Subject, handle: Handler, request: Request) -> Response:
        caller = await gate.admit(request)
        size = int(request.headers.get("content-length", 0))
        upload = Upload(subject, _options(request.query_params, subject), size, _content(request))
        try:
            return await handle(caller, upload, request.query_params)
        except FileRefusal as refused:
            return _file_refusal(refused)
        except TooManyFiles as busy:
            raise HTTPException(429, str(busy), {"Retry-After": "5"}) from busy
        except NoRoom as full:
            log.error("no_room_for_import", cause=str(full.__cause__))
            raise HTTPException(507, str(full)) from full

    def route(subject: Subject, suffix: str, handle: Handler) -> Route:
        path = f"/imports/{subject.name.lower().replace('_', '-')}{suffix}"
        return Route(path, partial(receive, subject, handle), methods=["POST"])

    return [
        *(route(subject, "", run) for subject in SAVED_SUBJECTS),
        route(Subject.CONFIRMATIONS, "", confirm),
        *(route(subject, "/preview", preview) for subject in Subject),
        route(Subject.DOCUMENTS, "/contents", contents),
    ]


def _pieces(file: IO[bytes]) -> Iterator[bytes]:
    with file:
        yield from iter(partial(file.read, _PIECE_BYTES), b"")


async def _content(request: Request) -> AsyncIterator[bytes]:
    chunks = request.stream()
    try:
        while chunk := await asyncio.wait_for(anext(chunks), _SILENCE_SECONDS):
            yield chunk
    except TimeoutError:
        raise HTTPException(408, f"The upload sent nothing for {_SILENCE_SECONDS} seconds.") from None


def _options(query: QueryParams, subject: Subject) -> ImportOptions:
    own = confirmation_files.PARAMETERS if subject is Subject.CONFIRMATIONS else _OF_SAVING
    known = [*_PARAMETERS.values(), *own]
    check_names(query, known, repeatable=("map", "set", "status", "payment"))
    return ImportOptions(
        columns=_pairs(query, "map", "FIELD=COLUMN"),
        constants=_pairs(query, "set", "FIELD=VALUE"),
        date_order=query.get("dateOrder"),
        decimal_mark=query.get("decimalMark"),
        encoding=query.get("encoding"),
        sheet=query.get("sheet"),
        statuses=_pairs(query, "status", "VALUE=STATUS"),
        payments=_pairs(query, "payment", "METHOD=PREPAID or METHOD=UNPAID"),
        tax_amounts=query.get("taxAmounts"),
        rates=query.get("rates"),
        layout=query.get("layout"),
        number_prefix=query.get("numberPrefix"),
    )


def _pairs(query: QueryParams, name: str, form: str) -> dict[str, str]:
    pairs: dict[str, str] = {}
    for given in query.getlist(name):
        field, equals, value = (
            given.rpartition("=") if name in ("status", "payment") else given.partition("=")
        )
        if not equals:
            raise invalid(f"{name} takes {form}, but {quoted(given)} has no equals sign.")
        if pairs.setdefault(field, value) != value:
            raise invalid(f"{name} gives {quoted(field)} twice.")
    return pairs


def _file_refusal(refused: FileRefusal) -> Response:
    extensions = {
        "code": refused.code,
        "option": refused.option and _PARAMETERS[refused.option],
        "choices": refused.choices,
        "about": refused.about,
        "headers": refused.headers,
    }
    status = 413 if refused.code is Reason.LIMIT_EXCEEDED else 400
    return JSONResponse({"errors": [{"message": str(refused), "extensions": extensions}]}, status)
