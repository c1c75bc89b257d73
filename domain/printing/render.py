"""Renders PDFs in a process of its own, which leaves the API's GIL alone and returns its memory."""

import asyncio
import pickle
import sys
from collections.abc import Awaitable, Callable, Sequence
from pathlib import Path
from subprocess import PIPE
from typing import Literal

from db.model.documents import Document
from domain.printing.failure import PrintFailed

_IMPORT_ROOT = Path(__file__).parents[2]
_DOCUMENTS_IN_STEP = 25

Binding = Literal["together", "separate"]
OnProgress = Callable[[int], Awaitable[object]]  # told how many documents it has come to


async def render(
    report: str,
    documents: Sequence[Document],
    logos: dict[str, bytes],
    binding: Binding,
    niceness: int = 0,
    on_progress: OnProgress | None = None,
) -> list[bytes | PrintFailed]:
    """One outcome for them all, or one for each. Cancelling the call ends the work."""
    pickles = [pickle.dumps(logos)]
    for document in documents:
        pickles.append(pickle.dumps(document))
        await asyncio.sleep(0)  # Pickling them all at once would stall the event loop.
    arguments = [report, binding, str(niceness), str(len(documents))]
    command = [sys.executable, "-m", "domain.printing.typesetter", *arguments]
    process = await asyncio.create_subprocess_exec(
        *command, stdin=PIPE, stdout=PIPE, stderr=PIPE, cwd=_IMPORT_ROOT
    )
    try:
        assert process.stdin and process.stdout
        process.stdin.write(b"".join(pickles))
        begun = 0
        while await process.stdout.read(1) == b".":
            begun += 1
            if on_progress and begun % _DOCUMENTS_IN_STEP == 0:
                await on_progress(begun)
        output, complaint = await process.communicate()
    finally:
        if process.returncode is None:
            process.kill()
            await process.wait()
    if process.returncode:
        cause = complaint.decode(errors="replace").strip().rpartition("\n")[2]
        raise PrintFailed(f"The PDF could not be made: {cause or f'exit status {process.returncode}'}")
    outcomes: list[bytes | PrintFailed] = pickle.loads(output)
    return outcomes
