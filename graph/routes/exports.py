"""Downloading a batch's lines or documents."""

from collections.abc import AsyncIterator
from functools import partial

from starlette.requests import Request
from starlette.responses import Response, StreamingResponse
from starlette.routing import Route

from db.core.database import Database
from db.core.slots import Slots
from domain.exports.export import FILES, export_batch
from graph import ids
from graph.routes.disposition import attachment
from graph.transport.admission.gate import Gate


def routes(db: Database, gate: Gate) -> list[Route]:
    slots = Slots(each=1, total=4)

    async def shared(tenant_id: int, pages: AsyncIterator[bytes]) -> AsyncIterator[bytes]:
        """A slot is held while a page is made, and never while a slow client reads it."""
        while True:
            async with slots.one_for(tenant_id):
                page = await anext(pages, None)
            if page is None:
                return
            yield page

    async def download(file: str, request: Request) -> Response:
        caller = await gate.admit(request)
        batch_id = ids.row_id(request.path_params["id"])
        export = await export_batch(db.serving(caller.tenant_id), caller.reach, batch_id, file)
        headers = attachment(export.file_name)
        media_type = "text/csv" if file.endswith(".csv") else "application/x-ndjson"
        # If the content raises, the connection drops before the last chunk, which every client reports.
        return StreamingResponse(
            shared(caller.tenant_id, export.content), headers=headers, media_type=media_type
        )

    return [Route(f"/batches/{{id}}/{file}", partial(download, file)) for file in FILES]
