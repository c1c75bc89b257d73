"""Downloading what was sent."""

import asyncio
from pathlib import PurePath

from starlette.requests import Request
from starlette.responses import Response
from starlette.routing import Route

from db.core.database import Database
from db.outbox import mail_lists
from domain.basics.errors import not_found
from domain.exchange.mail.message import attachment_of
from domain.rendering.e_invoices.files import File
from graph import ids
from graph.routes.headers import file_headers
from graph.transport.admission.gate import Gate

MESSAGE_PATH = "/mails/{id}/message.eml"
ATTACHMENT_PATH = "/mails/{id}/attachment"


def routes(db: Database, gate: Gate) -> list[Route]:
    async def sent(request: Request) -> tuple[bytes, File]:
        caller = await gate.admit(request)
        reading = mail_lists.sent_content(caller.reach, ids.row_id(request.path_params["id"]))
        content = await db.serving(caller.tenant_id).first(reading)
        if content is None:
            raise not_found("This sent mail")
        return content, await asyncio.to_thread(attachment_of, content)

    async def message(request: Request) -> Response:
        content, file = await sent(request)
        return Response(
            content, media_type="message/rfc822", headers=file_headers(f"{PurePath(file.name).stem}.eml")
        )

    async def attached_file(request: Request) -> Response:
        _, file = await sent(request)
        return Response(file.content, media_type=file.media_type, headers=file_headers(file.name))

    return [Route(MESSAGE_PATH, message), Route(ATTACHMENT_PATH, attached_file)]
