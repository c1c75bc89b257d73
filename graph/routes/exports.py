"""Downloading a batch's lines or documents."""

from functools import partial
from urllib.parse import quote

from starlette.requests import Request
from starlette.responses import Response, StreamingResponse
from starlette.routing import Route

from db.database import Database
from domain.access.caller import Caller
from domain.exports.export import FILES, export_batch
from graph import ids
from graph.transport import Gate


def routes(db: Database, gate: Gate[Caller]) -> list[Route]:
    async def download(file: str, request: Request) -> Response:
        caller = await gate.admit(request)
        export = await export_batch(db, caller.reach, ids.row_id(request.path_params["id"]), file)
        headers = {
            "Content-Disposition": f'attachment; filename="{quote(export.file_name, safe="")}"',
            "Cache-Control": "no-store",
            "X-Content-Type-Options": "nosniff",
        }
        media_type = "text/csv" if file.endswith(".csv") else "application/x-ndjson"
        # If the content raises, the connection drops before the last chunk, which every client reports.
        return StreamingResponse(export.content, headers=headers, media_type=media_type)

    return [Route(f"/batches/{{id}}/{file}", partial(download, file)) for file in FILES]
