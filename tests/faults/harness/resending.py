"""A client that does what the manual asks: with no answer, or UNAVAILABLE, it sends the same again."""

import asyncio
import itertools
import uuid

import httpx

from tests.support.client import Client, parse

FIRST_TIMEOUT_SECONDS = 2


def is_retryable(errors):
    return all(error.get("extensions", {}).get("code") == "UNAVAILABLE" for error in errors)


class ResendingClient(Client):
    """Takes the API servers in turn. Any other failure, such as a 500, is raised."""

    def __init__(self, cluster, key):
        super().__init__(cluster.apis[0], key)
        self._http, self._apis = cluster.http, itertools.cycle(cluster.apis)
        self.resends = 0
        self.accepted = {}  # submission key -> the ids of its batches

    async def raw(self, query, /, **variables):
        body, timeout = {"query": query, "variables": variables}, FIRST_TIMEOUT_SECONDS
        while True:
            api = next(self._apis)
            await api.up()
            try:
                sent = await self._http.post(
                    f"{api.url}/graphql", json=body, headers=self.headers, timeout=timeout
                )
            except httpx.TimeoutException:
                timeout *= 2
            except httpx.TransportError:
                pass
            else:
                assert sent.status_code in (200, 503), f"HTTP {sent.status_code}: {sent.text}"
                response = parse(sent.text)
                if "errors" not in response or not is_retryable(response.errors):
                    return response
            self.resends += 1
            await asyncio.sleep(0.1)

    async def try_submit(self, records=(), *, key=None, **fields):
        key = key or uuid.uuid4().hex
        payload = await super().try_submit(records, key=key, **fields)
        if payload.receipt:
            self.accepted.setdefault(key, set()).update(int(batch.id) for batch in payload.receipt.batches)
        return payload

    async def finished(self, batch):
        async with asyncio.timeout(120):
            while not (await self.batch(batch)).isFinished:
                await asyncio.sleep(0.2)
