"""The disk that imports use."""

import asyncio
import sqlite3
from contextlib import suppress
from pathlib import Path

import httpx
import pytest

from tests.imports.uploading import HEADER, rows, trickle, upload
from tests.support.client import Client
from tests.support.serving import serve
from tests.support.site import Site, eventually, free_port


@pytest.fixture
async def served(site, api, tmp_path, monkeypatch):
    """A `serve` process whose temporary folder is `tmp_path`, and the admin's client for it."""
    monkeypatch.setenv("TMPDIR", str(tmp_path))
    port = free_port()
    server, url = await serve(site, port), f"http://127.0.0.1:{port}"
    async with httpx.AsyncClient(base_url=url, timeout=60, trust_env=False) as http:
        yield server, Client(Site(site.urls, site.db, http, url, None), api.key)


async def test_a_kill_leaves_no_temporary_file(served, tmp_path):
    server, client = served
    finish = asyncio.Event()
    sending = asyncio.create_task(upload(client, trickle(finish)))

    def has_file_open():
        with suppress(FileNotFoundError):
            return any(fd.readlink().parent == tmp_path for fd in Path(f"/proc/{server.pid}/fd").iterdir())

    await eventually(has_file_open)
    server.kill()
    finish.set()

    with pytest.raises(httpx.TransportError):
        await sending
    assert list(tmp_path.iterdir()) == []


def assert_no_room(answer, cause):
    status, body = answer
    assert (status, body.errors[0].extensions.code) == (507, "UNAVAILABLE")
    assert f"temporary folder: {cause}" in body.errors[0].message


@pytest.mark.parametrize("count", [1, 50_000])
async def test_a_disk_too_full_for_the_upload_is_a_clear_error(api, monkeypatch, count):
    with monkeypatch.context() as patch:
        patch.setattr("domain.exchange.imports.uploads.TemporaryFile", lambda: Path("/dev/full").open("r+b"))  # noqa: SIM115
        assert_no_room(await upload(api, HEADER + rows(count)), "No space left on device")

    assert (await upload(api, HEADER + rows(1)))[0] == 200


async def test_a_disk_too_full_for_the_working_copy_is_a_clear_error(api, monkeypatch):
    connect = sqlite3.connect

    def cramped(*arguments, **options):
        db = connect(*arguments, **options)
        db.execute("PRAGMA max_page_count = 5")
        return db

    monkeypatch.setattr(sqlite3, "connect", cramped)

    assert_no_room(await upload(api, HEADER + rows(2_000)), "database or disk is full")
    assert await api.documents("SalesOrder") == []
