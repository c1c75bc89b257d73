"""A fresh installation: embedded PostgreSQL (fsync on) and Redis, with the API and workers as processes."""

import asyncio
import os
import random
import socket
import subprocess
import sys
import tempfile
from collections.abc import AsyncIterator, Iterator
from contextlib import ExitStack, asynccontextmanager, contextmanager, suppress
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import IO, Any

import httpx
import psutil

from bench import orders, relay
from bench.client import Client
from cli.embedded import ServerUrls, embedded_servers

LOG = Path(tempfile.gettempdir()) / "batchwright-bench.log"  # what the processes log, at their default level
ROOT = Path(__file__).parents[1]


@dataclass(frozen=True)
class Program:
    """A tree of Batchwright's source, and the Python that has its dependencies."""

    tree: Path
    python: Path


THIS_TREE = Program(ROOT, Path(sys.executable))


@dataclass(frozen=True)
class Options:
    seed: int
    rounds: int
    large_lines: int
    documents: int
    confirmed_lines: int
    order_sizes: Path | None
    odoo_url: str | None


@dataclass
class Installation:
    program: Program
    urls: ServerUrls
    chance: random.Random
    stack: ExitStack
    log: IO[bytes]
    settings: dict[str, str]
    client: Client = field(init=False)
    api: psutil.Process = field(init=False)
    workers: list[psutil.Process] = field(default_factory=list)

    def command(self, *arguments: str) -> str:
        command = [str(self.program.python), "-m", "cli", *arguments]
        return subprocess.check_output(
            command, cwd=self.program.tree, env=self._environment(), text=True, stderr=self.log
        )

    def spawn(self, module: str, *arguments: str) -> psutil.Process:
        command = [str(self.program.python), "-m", module, *arguments]
        process = subprocess.Popen(command, cwd=self.program.tree, env=self._environment(), stderr=self.log)
        self.stack.callback(process.wait)
        self.stack.callback(process.terminate)
        return psutil.Process(process.pid)

    def _environment(self) -> dict[str, str]:
        own = {"DATABASE_URL": self.urls.database_url, "REDIS_URL": self.urls.redis_url, **self.settings}
        return os.environ | {f"BATCHWRIGHT_{name}": value for name, value in own.items()}

    async def start_api(self) -> None:
        self.api = self.spawn("cli", "serve", "--port", str(self.client.http.base_url.port))
        await until_serving(self.client)

    async def restart(self) -> None:
        """So that a peak of memory holds nothing of earlier work."""
        for process in (self.api, *self.workers):
            process.terminate()
            await asyncio.to_thread(process.wait)
        self.workers.clear()
        await self.start_api()
        await self.start_worker()

    async def start_worker(self) -> None:
        worker = self.spawn("cli", "worker")
        self.workers.append(worker)
        while len(worker.net_connections("unix")) < 4:  # it has reached both servers
            await asyncio.sleep(0.1)

    async def until_quiet(self) -> None:
        """Until the API has worked off what it was sent, or for a minute."""
        for _ in range(120):
            with cpu_seconds(self.api) as spent:
                await asyncio.sleep(0.5)
            if spent[0] < 0.05:
                return

    async def new_orders(self, sizes: list[int], **details: Any) -> list[str]:
        return await self.client.save(orders.documents(sizes, self.chance, **details))


def free_port() -> int:
    with socket.create_server(("127.0.0.1", 0)) as probe:
        return int(probe.getsockname()[1])


async def until_serving(client: Client) -> None:
    async with asyncio.timeout(60):
        while True:
            with suppress(httpx.TransportError):
                await client.ask("{ __typename }")
                return
            await asyncio.sleep(0.1)


@asynccontextmanager
async def installation(
    options: Options, program: Program = THIS_TREE, /, *, is_distant: bool = False, **settings: str
) -> AsyncIterator[Installation]:
    """With one worker, stock, and one small batch behind it."""
    with ExitStack() as stack:
        folder = stack.enter_context(tempfile.TemporaryDirectory(prefix="batchwright-bench-"))
        site = Installation(
            program,
            stack.enter_context(embedded_servers(Path(folder))),
            random.Random(options.seed),
            stack,
            stack.enter_context(LOG.open("ab")),
            settings,
        )
        if is_distant:
            site.urls = replace(
                site.urls, database_url=stack.enter_context(relay.before(site.urls.database_url))
            )
        site.command("migrate")
        key = site.command("tenant", "create", "bench").strip()
        site.client = Client(f"http://127.0.0.1:{free_port()}", key)
        await site.start_api()
        await site.start_worker()
        await site.client.stock_up()
        await site.client.convert(documentIds=await site.new_orders(orders.even(500)))
        yield site
        await site.client.http.aclose()
        site.command("audit")


@contextmanager
def cpu_seconds(process: psutil.Process) -> Iterator[list[float]]:
    """The list gets one entry: the CPU time that the process spent during the block."""
    spent: list[float] = []
    before = sum(process.cpu_times()[:2])
    yield spent
    spent.append(sum(process.cpu_times()[:2]) - before)


def forget_peak(process: psutil.Process) -> None:
    Path(f"/proc/{process.pid}/clear_refs").write_text("5")


def peak_megabytes(process: psutil.Process) -> float:
    status = Path(f"/proc/{process.pid}/status").read_text()
    return int(status.partition("VmHWM:")[2].split()[0]) / 1024
