"""A database that is wrong, away or not migrated."""

import asyncio
import uuid

import pytest

from tests.support.databases import database_named
from tests.support.site import free_port


def one_line(result):
    assert (result.returncode, result.stdout, result.stderr.count("\n")) == (1, "", 1), result.stderr
    return result.stderr


@pytest.mark.parametrize("command", ["migrate", "audit", "tenant create new"])
async def test_a_command_names_what_is_wrong_in_one_line(site, command):
    causes = {
        database_named(site.urls, "absent"): 'database "absent" does not exist',
        site.urls.database_url.replace("batchwright@", "nobody:hunter2@"): 'role "nobody" does not exist',
        f"postgresql://user:hunter2@127.0.0.1:{free_port()}/db": "Cannot use the database",
    }
    for url, cause in causes.items():
        message = one_line(await site.command(*command.split(), database_url=url))
        assert cause in message and "hunter2" not in message


async def test_serve_and_worker_wait_for_their_database(site, start):
    name = f"late_{uuid.uuid4().hex}"
    url = database_named(site.urls, name)
    both = start("serve", "--port", "0", database_url=url), start("worker", database_url=url)
    port = await both[0].port()

    async def probe(path):
        response = await site.http.get(f"http://127.0.0.1:{port}{path}")
        return response.status_code, response.json()["status"]

    for each in both:
        assert "does not exist" in (await each.logged("waiting_for_database"))["reason"]
        assert (await each.metrics())["database_up"] == 0
    assert await probe("/healthz") == (200, "alive")
    assert await probe("/readyz") == (503, "database unavailable")

    await site.sql(f"create database {name}")
    assert await probe("/readyz") == (503, "database needs migrating")
    query, headers = {"query": "{ viewer { role } }"}, {"Authorization": "Bearer bw_any"}
    early = await site.http.post(f"http://127.0.0.1:{port}/graphql", json=query, headers=headers)
    assert early.status_code == 503
    assert "batchwright migrate" in one_line(await site.command("audit", database_url=url))

    assert (await site.command("migrate", database_url=url)).returncode == 0
    assert await probe("/readyz") == (200, "ready")
    await both[1].logged("worker_started")
    for each in both:
        each.process.terminate()
        assert await asyncio.to_thread(each.process.wait) == 0
        assert [entry for entry in each.log if "exception" in entry] == []
