"""Importing or previewing an uploaded file."""

import asyncio
from collections.abc import AsyncIterator, Callable
from contextlib import asynccontextmanager
from pathlib import Path
from tempfile import NamedTemporaryFile
from typing import Any, NamedTuple

from db.codes import Role
from db.database import Database
from domain.access.caller import Caller
from domain.imports.fields import Subject
from domain.imports.options import ImportOptions
from domain.imports.preview import Preview, preview_file
from domain.imports.reader import Reading, read_documents, read_stock
from domain.imports.report import Report
from domain.imports.table import check_file_size
from domain.imports.writing import Write, write_document_slice, write_entries, write_stock_slice

FILES_IN_HAND = 16  # bounds the disk that one process uses
IMPORTS_AT_ONCE = 2  # bounds its memory, threads and connections; the other files wait
PREVIEWS_AT_ONCE = 1

_STEPS: dict[Subject, tuple[Callable[[Path, ImportOptions], Reading[Any]], Write]] = {
    Subject.DOCUMENTS: (read_documents, write_document_slice),
    Subject.STOCK: (read_stock, write_stock_slice),
}


class Upload(NamedTuple):
    subject: Subject
    options: ImportOptions
    announced_size: int
    content: AsyncIterator[bytes]


class TooManyFiles(Exception):
    def __init__(self) -> None:
        super().__init__(f"The server has its limit of {FILES_IN_HAND} files in hand. Try again shortly.")


class Importer:
    """One for each process."""

    def __init__(self, db: Database) -> None:
        self._db = db
        self._in_hand = asyncio.Semaphore(FILES_IN_HAND)
        self._importing = asyncio.Semaphore(IMPORTS_AT_ONCE)
        self._previewing = asyncio.Semaphore(PREVIEWS_AT_ONCE)

    async def run(self, caller: Caller, upload: Upload, *, skip_invalid: bool) -> Report:
        read, write = _STEPS[upload.subject]
        async with self._received(caller, upload) as path, self._importing:
            with await asyncio.to_thread(read, path, upload.options) as reading:
                return await write_entries(self._db, caller, reading, write, skip_invalid=skip_invalid)

    async def preview(self, caller: Caller, upload: Upload) -> Preview:
        async with self._received(caller, upload) as path, self._previewing:
            return await asyncio.to_thread(preview_file, path, upload.subject, upload.options)

    @asynccontextmanager
    async def _received(self, caller: Caller, upload: Upload) -> AsyncIterator[Path]:
        caller.require(Role.OPERATOR)
        check_file_size(upload.announced_size)
        if self._in_hand.locked():
            raise TooManyFiles
        async with self._in_hand:
            with NamedTemporaryFile(prefix="batchwright-import-") as file:
                async for chunk in upload.content:
                    check_file_size(file.tell() + len(chunk))
                    file.write(chunk)
                file.flush()
                yield Path(file.name)
