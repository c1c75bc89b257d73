"""Imports, their previews and exports beside another tenant's."""

import asyncio
import threading

from domain.exchange.exports import export
from domain.exchange.imports import importer
from domain.exchange.imports.documents import writing
from tests.imports.uploading import HEADER, rows, trickle, upload
from tests.support.builders import orders
from tests.support.site import eventually

LARGE = HEADER + rows(1) + "\n" * 300_000


async def test_trickled_uploads_use_up_only_their_own_tenants_places(site, api, monkeypatch):
    other, finish = await site.tenant("other"), asyncio.Event()
    sizes = []  # An upload that announces no size is checked as 0 when it arrives.
    monkeypatch.setattr(importer, "check_file_size", sizes.append)
    uploads = [asyncio.create_task(upload(api, trickle(finish), to="documents/preview")) for _ in range(16)]
    try:
        await eventually(lambda: sizes.count(0) == len(uploads))
        assert (await upload(api, HEADER))[0] == 429

        answers = await asyncio.gather(*(upload(other, HEADER + rows(1)) for _ in range(4)))
        assert [status for status, _ in answers] == [200] * 4
    finally:
        finish.set()
    assert [status for status, _ in await asyncio.gather(*uploads)] == [200] * 16
    assert (await upload(api, HEADER))[0] == 200


async def test_imports_take_one_slot_a_tenant_and_large_ones_none_of_a_small_ones(site, api, monkeypatch):
    second, small = await site.tenant("second"), await site.tenant("small")
    write, writing_now, finish = writing.write_documents, [], asyncio.Event()

    async def held(tx, caller, log, given, locked, **options):
        if given[0].number == "SO-1":
            writing_now.append(caller.tenant_id)
            await finish.wait()
        return await write(tx, caller, log, given, locked, **options)

    monkeypatch.setattr(writing, "write_documents", held)
    try:
        imports = [asyncio.create_task(upload(api, LARGE)) for _ in range(3)]
        await eventually(lambda: writing_now)
        imports.append(asyncio.create_task(upload(second, LARGE)))
        await eventually(lambda: len(writing_now) == 2)
        assert len(set(writing_now)) == 2

        assert (await asyncio.wait_for(upload(small, HEADER + rows(1, start=2)), 15))[0] == 200
    finally:
        finish.set()
    assert [status for status, _ in await asyncio.gather(*imports)] == [200] * 4


async def test_a_slow_preview_holds_up_no_other_tenants(site, api, monkeypatch):
    other, preview, begun, finish = await site.tenant("other"), importer.preview_file, [], threading.Event()

    def held(path, *arguments):
        if path.stat().st_size == len(LARGE):
            begun.append(path)
            finish.wait()
        return preview(path, *arguments)

    monkeypatch.setattr(importer, "preview_file", held)
    try:
        slow = asyncio.gather(*(upload(api, LARGE, to="documents/preview") for _ in range(3)))
        await eventually(lambda: begun)
        assert (await asyncio.wait_for(upload(other, HEADER, to="documents/preview"), 15))[0] == 200
    finally:
        finish.set()
    assert [status for status, _ in await slow] == [200] * 3


async def test_a_tenants_exports_make_one_page_at_a_time(site, api, monkeypatch):
    other = await site.tenant("other")
    own, theirs = [await each.convert(await each.stocked(*orders(1))) for each in (api, other)]
    begun, finish = [], asyncio.Event()

    async def held(*arguments):
        begun.append(arguments)
        await finish.wait()
        yield b"page"

    async def start(client, batch, file):
        request = site.http.build_request("GET", f"/batches/{batch.id}/{file}", headers=client.headers)
        return await site.http.send(request, stream=True)

    monkeypatch.setitem(export.FILES, "lines.jsonl", held)
    try:
        downloads = [await start(api, own, "lines.jsonl") for _ in range(5)]
        assert b"SO-1" in await (await start(other, theirs, "lines.csv")).aread()
        assert len(begun) == 1
    finally:
        finish.set()
    assert [await download.aread() for download in downloads] == [b"page"] * 5
