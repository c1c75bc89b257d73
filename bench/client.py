"""A client of the public API."""

import time
import uuid
from collections.abc import AsyncIterator, Awaitable, Iterable, Sequence
from contextlib import asynccontextmanager
from typing import Any

import httpx
import orjson
import websockets

from bench import orders
from domain.basics.limits import DOCUMENTS_IN_SAVE, LINES_IN_SAVE

INVOICING = "sales.order-to-invoice"
CREDITING = "sales.invoice-to-credit-note"
BATCH_FIELDS = (
    "id number status version pendingLines succeededLines failedLines skippedLines processedQuantity"
)
PROGRESS = f"subscription($id: ID!) {{ batchProgress(id: $id) {{ {BATCH_FIELDS} }} }}"

_SAVE = """mutation($documents: [DocumentInput!]!) {
    saveDocuments(documents: $documents) { documents { id } errors { message } } }"""
_SUBMIT = """mutation($input: SubmitConversionInput!) {
    submitConversion(input: $input) { receipt { batches { id } } errors { message } } }"""


class Client:
    def __init__(self, url: str, key: str) -> None:
        self.url, self.key = url, key
        headers = {"Authorization": f"Bearer {key}", "Content-Type": "application/json"}
        self.http = httpx.AsyncClient(base_url=url, headers=headers, timeout=600, trust_env=False)

    async def ask(self, query: str, **variables: Any) -> Any:
        """The value of the operation's one field."""
        response = await self.http.post(
            "/graphql", content=orjson.dumps({"query": query, "variables": variables})
        )
        body = orjson.loads(response.content)
        assert "errors" not in body, body["errors"]
        (value,) = body["data"].values()
        assert not (isinstance(value, dict) and value.get("errors")), value["errors"]
        return value

    async def change(self, mutation: str, arguments: str) -> None:
        await self.ask(f"mutation {{ {mutation}({arguments}) {{ errors {{ message }} }} }}")

    async def colleague(self, name: str) -> "Client":
        given = f'input: {{userName: "{name}", role: OPERATOR}}'
        return Client(
            self.url, (await self.ask(f"mutation {{ createApiKey({given}) {{ secret }} }}"))["secret"]
        )

    async def upload(self, content: bytes | AsyncIterator[bytes]) -> None:
        (await self.http.post("/imports/documents", content=content)).raise_for_status()

    async def download(self, path: str) -> bytes:
        return (await self.http.get(path)).raise_for_status().content

    async def print_url(self, batch_id: str) -> str:
        arguments = f'conversion: "sales.print-invoice", batchId: {batch_id}'
        return str((await self.ask(f"mutation {{ printBatchDocuments({arguments}) {{ url }} }}"))["url"])

    async def stock_up(self, branch: str = "MAIN", company: str = orders.COMPANY) -> None:
        place = {"company": company, "branch": branch}
        levels = [place | {"item": item, "onHand": "1000000000"} for item in orders.ITEMS]
        await self.ask(
            "mutation($l: [StockLevelInput!]!) { setStock(levels: $l) { errors { message } } }", l=levels
        )

    async def save(self, documents: Iterable[dict[str, Any]]) -> list[str]:
        """In as few calls as the limits allow. Returns the ids."""
        ids: list[str] = []
        waiting: list[dict[str, Any]] = []
        lines = 0
        for document in documents:
            if len(waiting) == DOCUMENTS_IN_SAVE or lines + len(document["lines"]) > LINES_IN_SAVE:
                ids += await self._save_at_once(waiting)
                waiting, lines = [], 0
            waiting.append(document)
            lines += len(document["lines"])
        return ids + await self._save_at_once(waiting)

    async def _save_at_once(self, documents: Sequence[dict[str, Any]]) -> list[str]:
        return [saved["id"] for saved in (await self.ask(_SAVE, documents=documents))["documents"]]

    async def submit(
        self, conversion: str = INVOICING, run_at: str | None = None, **selection: Any
    ) -> list[str]:
        """Returns the ids of the batches."""
        submission = {"selection": {"conversion": conversion, **selection}, "submissionKey": uuid.uuid4().hex}
        payload = await self.ask(_SUBMIT, input=submission | {"runAt": run_at})
        return [batch["id"] for batch in payload["receipt"]["batches"]]

    async def submit_file(self, confirmations: bytes) -> list[str]:
        sent = await self.http.post(
            "/imports/confirmations", params={"conversion": INVOICING}, content=confirmations
        )
        return [batch["id"] for batch in sent.raise_for_status().json()["batches"]]

    async def convert(self, conversion: str = INVOICING, **selection: Any) -> tuple[float, Any]:
        return await self.to_the_end(self.submit(conversion, **selection))

    async def to_the_end(self, submitting: Awaitable[list[str]]) -> tuple[float, Any]:
        """The seconds from sending the submission to the last pushed final state, and that state."""
        async with self.socket() as socket:
            started = time.perf_counter()
            for batch_id in await submitting:
                state = await final_state(socket, batch_id)
            return time.perf_counter() - started, state

    async def made_ids(self, batch_id: str) -> list[str]:
        query = """query($batch: ID!, $after: String) { batch(id: $batch) {
            resultDocuments(first: 500, after: $after) {
                nodes { id } pageInfo { hasNextPage endCursor } } } }"""
        ids, page = [], {"hasNextPage": True, "endCursor": None}
        while page["hasNextPage"]:
            found = (await self.ask(query, batch=batch_id, after=page["endCursor"]))["resultDocuments"]
            ids += [document["id"] for document in found["nodes"]]
            page = found["pageInfo"]
        return ids

    async def wait_for(self, batch_id: str) -> Any:
        async with self.socket() as socket:
            return await final_state(socket, batch_id)

    @asynccontextmanager
    async def socket(self) -> AsyncIterator[websockets.ClientConnection]:
        url, protocol = (
            f"ws{self.url.removeprefix('http')}/graphql",
            websockets.Subprotocol("graphql-transport-ws"),
        )
        async with websockets.connect(
            url, subprotocols=[protocol], proxy=None, open_timeout=120, ping_interval=None
        ) as socket:
            await send(socket, type="connection_init", payload={"authorization": f"Bearer {self.key}"})
            await socket.recv()
            yield socket


async def send(socket: websockets.ClientConnection, **message: Any) -> None:
    await socket.send(orjson.dumps(message), text=True)


async def states(socket: websockets.ClientConnection, batch_id: str) -> AsyncIterator[Any]:
    await send(
        socket, id=batch_id, type="subscribe", payload={"query": PROGRESS, "variables": {"id": batch_id}}
    )
    while (message := orjson.loads(await socket.recv()))["type"] == "next":
        yield message["payload"]["data"]["batchProgress"]
    assert message["type"] == "complete", message


async def final_state(socket: websockets.ClientConnection, batch_id: str) -> Any:
    return [state async for state in states(socket, batch_id)][-1]
