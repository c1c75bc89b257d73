"""Prints beside other tenants' large ones."""

import asyncio
import signal
from contextlib import suppress

import pytest

from tests.printing.steps import pages_at, print_url
from tests.support.builders import line, order
from tests.support.site import eventually


@pytest.fixture
def frozen(monkeypatch):
    """The typesetters of large prints, which are nice. Each is stopped as it starts, so it never ends."""
    stopped, start = [], asyncio.create_subprocess_exec

    async def freezing(*command, **options):
        process = await start(*command, **options)
        if command[-1] != "0":
            process.send_signal(signal.SIGSTOP)
            stopped.append(process)
        return process

    monkeypatch.setattr(asyncio, "create_subprocess_exec", freezing)
    yield stopped
    for process in stopped:
        with suppress(ProcessLookupError):
            process.kill()


async def start_large_prints(client, count):
    saved = await client.save(*(order(f"BIG-{n}", *[line()] * 150, kind="Invoice") for n in range(2)))
    url = await print_url(client, saved)
    return [asyncio.create_task(client.site.http.get(url, headers=client.headers)) for _ in range(count)]


async def hang_up(downloads):
    for download in downloads:
        download.cancel()
    await asyncio.wait(downloads)


async def test_abandoned_prints_stop(api, frozen):
    downloads = await start_large_prints(api, 8)
    await eventually(lambda: frozen)

    await hang_up(downloads)

    await eventually(lambda: all(process.returncode == -signal.SIGKILL for process in frozen), 15)


async def test_large_prints_take_one_slot_a_tenant_and_none_of_a_small_prints(site, api, frozen):
    second, third, small = [await site.tenant(name) for name in ("second", "third", "small")]
    downloads = await start_large_prints(api, 8)
    await eventually(lambda: frozen)
    url = await print_url(small, await small.save(order("SMALL-1", kind="Invoice")))
    assert len(frozen) == 1

    downloads += await start_large_prints(second, 2)
    await eventually(lambda: len(frozen) == 2)
    downloads += await start_large_prints(third, 2)
    (page,) = await asyncio.wait_for(pages_at(small, url), 30)

    assert ("SMALL-1" in page, len(frozen)) == (True, 2)
    await hang_up(downloads)
