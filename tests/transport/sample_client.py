"""Plain HTTP and WebSocket clients for the sample API."""

import asyncio
import json
from contextlib import asynccontextmanager
from dataclasses import dataclass

import httpx
from websockets.asyncio.client import ClientConnection, connect

from tests.transport.sample_api import World


def code_of(errors):
    (error,) = errors
    return error["extensions"]["code"]


class Socket(ClientConnection):
    async def put(self, **message):
        await self.send(json.dumps(message))

    async def take(self):
        return json.loads(await asyncio.wait_for(self.recv(decode=None), 10))

    async def start(self, query, id="1", **variables):
        await self.put(type="subscribe", id=id, payload={"query": query, "variables": variables})

    async def progress(self):
        return (await self.take())["payload"]["data"]["progress"]

    async def error_code(self):
        message = await self.take()
        assert message["type"] == "error"
        return code_of(message["payload"])

    async def closed_with(self):
        await asyncio.wait_for(self.wait_closed(), 10)
        return self.close_code


@dataclass
class Api:
    world: World
    http: httpx.AsyncClient

    async def post(self, query, token="north", accept="application/json", **variables):
        headers = {"authorization": f"Bearer {token}", "accept": accept}
        return await self.http.post(
            "/graphql", json={"query": query, "variables": variables}, headers=headers
        )

    async def ask(self, query, **variables):
        return (await self.post(query, **variables)).json()

    async def post_raw(self, body, content_type="application/json"):
        return await self.http.post("/graphql", content=body, headers={"content-type": content_type})

    def stream(self, query, accept="text/event-stream"):
        return self.http.stream("POST", "/graphql", json={"query": query}, headers={"accept": accept})

    def connect(self, subprotocols=("graphql-transport-ws",), **options):
        url = str(self.http.base_url.copy_with(scheme="ws", path="/graphql"))
        return connect(url, subprotocols=subprotocols, create_connection=Socket, proxy=None, **options)

    @asynccontextmanager
    async def socket(self, token="north", **options):
        async with self.connect(**options) as socket:
            await socket.put(type="connection_init", payload={"authorization": f"Bearer {token}"})
            assert await socket.take() == {"type": "connection_ack"}
            yield socket
