"""The demo's mail server, which delivers to a folder and nowhere else."""

import asyncio
import hashlib
import socket
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from pathlib import Path

from aiosmtpd.smtp import SMTP, Envelope, Session

from domain.exchange.mail.message import attachments_of

SENDER = "invoices@batchwright.example"


class _Catcher:
    def __init__(self, folder: Path) -> None:
        self._folder = folder

    async def handle_DATA(self, server: SMTP, session: Session, envelope: Envelope) -> str:
        await asyncio.to_thread(self._keep, envelope.original_content or b"")
        return "250 OK"

    def _keep(self, content: bytes) -> None:
        """The attachments are also put beside the message, for those who have no mail program."""
        files = attachments_of(content)
        stem = f"{Path(files[0].name).stem}.{hashlib.sha256(content).hexdigest()[:8]}"
        (self._folder / f"{stem}.eml").write_bytes(content)
        for file in files:
            (self._folder / f"{stem}{Path(file.name).suffix}").write_bytes(file.content)


@asynccontextmanager
async def catching_mail(listener: socket.socket, folder: Path) -> AsyncIterator[None]:
    folder.mkdir(exist_ok=True)
    catcher = _Catcher(folder)
    server = await asyncio.get_running_loop().create_server(
        lambda: SMTP(catcher, hostname="localhost"), sock=listener
    )
    try:
        yield
    finally:
        server.close()
