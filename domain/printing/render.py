"""Renders a PDF in a process of its own, which leaves the API's GIL alone and returns its memory."""

import asyncio
import pickle
import sys
from collections.abc import Sequence
from pathlib import Path
from subprocess import PIPE

from db.model.documents import Document

_IMPORT_ROOT = Path(__file__).parents[2]


class PrintFailed(Exception):
    """The typesetter gave no PDF."""


async def render_pdf(report: str, documents: Sequence[Document], niceness: int = 0) -> bytes:
    """One PDF in which each document starts a page. Cancelling the call ends the work."""
    pickles = []
    for document in documents:
        pickles.append(pickle.dumps(document))
        await asyncio.sleep(0)  # Pickling them all at once would stall the event loop.
    command = [sys.executable, "-m", "domain.printing.typesetter", report, str(niceness), str(len(documents))]
    process = await asyncio.create_subprocess_exec(
        *command, stdin=PIPE, stdout=PIPE, stderr=PIPE, cwd=_IMPORT_ROOT
    )
    try:
        pdf, complaint = await process.communicate(b"".join(pickles))
    finally:
        if process.returncode is None:
            process.kill()
            await process.wait()
    if process.returncode:
        cause = complaint.decode(errors="replace").strip().rpartition("\n")[2]
        raise PrintFailed(f"The PDF could not be made: {cause or f'exit status {process.returncode}'}")
    return pdf
