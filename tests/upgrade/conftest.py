"""A database that a release left behind, upgraded as an operator would. See recording/ for the stories."""

import dataclasses
import datetime as dt
import subprocess
from contextlib import asynccontextmanager

import asyncpg
import pytest

from tests.support.databases import empty_database
from tests.support.site import COMMAND, environment, open_site
from tests.upgrade.release import FIRST
from tests.webhooks.receiver import QUICK

MOMENTS = """select table_name, column_name from information_schema.columns
    where table_schema = 'public' and data_type = 'timestamp with time zone'"""


async def _bring_to_the_present(connection, release):
    """As if the dump were a moment old, and the time of all that is scheduled had come."""
    age = await connection.fetchval("select now()") - dt.datetime.fromisoformat(release.facts.dumpedAt)
    await connection.execute("set timezone = 'UTC'")  # where every day has 24 hours
    for table, column in await connection.fetch(MOMENTS):
        await connection.execute(f"update {table} set {column} = {column} + $1::interval", age)
    await connection.execute("""
        update batches set run_at = now(), due_at = now() where status = 'SCHEDULED';
        update schedules set next_run_at = now() where active""")


def _batchwright(urls, command):
    done = subprocess.run([*COMMAND, command], env=environment(urls), capture_output=True, text=True)
    assert done.returncode == 0, done.stdout + done.stderr


@asynccontextmanager
async def _upgraded(urls, release, settings, prepare=None):
    """`prepare` runs before the migration, so its SQL knows only the release's tables."""
    async with empty_database(urls, "upgraded") as url:
        connection = await asyncpg.connect(url)
        try:
            await connection.execute(f"{release.dump} reset search_path;")
            if prepare:
                await prepare(connection, release)
        finally:
            await connection.close()
        restored = dataclasses.replace(urls, database_url=url)
        _batchwright(restored, "migrate")
        async with open_site(restored, **QUICK | settings) as site:
            yield site
        _batchwright(restored, "audit")


@pytest.fixture
def release():
    """Override it to upgrade from another."""
    return FIRST


@pytest.fixture
async def as_dumped(urls, release, settings):
    """For reading. No worker may run on it, since what is due would depend on today's date."""
    async with _upgraded(urls, release, settings) as site:
        yield site


@pytest.fixture
async def just_upgraded(urls, release, settings):
    async with _upgraded(urls, release, settings, _bring_to_the_present) as site:
        yield site
