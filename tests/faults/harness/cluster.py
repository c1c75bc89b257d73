"""A whole installation of real processes, with a PostgreSQL and a Redis of its own to break."""

import asyncio
import os
import signal
from contextlib import AsyncExitStack, asynccontextmanager, contextmanager, suppress

import asyncpg
import httpx
import psutil

from cli import runtime
from cli.embedded import PostgresServer, RedisServer, ServerUrls
from cli.settings import Settings
from db.core.signals import open_redis
from db.migrate import migrate
from domain.unattended.upkeep.tenants import create_tenant
from tests.faults.harness.processes import Service
from tests.faults.harness.traps import Traps
from tests.support.site import environment

LEASE_SECONDS = 3
SETTINGS = {
    "lease_seconds": LEASE_SECONDS,
    "backoff_seconds": 1,
    "webhook_allowed_networks": "127.0.0.1/32",
    "webhook_backoff_seconds": 0.2,
    "webhook_timeout_seconds": 2,
}
DROP_CONNECTIONS = """select pg_terminate_backend(pid) from pg_stat_activity
    where backend_type = 'client backend' and pid <> pg_backend_pid()"""


class Cluster:
    def __init__(self, folder, stack):
        self._stack, self._logs = stack, folder / "logs"
        self._logs.mkdir(parents=True)
        self.postgres, self.redis = PostgresServer(folder / "postgres"), RedisServer(folder / "redis")
        self.urls = ServerUrls(self.postgres.url, self.redis.url)
        self.traps = Traps(folder / "traps")
        self.http = httpx.AsyncClient(trust_env=False, verify=False)
        self.workers, self.apis = [], []
        self._postgres_in_use, self._redis_in_use = asyncio.Lock(), asyncio.Lock()
        self._connection = None

    async def start(self, workers, apis):
        """The first API server springs no trap, so that its subscribers can be held to every message."""
        for _ in range(workers):
            self.add_worker()
        for n in range(apis):
            self.apis.append(self._service(f"api{n}", ["serve", "--port", "0"], self.traps if n else None))
        for service in self.services:
            await service.up()

    def add_worker(self):
        self.workers.append(self._service(f"worker{len(self.workers)}", ["worker"], self.traps))

    def _service(self, name, arguments, traps):
        service = Service(name, arguments, environment(self.urls, **SETTINGS), self._logs, traps)
        supervisor = asyncio.create_task(service.supervise())
        self._stack.push_async_callback(lambda: (supervisor.cancel(), asyncio.wait([supervisor]))[1])
        return service

    @property
    def services(self):
        return self.workers + self.apis

    @property
    def processes(self):
        return [process for service in self.services for process in service.lives]

    def process(self, pid):
        return next(process for process in self.processes if process.pid == pid and process.exit_code is None)

    def database(self):
        return runtime.database(self.urls, Settings())

    async def create_tenant(self):
        """Returns its admin key."""
        await migrate(self.urls.database_url)
        async with self.database() as db:
            return await create_tenant(db, "main", "UTC")

    async def sql(self, text, *arguments):
        """On a connection that no fault cuts in the middle of a statement."""
        async with self._postgres_in_use:
            return await self._sql(text, *arguments)

    async def _sql(self, text, *arguments):
        self._connection = self._connection or await asyncpg.connect(self.urls.database_url)
        return await self._connection.fetch(text, *arguments)

    def disconnect(self):
        if self._connection:
            self._connection.terminate()
            self._connection = None

    @asynccontextmanager
    async def postgres_down(self):
        """It stops as in a crash, and recovers from its log afterwards."""
        async with self._postgres_in_use:
            self.disconnect()
            await _to_its_end(self.postgres.stop, immediate=True)
            yield
            await _to_its_end(self.postgres.start)

    @asynccontextmanager
    async def postgres_frozen(self):
        """Its kernel still accepts connections and acknowledges what is sent."""
        async with self._postgres_in_use:
            server = psutil.Process(self.postgres.pid)
            with _frozen([server]), _frozen(server.children()):
                yield

    @asynccontextmanager
    async def connections_silent(self):
        """The product's idle connections stay open and answer nothing, while new ones work."""
        async with self._postgres_in_use:
            backends = await self._sql(
                """select pid from pg_stat_activity
                where application_name = 'batchwright' and state = 'idle' """
            )
            pids = {pid for (pid,) in backends}
            with _frozen([each for each in psutil.Process(self.postgres.pid).children() if each.pid in pids]):
                yield

    @asynccontextmanager
    async def postgres_read_only(self):
        """As when a failover leads to a standby: sessions that began then stay read-only afterwards."""
        async with self._postgres_in_use:
            await self._sql("alter database batchwright set default_transaction_read_only = on")
            await self._sql(DROP_CONNECTIONS)
            yield
            await self._sql("alter database batchwright reset default_transaction_read_only")

    @asynccontextmanager
    async def redis_down(self):
        """It comes back empty."""
        async with self._redis_in_use:
            await _to_its_end(self.redis.stop)
            yield
            await _to_its_end(self.redis.start)

    @asynccontextmanager
    async def redis_frozen(self):
        async with self._redis_in_use:
            os.kill(self.redis.pid, signal.SIGSTOP)
            yield
            os.kill(self.redis.pid, signal.SIGCONT)

    @asynccontextmanager
    async def redis_client(self):
        async with self._redis_in_use:
            redis = open_redis(self.urls.redis_url)
            yield redis
            await redis.connection_pool.disconnect()


@contextmanager
def _frozen(processes):
    try:
        for process in processes:
            with suppress(psutil.NoSuchProcess):
                process.suspend()
        yield
    finally:
        for process in processes:
            with suppress(psutil.NoSuchProcess):
                process.resume()


async def _to_its_end(call, **options):
    """Even when cancelled, or a server could come up after the clean-up has stopped it."""
    running = asyncio.ensure_future(asyncio.to_thread(call, **options))
    try:
        await asyncio.shield(running)
    finally:
        await running


@asynccontextmanager
async def open_cluster(folder):
    """With empty servers, and no process yet."""
    async with AsyncExitStack() as stack:
        cluster = Cluster(folder, stack)
        stack.callback(cluster.postgres.stop, immediate=True)
        stack.callback(cluster.redis.stop)
        stack.callback(cluster.disconnect)
        stack.push_async_callback(cluster.http.aclose)
        await _to_its_end(cluster.postgres.start)
        await _to_its_end(cluster.redis.start)
        yield cluster
