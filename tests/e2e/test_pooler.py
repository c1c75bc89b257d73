"""Behind a real PgBouncer, which Debian's package `pgbouncer` has."""

import asyncio
import os
import shutil
import socket
import subprocess
from contextlib import asynccontextmanager
from urllib.parse import parse_qs, urlsplit

import pytest

from cli.embedded.account import as_postgres_account, handed_over
from db.core import plans
from tests.operations.conftest import Process
from tests.operations.test_database_trouble import one_line
from tests.operations.test_server_urls import front
from tests.support.site import eventually, free_port

# What an operator adds, one refusal after another, to get connected.
IGNORED = [
    *plans.TRANSACTION_SETTINGS,
    *("default_transaction_isolation", "idle_session_timeout", "statement_timeout"),
    "idle_in_transaction_session_timeout",
]
CONFIGURATION = """[databases]
batchwright = host=127.0.0.1 port={server_port} user=batchwright
[pgbouncer]
listen_addr = 127.0.0.1
listen_port = {port}
unix_socket_dir =
auth_type = any
pool_mode = transaction
ignore_startup_parameters = {ignored}
"""


def accepts(port):
    with socket.socket() as client:
        return client.connect_ex(("127.0.0.1", port)) == 0


@asynccontextmanager
async def pgbouncer(urls, folder, ignored):
    """Its URL. It runs as PostgreSQL's account, since it refuses root too."""
    program = shutil.which("pgbouncer", path=f"{os.environ['PATH']}:/usr/sbin")
    assert program, "These tests need PgBouncer (Debian: apt install pgbouncer)."
    (sockets,) = parse_qs(urlsplit(urls.database_url).query)["host"]
    async with front(f"{sockets}/.s.PGSQL.5432") as server_port:
        port = free_port()
        folder.mkdir()
        text = CONFIGURATION.format(server_port=server_port, port=port, ignored=",".join(ignored))
        (folder / "pgbouncer.ini").write_text(text)
        with handed_over(folder) as (path, descriptor):
            command = [program, f"{path}/pgbouncer.ini"]
            process = subprocess.Popen(command, pass_fds=[descriptor], **as_postgres_account())
        try:
            await eventually(lambda: accepts(port))
            yield f"postgresql://batchwright@127.0.0.1:{port}/batchwright"
        finally:
            process.kill()
            await asyncio.to_thread(process.wait)


def names_cause_and_remedy(message):
    return "transaction pooler" in message and "direct connection" in message


@pytest.mark.parametrize("ignored", [[], IGNORED], ids=["refusing settings", "ignoring settings"])
async def test_every_command_says_that_a_pooler_is_the_cause(site, tmp_path, ignored):
    async with pgbouncer(site.urls, tmp_path / "pooler", ignored) as url:
        for command in ("migrate", "audit"):
            assert names_cause_and_remedy(one_line(await site.command(command, database_url=url)))
        worker = Process(site, tmp_path / "worker.log", ["worker"], {"database_url": url})
        try:
            assert names_cause_and_remedy((await worker.logged("waiting_for_database"))["reason"])
        finally:
            worker.process.kill()
            worker.process.wait()
