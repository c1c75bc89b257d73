"""The URLs that providers of PostgreSQL and Redis hand out."""

import asyncio
import socket
from contextlib import asynccontextmanager, suppress
from urllib.parse import parse_qs, urlsplit

import pytest
from pydantic import ValidationError
from redis.exceptions import RedisError

from cli import runtime
from cli.embedded import ServerUrls
from cli.settings import Settings
from db.core.errors import DatabaseUnavailable
from db.core.signals import open_redis
from tests.support.certificates import server_context, trust_authority


@pytest.fixture
def tls(tmp_path, monkeypatch):
    """A server's context, with a certificate for `localhost` that the system trusts."""
    trust_authority(monkeypatch, tmp_path)
    return server_context("localhost")


@asynccontextmanager
async def front(socket_path, *, greet=None, tls=None):
    """A port that leads to a test server's socket, once `greet` has dealt with the client."""

    async def copy(reader, writer):
        with suppress(OSError):
            while data := await reader.read(65_536):
                writer.write(data)
        writer.close()

    async def serve(reader, writer):
        with suppress(OSError):
            if greet:
                await greet(reader, writer)
            from_server, to_server = await asyncio.open_unix_connection(socket_path)
            await asyncio.gather(copy(reader, to_server), copy(from_server, writer))

    server = await asyncio.start_server(serve, "127.0.0.1", 0, ssl=tls)
    yield server.sockets[0].getsockname()[1]
    server.close()


@pytest.fixture
async def postgres_port(urls, tls):
    async def greet(reader, writer):
        await reader.readexactly(8)
        writer.write(b"S")
        await writer.start_tls(tls)

    (folder,) = parse_qs(urlsplit(urls.database_url).query)["host"]
    async with front(f"{folder}/.s.PGSQL.5432", greet=greet) as port:
        yield port


async def answers(urls, url):
    settings = Settings(database_url=url, redis_url=urls.redis_url)
    async with runtime.database(ServerUrls(url, urls.redis_url), settings) as db:
        return await db.fetch("select 1", []) == [(1,)]


@pytest.mark.parametrize(
    "parameters",
    [
        "sslmode=require&channel_binding=prefer&connect_timeout=10",
        "sslmode=verify-full&sslrootcert=system",
        "sslmode=require&keepalives=1&keepalives_idle=30&gssencmode=disable&sslsni=1&connect_timeout=0",
        "sslrootcert=system&target_session_attrs=read-write&options=-c%20work_mem%3D8MB&client_encoding=UTF8",
    ],
)
async def test_ordinary_parameters_work(urls, postgres_port, parameters):
    assert await answers(urls, f"postgresql://batchwright@localhost:{postgres_port}/batchwright?{parameters}")


async def test_the_systems_authorities_vouch_only_for_the_named_host(urls, postgres_port):
    with pytest.raises(DatabaseUnavailable) as refused:
        await answers(
            urls, f"postgresql://batchwright@127.0.0.1:{postgres_port}/batchwright?sslrootcert=system"
        )

    assert "mismatch" in str(refused.value.__cause__)


async def test_a_silent_first_host_does_not_hide_the_second(urls, postgres_port):
    with socket.create_server(("127.0.0.1", 0)) as silent:
        hosts = f"127.0.0.1:{silent.getsockname()[1]},127.0.0.1:{postgres_port}"

        assert await answers(urls, f"postgresql://batchwright@{hosts}/batchwright?connect_timeout=2")


@pytest.mark.parametrize(
    ("database", "redis", "cause"),
    [
        ("sslmode=require&channel_binding=require", "", "no channel binding. Use sslmode=verify-full"),
        ("sslmode=require&sslrootcert=system", "", "needs sslmode=verify-full"),
        ("connect_timeout=soon", "", "connect_timeout must be"),
        ("gssencmode=require", "", "gssencmode cannot be honoured"),
        ("pgbouncer=true", "", "direct connection"),
        ("hunter2", "", "name=value"),
        ("", "sslmode=require", "sslmode"),
    ],
)
def test_what_cannot_be_honoured_is_refused_by_name(database, redis, cause):
    with pytest.raises(ValidationError) as refused:
        Settings(
            database_url=f"postgresql://me:hunter2@localhost/db?{database}",
            redis_url=f"rediss://:hunter2@localhost?{redis}",
        )

    (message,) = [error["msg"] for error in refused.value.errors()]
    assert cause in message and "hunter2" not in message


def test_a_malformed_url_is_refused_without_quoting_its_password():
    for password in ("hunter2/x", "hunter2#x", "hunter2?x", "x@hunter2"):
        with pytest.raises(ValidationError) as refused:
            Settings(database_url=f"postgresql://user:{password}@localhost/db", redis_url="redis://localhost")
        (message,) = [error["msg"] for error in refused.value.errors()]
        assert "Percent-encode" in message and "hunter2" not in message


async def test_rediss_checks_the_host_name_unless_told_to_check_nothing(urls, tls):
    async def ping(url):
        redis = open_redis(url)
        try:
            return await redis.ping()
        finally:
            await redis.connection_pool.disconnect()

    async with front(urlsplit(urls.redis_url).path, tls=tls) as port:
        assert await ping(f"rediss://localhost:{port}")
        assert await ping(f"rediss://127.0.0.1:{port}?ssl_cert_reqs=none")
        with pytest.raises(RedisError, match="mismatch"):
            await ping(f"rediss://127.0.0.1:{port}")
