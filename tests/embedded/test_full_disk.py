"""A limit on the size of files stands in for a full disk: writes fail until it is lifted."""

import os
import resource
import signal
import subprocess

import asyncpg
import psutil
import pytest

from cli.embedded import PostgresServer, RedisServer, embedded_servers
from cli.embedded.account import as_postgres_account
from cli.embedded.sockets import PrivateSocket
from tests.support.databases import fetch
from tests.support.site import COMMAND, eventually


@pytest.fixture
def worker(tmp_path):
    """On embedded servers, with its log on the same disk."""
    own = {name: value for name, value in os.environ.items() if not name.startswith("BATCHWRIGHT_")}
    with (tmp_path / "log").open("w") as log:
        env = own | {"BATCHWRIGHT_DATA_DIR": str(tmp_path)}
        process = psutil.Popen([*COMMAND, "worker"], env=env, stderr=log)
    yield process
    process.terminate()
    process.wait()
    with embedded_servers(tmp_path):  # Stops whatever a failed test left.
        pass


def fill_disk(worker, postgres):
    worker.rlimit(resource.RLIMIT_FSIZE, (0, resource.RLIM_INFINITY))
    server = psutil.Process(postgres.pid)
    for process in (server, *server.children()):
        subprocess.run(["prlimit", f"--pid={process.pid}", "--fsize=0:"], **as_postgres_account())


async def answer_of(url, query):
    async def attempt():
        try:
            return await fetch(url, query)
        except (OSError, asyncpg.PostgresError):
            return None

    return await eventually(attempt, 60)


async def test_the_servers_and_the_worker_go_on_once_the_disk_is_freed(tmp_path, worker):
    postgres, cache = PostgresServer(tmp_path / "postgres"), RedisServer(tmp_path / "redis")
    await eventually(lambda: "worker_started" in (tmp_path / "log").read_text(), 90)
    await fetch(postgres.url, "create table kept as select 42")

    fill_disk(worker, postgres)
    os.kill(cache.pid, signal.SIGKILL)
    with pytest.raises((asyncpg.PostgresError, OSError)):
        await fetch(postgres.url, "insert into kept values (43)")
    await eventually(lambda: postgres.pid is None and cache.pid is None, 60)  # a new start has failed too
    worker.rlimit(resource.RLIMIT_FSIZE, (resource.RLIM_INFINITY, resource.RLIM_INFINITY))

    assert await answer_of(postgres.url, "table kept") == {42}
    await answer_of(postgres.url, "select true from pg_stat_activity where application_name = 'batchwright'")
    await eventually(PrivateSocket(tmp_path / "redis/redis.sock").accepts)
    assert worker.poll() is None


def test_a_database_that_has_gone_missing_is_not_replaced_by_an_empty_one(tmp_path):
    postgres = PostgresServer(tmp_path)
    postgres.start()
    postgres.stop()
    (tmp_path / "data").rename(tmp_path / "moved")

    with pytest.raises(FileNotFoundError):
        postgres.revive()
    assert not (tmp_path / "data").exists()
