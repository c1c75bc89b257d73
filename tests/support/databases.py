"""Other databases on the tests' PostgreSQL server."""

from contextlib import asynccontextmanager

import asyncpg


def database_named(urls, name):
    address, _, query = urls.database_url.partition("?")
    return f"{address.rpartition('/')[0]}/{name}?{query}"


async def fetch(url, query):
    """The set of values in its first column."""
    connection = await asyncpg.connect(url)
    try:
        return {row[0] for row in await connection.fetch(query)}
    finally:
        await connection.close()


@asynccontextmanager
async def empty_database(urls, name, options=""):
    """Its URL, until the block ends."""
    await fetch(urls.database_url, f"create database {name} template template0 {options}")
    try:
        yield database_named(urls, name)
    finally:
        await fetch(urls.database_url, f"drop database {name} with (force)")
