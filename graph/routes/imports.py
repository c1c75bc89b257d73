"""Uploading a file of documents or stock."""

import asyncio
from collections.abc import AsyncIterator, Awaitable, Callable
from dataclasses import asdict
from functools import partial

import structlog
from starlette.datastructures import QueryParams
from starlette.exceptions import HTTPException
from starlette.requests import Request
from starlette.responses import JSONResponse, Response
from starlette.routing import Route

from db.core.database import Database
from db.model.codes import Reason
from domain.access.caller import Caller
from domain.checks import quoted
from domain.errors import invalid
from domain.imports.errors import FileRefusal, NoRoom
from domain.imports.fields import Subject
from domain.imports.importer import Importer, Upload
from domain.imports.options import ImportOptions
from domain.imports.report import FileHasProblems, Report
from domain.imports.uploads import TooManyFiles
from graph.transport.admission.gate import Gate

_SILENCE_SECONDS = 60
_PARAMETERS = {  # by the attribute of ImportOptions
    "columns": "map",
    "constants": "set",
    "date_order": "dateOrder",
    "decimal_mark": "decimalMark",
    "encoding": "encoding",
    "sheet": "sheet",
}
_SKIP_INVALID = "skipInvalid"

Handler = Callable[[Caller, Upload, QueryParams], Awaitable[Response]]

log = structlog.get_logger()


def routes(db: Database, gate: Gate) -> list[Route]:
    importer = Importer(db)

    async def run(caller: Caller, upload: Upload, query: QueryParams) -> Response:
        try:
            report = await importer.run(caller, upload, skip_invalid=_skips_invalid(query))
        except FileHasProblems as refused:
            errors = [{"message": str(refused), "extensions": {"code": Reason.INVALID_INPUT}}]
            return JSONResponse(_report_body(refused.report) | {"errors": errors}, 422)
        return JSONResponse(_report_body(report))

    async def preview(caller: Caller, upload: Upload, query: QueryParams) -> Response:
        seen = await importer.preview(caller, upload)
        return JSONResponse(
            {
                "headers": seen.headers,
                "rows": seen.rows,
                "columns": seen.columns,
                "ignoredColumns": seen.ignored_columns,
                "missingFields": seen.missing_fields,
                "fields": [
                    {"name": f.name, "required": f.required and not f.default, "ofLine": f.of_line}
                    for f in upload.subject.fields
                ],
            }
        )

    async def receive(subject: Subject, handle: Handler, request: Request) -> Response:
        caller = await gate.admit(request)
        size = int(request.headers.get("content-length", 0))
        upload = Upload(subject, _options(request.query_params), size, _content(request))
        try:
            return await handle(caller, upload, request.query_params)
        except FileRefusal as refused:
            return _file_refusal(refused)
        except TooManyFiles as busy:
            raise HTTPException(429, str(busy), {"Retry-After": "5"}) from busy
        except NoRoom as full:
            log.error("no_room_for_import", cause=str(full.__cause__))
            raise HTTPException(507, str(full)) from full

    return [
        Route(f"/imports/{subject.name.lower()}{suffix}", partial(receive, subject, handle), methods=["POST"])
        for subject in Subject
        for suffix, handle in (("", run), ("/preview", preview))
    ]


async def _content(request: Request) -> AsyncIterator[bytes]:
    chunks = request.stream()
    try:
        while chunk := await asyncio.wait_for(anext(chunks), _SILENCE_SECONDS):
            yield chunk
    except TimeoutError:
        raise HTTPException(408, f"The upload sent nothing for {_SILENCE_SECONDS} seconds.") from None


def _options(query: QueryParams) -> ImportOptions:
    known = [*_PARAMETERS.values(), _SKIP_INVALID]
    for name in query:
        if name not in known:
            raise invalid(f"{quoted(name)} is not a parameter. Use {', '.join(known)}.")
    return ImportOptions(
        columns=_pairs(query, "map", "FIELD=COLUMN"),
        constants=_pairs(query, "set", "FIELD=VALUE"),
        date_order=query.get("dateOrder"),
        decimal_mark=query.get("decimalMark"),
        encoding=query.get("encoding"),
        sheet=query.get("sheet"),
    )


def _pairs(query: QueryParams, name: str, form: str) -> dict[str, str]:
    pairs: dict[str, str] = {}
    for given in query.getlist(name):
        field, equals, value = given.partition("=")
        if not equals:
            raise invalid(f"--{name} takes {form}, but {quoted(given)} has no equals sign.")
        if pairs.setdefault(field, value) != value:
            raise invalid(f"--{name} gives {quoted(field)} twice.")
    return pairs


def _skips_invalid(query: QueryParams) -> bool:
    given = query.get(_SKIP_INVALID, "false")
    if given not in ("true", "false"):
        raise invalid(f"{_SKIP_INVALID} is true or false, not {quoted(given)}.")
    return given == "true"


def _report_body(report: Report) -> dict[str, object]:
    return {
        "total": report.total,
        "created": report.created,
        "changed": report.changed,
        "unchanged": report.unchanged,
        "skipped": report.skipped,
        "ignoredColumns": report.ignored_columns,
        "problemCount": report.problem_count,
        "problems": [asdict(problem) for problem in report.problems],
        "ignoredCount": report.ignored_count,
        "ignored": [asdict(notice) for notice in report.ignored],
        "notes": [asdict(note) for note in report.notes],
    }


def _file_refusal(refused: FileRefusal) -> Response:
    extensions = {
        "code": refused.code,
        "option": refused.option and _PARAMETERS[refused.option],
        "choices": refused.choices,
        "headers": refused.headers,
    }
    status = 413 if refused.code is Reason.LIMIT_EXCEEDED else 400
    return JSONResponse({"errors": [{"message": str(refused), "extensions": extensions}]}, status)
