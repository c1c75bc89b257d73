"""The typesetting process."""

import asyncio
import io

import pytest
from pypdf import PdfReader

from domain.printing.failure import PrintFailed
from domain.printing.pieces import PIECE_SIZE
from domain.printing.render import render
from tests.printing.samples import invoice, long_invoice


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
    rendering = asyncio.create_task(render("invoice", [long_invoice(2000)], {}, "together"))
    process = await processes.get()
    rendering.cancel()
    with pytest.raises(asyncio.CancelledError):
        await rendering
    assert process.returncode < 0


async def test_a_process_that_dies_is_a_clear_error(processes):
    rendering = asyncio.create_task(render("invoice", [long_invoice(2000)], {}, "together"))
    (await processes.get()).kill()
    with pytest.raises(PrintFailed, match="could not be made: exit status -9"):
        await rendering


async def test_one_process_makes_an_archival_pdf_of_each_document_that_can_be_drawn(processes):
    no_font_has_it = "\U00030000"
    documents = [invoice(), invoice(number="INV-2", note=no_font_has_it), long_invoice(PIECE_SIZE + 50)]

    short, refused, long = await render("invoice", documents, {}, "separate")

    assert processes.qsize() == 1
    assert "INV-2 has letters that no installed font can draw" in str(refused)
    for pdf, last_item in [(short, "BOLT-00001"), (long, f"BOLT-{PIECE_SIZE + 50:05}")]:
        reader = PdfReader(io.BytesIO(pdf))
        assert (reader.xmp_metadata.pdfaid_part, reader.xmp_metadata.pdfaid_conformance) == ("3", "B")
        assert "/OutputIntents" in reader.root_object
        assert last_item in "".join(page.extract_text() for page in reader.pages)
