"""A webhook endpoint on loopback, which now and then answers with an error."""

import asyncio
import json
import re
from contextlib import asynccontextmanager, suppress

ERROR_SHARE = 0.05


class Inbox:
    def __init__(self, random):
        self._random = random
        self.url = None
        self.received = []  # (webhook-id, batch)

    async def answer(self, reader, writer):
        with suppress(ConnectionError, asyncio.IncompleteReadError):  # its sender was killed
            headers = dict(
                re.findall(r"(.+): (.*)\r", (await reader.readuntil(b"\r\n\r\n")).decode().lower())
            )
            message = json.loads(await reader.readexactly(int(headers["content-length"])))
            if self._random.random() < ERROR_SHARE:
                writer.write(b"HTTP/1.1 503 Unavailable\r\ncontent-length: 0\r\n\r\n")
            else:
                self.received.append((headers["webhook-id"], message["data"]["batch"]))
                writer.write(b"HTTP/1.1 204 No Content\r\n\r\n")
        writer.close()


@asynccontextmanager
async def open_inbox(random):
    inbox = Inbox(random)
    async with await asyncio.start_server(inbox.answer, "127.0.0.1", 0) as server:
        inbox.url = f"http://127.0.0.1:{server.sockets[0].getsockname()[1]}/"
        yield inbox
