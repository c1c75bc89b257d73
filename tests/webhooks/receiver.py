"""A webhook receiver on loopback, and short ways to point a webhook at it."""

import asyncio
import json
from typing import NamedTuple

from tests.support.site import eventually, free_port

QUICK = {"webhook_allowed_networks": "127.0.0.1/32", "webhook_backoff_seconds": 0.05}
DELIVERY = "id messageId type status attemptCount responseStatus error nextAttemptAt"


def answer(status, retry_after=None):
    header = "" if retry_after is None else f"retry-after: {retry_after}\r\n"
    return f"HTTP/1.1 {status} X\r\n{header}content-length: 0\r\n\r\n".encode()


class Received(NamedTuple):
    path: str
    headers: dict
    body: bytes

    @property
    def event(self):
        return json.loads(self.body)


class Receiver:
    def __init__(self):
        self.port = free_port()
        self.url = f"http://127.0.0.1:{self.port}/hook"
        self.requests = []
        self.reply = answer(204)
        self.answering = asyncio.Event()
        self.answering.set()
        self._server = None

    async def start(self, tls=None):
        self._server = await asyncio.start_server(self._serve, "127.0.0.1", self.port, ssl=tls)
        return self

    def stop(self):
        self.answering.set()
        if self._server:
            self._server.close()

    async def __aenter__(self):
        return await self.start()

    async def __aexit__(self, *error):
        self.stop()

    async def received(self, count):
        await eventually(lambda: len(self.requests) >= count, 60)
        return self.requests

    async def _serve(self, reader, writer):
        start, *lines = (await reader.readuntil(b"\r\n\r\n")).decode().strip().split("\r\n")
        headers = {name.lower(): value for name, value in (line.split(": ", 1) for line in lines)}
        body = await reader.readexactly(int(headers["content-length"]))
        self.requests.append(Received(start.split()[1], headers, body))
        await self.answering.wait()
        writer.write(self.reply)
        writer.close()


async def create_webhook(api, url, *event_types):
    given = {"url": url, "eventTypes": event_types or ["DOCUMENTS_SAVED"]}
    created = await api.do("createWebhook", "webhook { id } secret", input=given)
    return created.webhook.id, created.secret


async def deliveries(api, webhook_id, until=lambda log: True):
    """The delivery log, newest first, once it meets the condition."""

    async def check():
        log = (
            await api.call("webhook", f"deliveries {{ nodes {{ {DELIVERY} }} }}", id=webhook_id)
        ).deliveries
        return log if until(log.nodes) else None

    return (await eventually(check, 60)).nodes


def all_are(status, count=1):
    return lambda log: [delivery.status for delivery in log] == [status] * count
