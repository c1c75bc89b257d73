"""A whole installation for one test: the API in this process, and workers in it or as real processes."""

import asyncio
import datetime as dt
import os
import socket
import subprocess
import sys
from contextlib import AsyncExitStack, asynccontextmanager
from pathlib import Path

import httpx
import pytest

from cli import runtime
from cli.api_server import run_api
from cli.listening import listen
from cli.settings import Settings
from db.model.access import Reach
from db.model.batches import Worker
from domain.batches import lease
from domain.batches.run.turn import take_turn
from domain.unattended.upkeep.tenants import create_tenant
from jobs.worker import run_worker
from tests.support.client import Client

PLUG_IN = Path(__file__).parent / "plug_in"
COMMAND = [sys.executable, "-m", "cli"]


async def eventually(check, seconds=30):
    """The first true value of `check`, which may be async."""
    async with asyncio.timeout(seconds):
        while True:
            value = check()
            if value := (await value if asyncio.iscoroutine(value) else value):
                return value
            await asyncio.sleep(0.02)


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as probe:
        return probe.getsockname()[1]


def environment(urls, **settings):
    """For a `batchwright` process, which also finds the test plug-in."""
    settings = {"database_url": urls.database_url, "redis_url": urls.redis_url, **settings}
    return (
        os.environ
        | {"PYTHONPATH": str(PLUG_IN)}
        | {f"BATCHWRIGHT_{k.upper()}": str(v) for k, v in settings.items()}
    )


class Site:
    """No worker runs until a test calls `work`, `turn`, `start_worker` or `spawn`."""

    def __init__(self, urls, db, http, base_url, stack, settings=None):
        self._settings = settings
        self.urls, self.db, self.http, self.url, self._stack = urls, db, http, base_url, stack
        self.worker = Worker("test-worker", dt.timedelta(seconds=30), dt.timedelta(minutes=2))

    async def tenant(self, name, time_zone="UTC"):
        """A new tenant's admin."""
        return Client(self, await create_tenant(self.db, name, time_zone))

    async def user(self, admin, role="OPERATOR", name="clerk", **limits):
        created = await admin.do(
            "createApiKey", "apiKeyId secret", input={"userName": name, "role": role, **limits}
        )
        client = Client(self, created.secret)
        client.key_id = created.apiKeyId
        return client

    async def reach(self, tenant="main"):
        return Reach((await self.sql("select id from tenants where name = $1", tenant))[0]["id"])

    async def sql(self, text, *arguments):
        """For what no caller can do: moving the clock, corrupting data."""
        return await self.db.fetch(text, arguments)

    async def script(self, text):
        """Several statements, in one transaction."""
        async with self.db.transaction(text):
            pass

    async def turn(self, worker=None):
        """One turn at the most urgent batch. Returns that batch's id, or None if nothing is due."""
        batch = await lease.claim(self.db, worker or self.worker)
        if batch:
            await take_turn(self.db, worker or self.worker, batch)
            await lease.release(self.db, batch)
        return batch and str(batch.id)

    async def work(self, worker=None):
        for _ in range(2_000):
            if not await self.turn(worker):
                return
        pytest.fail("the work never ends")

    def start_worker(self, worker=None, *, delivers=False):
        """A whole worker in this process until the test ends. It `delivers` by the site's settings."""
        outbox = (self._settings.webhooks, self._settings.mail_server) if delivers else ()
        stop = asyncio.Event()
        task = asyncio.create_task(run_worker(self.db, worker or self.worker, stop, *outbox))
        self._stack.push_async_callback(lambda: (stop.set(), task)[1])

    def spawn(self, *arguments, **settings):
        """A real `batchwright` process, killed when the test ends."""
        process = subprocess.Popen([*COMMAND, *arguments], env=environment(self.urls, **settings))
        self._stack.callback(process.wait)
        self._stack.callback(process.kill)
        return process

    async def command(self, *arguments, **settings):
        """Run a `batchwright` command to its end."""
        env = environment(self.urls, **settings)
        return await asyncio.to_thread(
            subprocess.run, [*COMMAND, *arguments], env=env, capture_output=True, text=True
        )


@asynccontextmanager
async def open_site(urls, **settings):
    settings = Settings(database_url=urls.database_url, redis_url=urls.redis_url, **settings)
    async with AsyncExitStack() as stack:
        db = await stack.enter_async_context(runtime.database(urls, settings))
        listener, stop = listen("127.0.0.1", 0), asyncio.Event()
        # uvloop, which the product runs on, does this itself. Without it each answer waits 40 ms.
        listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        base_url = f"http://127.0.0.1:{listener.getsockname()[1]}"
        api = asyncio.create_task(run_api(db, settings, listener, stop))
        stack.push_async_callback(lambda: (stop.set(), api)[1])
        http = httpx.AsyncClient(base_url=base_url, timeout=120, trust_env=False, verify=False)
        yield Site(urls, db, await stack.enter_async_context(http), base_url, stack, settings)
