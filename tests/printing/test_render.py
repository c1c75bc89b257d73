"""The typesetting process."""

import asyncio
import io

import pytest
from pypdf import PdfReader

from domain.printing.render import RENDERS_AT_ONCE, PrintFailed, render_pdf
from tests.printing.samples import invoice, long_invoice


class Processes:
    def __init__(self):
        self.started = asyncio.Queue()
        self.all = []
        self.most_at_once = 0


@pytest.fixture
def processes(monkeypatch):
    """Watches the real processes that rendering starts."""
    seen = Processes()
    start = asyncio.create_subprocess_exec

    async def watched(*command, **options):
        process = await start(*command, **options)
        seen.all.append(process)
        seen.most_at_once = max(seen.most_at_once, sum(each.returncode is None for each in seen.all))
        seen.started.put_nowait(process)
        return process

    monkeypatch.setattr(asyncio, "create_subprocess_exec", watched)
    return seen


async def test_renders_take_turns_and_each_gets_its_own_pdf(processes):
    numbers = [f"INV-{number}" for number in range(RENDERS_AT_ONCE + 1)]
    pdfs = await asyncio.gather(*(render_pdf("invoice", [invoice(number=number)]) for number in numbers))
    for number, pdf in zip(numbers, pdfs, strict=True):
        assert number in PdfReader(io.BytesIO(pdf), strict=True).pages[0].extract_text()
    assert processes.most_at_once == RENDERS_AT_ONCE


async def test_cancelling_ends_the_process(processes):
    render = asyncio.create_task(render_pdf("invoice", [long_invoice(2000)]))
    process = await processes.started.get()
    render.cancel()
    with pytest.raises(asyncio.CancelledError):
        await render
    assert process.returncode < 0


async def test_a_process_that_dies_is_a_clear_error(processes):
    render = asyncio.create_task(render_pdf("invoice", [long_invoice(2000)]))
    (await processes.started.get()).kill()
    with pytest.raises(PrintFailed, match="could not be made: exit status -9"):
        await render
