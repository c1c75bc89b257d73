"""One tenant's small tasks beside each heavy load of another's, against their time on an idle server."""

import asyncio
import math
from collections.abc import Awaitable, Callable
from statistics import mean

import httpx

from bench import figures, orders
from bench.client import INVOICING, Client
from bench.installation import Installation, Options, installation
from bench.loads import LOADS, draining_webhooks

GOAL = 5
ROUNDS = 8
PATIENCE_SECONDS = 20
BATCH_LINES = 10_000

_LIST = (
    f"""{{ sourceDocuments(conversion: "{INVOICING}", first: 50) {{ nodes {{ id number netAmount }} }} }}"""
)


class Bystander:
    """The tenant that is timed."""

    def __init__(self, site: Installation) -> None:
        self._chance = site.chance
        self._client = Client(site.client.url, site.command("tenant", "create", "bystander").strip())

    async def prepare(self) -> None:
        await self._client.stock_up()
        self._order_ids = await self._new_orders([5] * (50 + ROUNDS * (len(LOADS) + 2)))
        _, made = await self._client.convert(documentIds=[self._order_ids.pop()])
        self._print_url = await self._client.print_url(made["id"])

    async def close(self) -> None:
        await self._client.http.aclose()

    async def mean_seconds(self, goes_on: Callable[[], bool] = lambda: True) -> dict[str, float]:
        """Means, since a median would hide one long stall."""
        client = self._client
        tasks: dict[str, Callable[[], Awaitable[object]]] = {
            "order": lambda: client.convert(documentIds=[self._order_ids.pop()]),
            "list": lambda: client.ask(_LIST),
            "import": lambda: client.upload(orders.csv_file(orders.documents([5] * 10, self._chance))),
            "print": lambda: client.download(self._print_url),
        }
        seconds: dict[str, list[float]] = {name: [] for name in tasks}
        for _ in range(ROUNDS):
            for name, task in tasks.items():
                await asyncio.sleep(self._chance.uniform(0.01, 0.05))
                seconds[name].append(await _timed(task()))
            if not goes_on() or any(math.inf in taken for taken in seconds.values()):
                break
        return {name: mean(taken) for name, taken in seconds.items()}

    async def batch_seconds(self) -> float:
        return (await self._client.convert(documentIds=await self._new_orders(orders.even(BATCH_LINES))))[0]

    async def _new_orders(self, sizes: list[int]) -> list[str]:
        return await self._client.save(orders.documents(sizes, self._chance))


async def _timed(task: Awaitable[object]) -> float:
    """Infinite if it is refused, or takes longer than anyone would wait."""
    try:
        return (await figures.timed(asyncio.wait_for(task, PATIENCE_SECONDS)))[0]
    except (TimeoutError, httpx.HTTPStatusError):
        return math.inf


async def beside_each_load(options: Options) -> None:
    async with installation(options, WEBHOOK_ALLOWED_NETWORKS="127.0.0.1/32") as site:
        bystander = Bystander(site)
        await bystander.prepare()
        await bystander.mean_seconds()  # warms the caches
        idle, idle_batch = await bystander.mean_seconds(), await bystander.batch_seconds()
        for label, load in LOADS.items():
            async with load(site) as goes_on:
                for name, seconds in (await bystander.mean_seconds(goes_on)).items():
                    _report(f"One {name}", label, seconds, idle[name])
                if load is draining_webhooks:
                    _report(f"{BATCH_LINES:,} lines", label, await bystander.batch_seconds(), idle_batch)
                    assert goes_on(), "the backlog ran out too soon"
        await bystander.close()


def _report(task: str, load: str, seconds: float, idle: float) -> None:
    figures.at_most(f"{task} beside {load}, against idle", seconds / idle, GOAL, figures.times(seconds, idle))
