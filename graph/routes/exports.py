"""Downloading a batch's lines or documents, or a period's documents or journal."""

from collections.abc import AsyncIterator
from functools import partial

from starlette.requests import Request
from starlette.responses import Response, StreamingResponse
from starlette.routing import Route

from db.core.database import Database
from db.core.slots import Slots
from domain.exchange.exports.export import FILES, Export, export_batch
from domain.exchange.exports.periods import PERIOD_FILES, export_period
from graph import ids
from graph.routes.headers import file_headers
from graph.routes.parameters import wanted_period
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

    def streamed(tenant_id: int, export: Export) -> Response:
        media_type = "text/csv" if export.file_name.endswith(".csv") else "application/x-ndjson"
        # If the content raises, the connection drops before the last chunk, which every client reports.
        return StreamingResponse(
            shared(tenant_id, export.content), headers=file_headers(export.file_name), media_type=media_type
        )

    async def batch(file: str, request: Request) -> Response:
        reach, batch_id = (await gate.admit(request)).reach, ids.row_id(request.path_params["id"])
        return streamed(
            reach.tenant_id, await export_batch(db.serving(reach.tenant_id), reach, batch_id, file)
        )

    async def period(file: str, request: Request) -> Response:
        reach, wanted = (await gate.admit(request)).reach, wanted_period(request.query_params)
        return streamed(
            reach.tenant_id, await export_period(db.serving(reach.tenant_id), reach, wanted, file)
        )

    return [
        *(Route(f"/batches/{{id}}/{file}", partial(batch, file)) for file in FILES),
        *(Route(f"/exports/{file}", partial(period, file)) for file in PERIOD_FILES),
    ]
