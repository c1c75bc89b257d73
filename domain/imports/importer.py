"""Importing or previewing an uploaded file."""

import asyncio
from collections.abc import AsyncIterator, Callable
from contextlib import AbstractAsyncContextManager
from pathlib import Path
from typing import Any, NamedTuple

from db.core.database import Database
from db.core.slots import Lanes, Slots
from db.model.codes import Role
from domain.access.caller import Caller
from domain.imports.fields import Subject
from domain.imports.options import ImportOptions
from domain.imports.preview import Preview, preview_file
from domain.imports.reader import Reading, read_documents, read_stock
from domain.imports.report import Report
from domain.imports.tables.table import check_file_size
from domain.imports.uploads import Uploads
from domain.imports.writing import Write, write_document_slice, write_entries, write_stock_slice

SMALL_FILE_BYTES = 256 * 1024

_STEPS: dict[Subject, tuple[Callable[[Path, ImportOptions], Reading[Any]], Write]] = {
    Subject.DOCUMENTS: (read_documents, write_document_slice),
    Subject.STOCK: (read_stock, write_stock_slice),
}


class Upload(NamedTuple):
    subject: Subject
    options: ImportOptions
    announced_size: int
    content: AsyncIterator[bytes]


class Importer:
    """One for each process."""

    def __init__(self, db: Database) -> None:
        self._db = db
        self._uploads = Uploads()
        # These bound memory, threads and connections. The other files wait.
        self._importing = Lanes(each=1, total=2)
        self._previewing = Slots(each=1, total=2)

    async def run(self, caller: Caller, upload: Upload, *, skip_invalid: bool) -> Report:
        read, write = _STEPS[upload.subject]
        async with (
            self._received(caller, upload) as path,
            self._importing.one_for(caller.tenant_id, is_small=path.stat().st_size <= SMALL_FILE_BYTES),
        ):
            with await asyncio.to_thread(read, path, upload.options) as reading:
                return await write_entries(self._db, caller, reading, write, skip_invalid=skip_invalid)

    async def preview(self, caller: Caller, upload: Upload) -> Preview:
        async with self._received(caller, upload) as path, self._previewing.one_for(caller.tenant_id):
            return await asyncio.to_thread(preview_file, path, upload.subject, upload.options)

    def _received(self, caller: Caller, upload: Upload) -> AbstractAsyncContextManager[Path]:
        caller.require(Role.OPERATOR)
        check_file_size(upload.announced_size)
        return self._uploads.received(caller.tenant_id, upload.content)
