"""The typesetting processes."""

import asyncio

import pytest

from domain.rendering.printing import processes
from domain.rendering.printing.failure import PrintFailed
from domain.rendering.printing.processes import Typesetters
from domain.rendering.printing.protocol import Job, Printable
from tests.printing.samples import UNDRAWABLE, invoice, long_invoice
from tests.printing.steps import print_url
from tests.support.builders import order


@pytest.fixture
def started(monkeypatch):
    """A queue of the real processes that are started."""
    queue, start = asyncio.Queue(), asyncio.create_subprocess_exec

    async def watched(*command, **options):
        process = await start(*command, **options)
        queue.put_nowait(process)
        return process

    monkeypatch.setattr(asyncio, "create_subprocess_exec", watched)
    return queue


async def printed(typesetters, document=None):
    job = Job("invoice", is_one_file=True, logos={}, size=1)
    (outcome,) = await typesetters.do(job, [Printable(document or invoice())])
    return outcome


async def test_cancelling_ends_the_process(started):
    printing = asyncio.create_task(printed(Typesetters(0), long_invoice(2000)))
    process = await started.get()
    printing.cancel()
    with pytest.raises(asyncio.CancelledError):
        await printing
    assert process.returncode < 0


@pytest.mark.parametrize("wanted", ["print", "document", "zip"])
async def test_a_killed_process_gets_one_more_try_and_then_the_answer_is_503(api, site, started, wanted):
    batch = await api.convert(await api.stocked(order("SO-1")))
    (made,) = await api.documents()
    url = {
        "print": await print_url(api, [made]),
        "document": f"/documents/{made.id}/document.pdf",
        "zip": f"/batches/{batch.id}/documents.zip",
    }[wanted]

    async def fetched(kills):
        fetching = asyncio.create_task(site.http.get(url, headers=api.headers))
        for _ in range(kills):
            (await asyncio.wait_for(started.get(), 30)).kill()
        return await fetching

    lost, saved = await fetched(kills=2), await fetched(kills=1)

    assert (lost.status_code, lost.json()["errors"][0]["extensions"]["code"]) == (503, "UNAVAILABLE")
    assert "Retry-After" in lost.headers and "makes PDFs was stopped" in lost.text
    assert saved.status_code == 200 and saved.content.startswith(b"PK" if wanted == "zip" else b"%PDF")


async def test_a_process_that_crashes_says_why():
    with pytest.raises(PrintFailed, match="could not be made: KeyError: 'ZZZ'"):
        await printed(Typesetters(0), invoice(currency="ZZZ"))


async def test_one_process_does_job_after_job_until_it_dies_or_is_old(started, monkeypatch):
    monkeypatch.setattr(processes, "JOBS_IN_A_LIFE", 3)
    typesetters = Typesetters(0)
    await printed(typesetters)
    first = started.get_nowait()
    first.kill()
    await first.wait()

    refused = await printed(typesetters, invoice(note=UNDRAWABLE))
    pdfs = [await printed(typesetters) for _ in range(2)]

    assert "no installed font" in str(refused) and all(pdf.startswith(b"%PDF-") for pdf in pdfs)
    assert await started.get_nowait().wait() < 0 and started.empty()


async def test_idle_processes_end_except_those_that_are_kept(started, monkeypatch):
    monkeypatch.setattr(processes, "IDLE_SECONDS", 0)
    typesetters = Typesetters(0, kept=1)
    await asyncio.gather(printed(typesetters), printed(typesetters))
    endings = [asyncio.create_task(started.get_nowait().wait()) for _ in range(2)]

    _, (running,) = await asyncio.wait(endings, return_when=asyncio.FIRST_COMPLETED)
    await printed(typesetters)

    assert started.empty() and not running.done()
