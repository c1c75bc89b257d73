"""Several commands on one data folder, as separate processes that come, go and get killed."""

import os
import shutil
import signal
import subprocess
import sys
import time

import psutil
import pytest

from cli.embedded import embedded_servers
from tests.support.databases import fetch

# Prints the database's URL, waits, and proves on its way out that both servers still answer.
COMMAND = """
import asyncio, pathlib, signal, sys
import asyncpg, redis
from cli.embedded import embedded_servers

signal.signal(signal.SIGINT, signal.default_int_handler)
signal.signal(signal.SIGHUP, signal.SIG_DFL)
with embedded_servers(pathlib.Path(sys.argv[1])) as urls:
    try:
        print(urls.database_url, flush=True)
        sys.stdin.read()
    finally:
        asyncio.run(asyncpg.connect(urls.database_url))
        print(redis.from_url(urls.redis_url).ping())
"""


@pytest.fixture
def launch(tmp_path):
    commands = []

    def launch():
        pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "text": True}
        command = [sys.executable, "-c", COMMAND, tmp_path]
        commands.append(subprocess.Popen(command, start_new_session=True, **pipes))
        return commands[-1]

    yield launch
    for command in commands:
        if command.returncode is None:
            command.communicate()
    with embedded_servers(tmp_path):  # Stops whatever a failed test left.
        pass


def url_of(command):
    return command.stdout.readline().strip()


def leaves_cleanly(command):
    return command.communicate()[0] == "True\n"


def kill(command):
    command.kill()
    command.communicate()


def server_processes(data_dir):
    processes = psutil.process_iter(["cwd"])
    return [process for process in processes if (process.info["cwd"] or "").startswith(f"{data_dir}/")]


async def test_commands_started_at_once_share_one_instance_until_the_last_leaves(tmp_path, launch):
    commands = [launch() for _ in range(3)]
    (url,) = {url_of(command) for command in commands}
    started = await fetch(url, "SELECT pg_postmaster_start_time()")

    for command in commands:
        assert await fetch(url, "SELECT pg_postmaster_start_time()") == started
        assert server_processes(tmp_path)
        assert leaves_cleanly(command)
    assert not server_processes(tmp_path)


def test_commands_that_leave_at_once_leave_no_process(tmp_path, launch):
    commands = [launch() for _ in range(3)]
    assert all(url_of(command) for command in commands)
    for command in commands:
        command.terminate()
    assert all(leaves_cleanly(command) for command in commands)
    assert not server_processes(tmp_path)


@pytest.mark.parametrize("ending", [signal.SIGINT, signal.SIGHUP], ids=["Ctrl-C", "closed terminal"])
def test_a_terminal_signal_stops_the_servers_only_after_the_last_command(tmp_path, launch, ending):
    starter = launch()
    assert url_of(starter)
    other = launch()
    assert url_of(other)

    for command in (starter, other):
        os.killpg(command.pid, ending)
        assert leaves_cleanly(command)
    assert not server_processes(tmp_path)


async def test_the_servers_of_a_killed_command_are_adopted(tmp_path, launch):
    command = launch()
    started = await fetch(url_of(command), "SELECT pg_postmaster_start_time()")
    kill(command)

    with embedded_servers(tmp_path) as urls:
        assert await fetch(urls.database_url, "SELECT pg_postmaster_start_time()") == started
    assert not server_processes(tmp_path)


async def test_data_is_recovered_after_a_crash_even_when_process_ids_are_reused(tmp_path, launch):
    command = launch()
    await fetch(url_of(command), "CREATE TABLE kept AS SELECT 42")
    kill(command)
    for server in ("postgres", "redis"):
        os.kill(int((tmp_path / server / "server.pid").read_text()), signal.SIGKILL)
    while server_processes(tmp_path):
        time.sleep(0.01)

    owner = (tmp_path / "postgres/data").stat().st_uid
    with subprocess.Popen(["cat"], stdin=subprocess.PIPE, user=owner) as bystander:
        for file in [*tmp_path.rglob("*.pid"), *tmp_path.rglob(".s.PGSQL.*.lock")]:
            file.write_text("\n".join([str(bystander.pid), *file.read_text().split("\n")[1:]]))
        with embedded_servers(tmp_path) as urls:
            assert await fetch(urls.database_url, "TABLE kept") == {42}
        assert bystander.poll() is None


async def test_a_command_killed_during_the_first_start_does_not_spoil_the_folder(tmp_path, launch):
    command = launch()
    while not (tmp_path / "postgres/data.draft/PG_VERSION").exists():
        time.sleep(0.005)
    kill(command)

    with embedded_servers(tmp_path) as urls:
        assert await fetch(urls.database_url, "SELECT current_database()") == {"batchwright"}
    assert not server_processes(tmp_path)


def test_a_command_stops_the_servers_it_started_even_if_their_folder_was_deleted(tmp_path):
    with embedded_servers(tmp_path / "doomed"):
        shutil.rmtree(tmp_path / "doomed")
    assert not server_processes(tmp_path)
