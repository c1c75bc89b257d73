"""What the route for a file of confirmations takes, and the JSON that it answers with."""

import uuid
from dataclasses import asdict
from typing import Annotated, Any

from pydantic import AwareDatetime, BaseModel, Field, Json, ValidationError
from pydantic.alias_generators import to_camel
from starlette.datastructures import QueryParams
from starlette.responses import JSONResponse, Response

from db.batches import batch_lists
from db.model.codes import Reason
from domain.basics.errors import invalid
from domain.batches.confirmation_files.report import Finding
from domain.batches.confirmation_files.submitting import ConfirmationFiles
from domain.batches.preview.findings import Preview
from domain.batches.submit.selection import Selection
from domain.batches.submit.submission import DEFAULT_PRIORITY
from domain.batches.submit.submit import Request
from domain.exchange.imports.importer import Upload
from domain.exchange.imports.options import Mode
from domain.foundation.access.caller import Caller
from graph.routes.parameters import is_set

_ALL_REJECTED = "Nothing was submitted, because every confirmation is rejected."


class _Terms(BaseModel, alias_generator=to_camel):
    conversion: str
    # The references make a resend safe without one.
    submission_key: str = Field(default_factory=lambda: uuid.uuid4().hex)
    options: Json[dict[str, Any]] | None = None
    preview_token: str | None = None
    label: str | None = None
    priority: Annotated[int, Field(ge=-(2**31), lt=2**31)] = DEFAULT_PRIORITY
    run_at: AwareDatetime | None = None


PARAMETERS = [*map(to_camel, _Terms.model_fields), "dryRun", "saveLayout"]


async def answer(files: ConfirmationFiles, caller: Caller, upload: Upload, query: QueryParams) -> Response:
    mode = Mode(dry_run=is_set(query, "dryRun"), save_layout=query.get("saveLayout"))
    report = await files.run(caller, upload, _request(query), mode)
    batches = await files.db.serving(caller.tenant_id).all(batch_lists.by_ids(caller.reach, report.batch_ids))
    body = {
        "layout": report.layout,
        "dryRun": mode.dry_run,
        "total": report.total,
        "accepted": report.accepted,
        "ignored": report.ignored,
        "rejected": report.rejected,
        "repeats": list(map(_finding, report.repeats)),
        "rejections": list(map(_finding, report.rejections)),
        "failures": list(map(_finding, report.failures)),
        "notes": list(map(asdict, report.notes)),
        "ignoredColumns": report.ignored_columns,
        "batches": [{"id": str(batch.id), "number": batch.number} for batch in batches],
        "replayed": report.replayed,
        "preview": _preview(report.preview) if report.preview and report.accepted else None,
    }
    if report.is_refused:
        errors = [{"message": _ALL_REJECTED, "extensions": {"code": Reason.INVALID_INPUT}}]
        return JSONResponse(body | {"errors": errors}, 422)
    return JSONResponse(body)


def _request(query: QueryParams) -> Request:
    try:
        terms = _Terms.model_validate(dict(query))
    except ValidationError as error:
        first = error.errors()[0]
        raise invalid(f"The parameter {first['loc'][0]}: {first['msg']}.", first["loc"][0]) from None
    selection = Selection(terms.conversion, options=terms.options, preview_token=terms.preview_token)
    return Request(selection, terms.submission_key, terms.label, terms.priority, terms.run_at)


def _finding(finding: Finding) -> dict[str, object]:
    problems = [
        {"row": each.row, "column": each.column, "code": each.code, "message": each.message}
        for each in finding.problems
    ]
    return {
        "number": finding.number,
        "reference": finding.reference,
        "rows": finding.rows,
        "problems": problems,
    }


def _preview(seen: Preview) -> dict[str, object]:
    totals = sorted(seen.in_stock.total.items())
    return {
        "token": seen.token,
        "documents": seen.in_stock.documents,
        "totals": [{"currency": code, "amount": f"{amount:f}"} for code, amount in totals],
        "notes": [note.message for note in seen.notes],
    }
