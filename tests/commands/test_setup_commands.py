import asyncio

import pytest

from tests.support.client import Client
from tests.support.databases import database_named, empty_database
from tests.support.site import free_port


def assert_clear_failure(result, cause):
    assert (result.returncode, result.stdout) == (1, "")
    assert cause in result.stderr
    assert "Traceback" not in result.stderr


async def test_tenant_create_prints_only_an_admin_key_for_a_tenant_with_the_built_in_definitions(site):
    created = await site.command("tenant", "create", "north", "--time-zone", "Europe/Oslo")

    (key,) = created.stdout.splitlines()
    admin = Client(site, key)
    assert (created.returncode, (await admin.call("viewer", "role")).role) == (0, "ADMIN")
    assert await admin.call("tenant", "name timeZone") == {"name": "north", "timeZone": "Europe/Oslo"}
    assert len(await admin.call("conversions", "key")) == 10


async def test_tenant_create_says_why_it_refuses(api, site):
    taken, unknown_zone = await asyncio.gather(
        site.command("tenant", "create", "main"), site.command("tenant", "create", "x", "--time-zone", "Mars")
    )

    assert_clear_failure(taken, "exists already")
    assert_clear_failure(unknown_zone, "Mars")


@pytest.fixture
async def empty_url(urls):
    async with empty_database(urls, "empty") as url:
        yield url


async def test_migrate_prepares_an_empty_database_also_when_run_twice_at_once(site, empty_url):
    def run(*arguments):
        return site.command(*arguments, database_url=empty_url)

    assert_clear_failure(await run("tenant", "create", "north"), "batchwright migrate")

    assert [each.returncode for each in await asyncio.gather(run("migrate"), run("migrate"))] == [0, 0]
    assert (await run("tenant", "create", "north")).returncode == 0


async def test_migrate_names_a_database_that_it_cannot_reach_but_not_its_password(site):
    urls = f"postgresql://me:hush@127.0.0.1:{free_port()}/x", database_named(site.urls, "missing")

    for result in await asyncio.gather(*(site.command("migrate", database_url=url) for url in urls)):
        assert_clear_failure(result, "BATCHWRIGHT_DATABASE_URL")
        assert "hush" not in result.stderr


async def test_migrate_and_audit_name_their_database_but_not_its_password(site, empty_url):
    url = empty_url.replace("batchwright@", "batchwright:hush@") + "&password=hush&sslpassword=hush"

    for command in ("migrate", "audit"):
        result = await site.command(command, database_url=url)
        assert result.returncode == 0 and "/empty?host=/" in result.stderr
        assert "hush" not in result.stdout + result.stderr


async def test_audit_says_when_it_used_an_embedded_database(site, tmp_path):
    result = await site.command("audit", database_url="", redis_url="", data_dir=tmp_path)

    assert result.stderr == f"Audited the embedded database in {tmp_path}.\n"


async def test_a_database_that_is_not_utf8_is_refused(site):
    async with empty_database(site.urls, "ascii", "encoding 'SQL_ASCII' locale 'C'") as url:
        results = await asyncio.gather(*(site.command(c, database_url=url) for c in ("migrate", "audit")))

    for result in results:
        assert_clear_failure(result, "its encoding is SQL_ASCII, and must be UTF8")
