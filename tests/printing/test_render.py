"""The typesetting process."""

import asyncio

import pytest

from domain.printing.render import PrintFailed, render_pdf
from tests.printing.samples import long_invoice


@pytest.fixture
def processes(monkeypatch):
    """A queue of the real processes that rendering starts."""
    started, start = asyncio.Queue(), asyncio.create_subprocess_exec

    async def watched(*command, **options):
        process = await start(*command, **options)
        started.put_nowait(process)
        return process

    monkeypatch.setattr(asyncio, "create_subprocess_exec", watched)
    return started


async def test_cancelling_ends_the_process(processes):
    render = asyncio.create_task(render_pdf("invoice", [long_invoice(2000)]))
    process = await processes.get()
    render.cancel()
    with pytest.raises(asyncio.CancelledError):
        await render
    assert process.returncode < 0


async def test_a_process_that_dies_is_a_clear_error(processes):
    render = asyncio.create_task(render_pdf("invoice", [long_invoice(2000)]))
    (await processes.get()).kill()
    with pytest.raises(PrintFailed, match="could not be made: exit status -9"):
        await render
