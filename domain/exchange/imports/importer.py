"""Importing or previewing an uploaded file."""

import asyncio
from collections.abc import AsyncIterator, Callable, Iterator
from contextlib import AbstractAsyncContextManager, asynccontextmanager
from itertools import islice
from pathlib import Path
from typing import IO, Any, NamedTuple, TypeVar

from db.core.database import Database
from db.core.slots import Lanes, Slots
from db.model.codes import Role
from domain.exchange.imports.company_rates import RATE_FILES
from domain.exchange.imports.documents.contents import listed
from domain.exchange.imports.documents.writing import write_document_slice
from domain.exchange.imports.fields import Subject
from domain.exchange.imports.layouts.layout import Setup
from domain.exchange.imports.layouts.saved import load_setup
from domain.exchange.imports.options import ImportOptions, Mode
from domain.exchange.imports.preview import Preview, preview_file
from domain.exchange.imports.reading.reader import Reading, read_accounts, read_documents, read_stock
from domain.exchange.imports.report import Rehearsed, Report
from domain.exchange.imports.tables.table import check_file_size
from domain.exchange.imports.uploads import Uploads, stored
from domain.exchange.imports.writing import Write, write_account_slice, write_entries, write_stock_slice
from domain.foundation.access.caller import Caller

SMALL_FILE_BYTES = 256 * 1024
_LISTED_AT_ONCE = 1_000

T = TypeVar("T")
Read = Callable[[Path, ImportOptions, Setup], Reading[T]]

_STEPS: dict[Subject, tuple[Read[Any], Write]] = {
    Subject.DOCUMENTS: (read_documents, write_document_slice),
    Subject.STOCK: (read_stock, write_stock_slice),
    Subject.ACCOUNTS: (read_accounts, write_account_slice),
    **{file.subject: (file.read, file.write) for file in RATE_FILES},
}
SAVED_SUBJECTS = tuple(_STEPS)  # confirmations are submitted instead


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

    async def run(self, caller: Caller, upload: Upload, mode: Mode) -> Report:
        read, write = _STEPS[upload.subject]
        async with self.read(caller, upload, read) as reading:
            try:
                return await write_entries(self._db, caller, reading, write, mode)
            except Rehearsed as rehearsed:
                return rehearsed.report

    async def contents(self, caller: Caller, upload: Upload) -> IO[bytes]:
        """A temporary file to read and close, so that a slow reader holds up no import."""
        async with self.read(caller, upload, read_documents) as reading:
            return await stored(_in_pieces(listed(iter(reading))))

    async def preview(self, caller: Caller, upload: Upload) -> Preview:
        async with self._received(caller, upload) as path, self._previewing.one_for(caller.tenant_id):
            setup = await load_setup(self._db.serving(caller.tenant_id), caller)
            return await asyncio.to_thread(preview_file, path, upload.subject, upload.options, setup)

    @asynccontextmanager
    async def read(self, caller: Caller, upload: Upload, read: Read[T]) -> AsyncIterator[Reading[T]]:
        async with (
            self._received(caller, upload) as path,
            self._importing.one_for(caller.tenant_id, is_small=path.stat().st_size <= SMALL_FILE_BYTES),
        ):
            setup = await load_setup(self._db.serving(caller.tenant_id), caller)
            with await asyncio.to_thread(read, path, upload.options, setup) as reading:
                yield reading

    def _received(self, caller: Caller, upload: Upload) -> AbstractAsyncContextManager[Path]:
        caller.require(Role.SUBMITTER if upload.subject is Subject.CONFIRMATIONS else Role.OPERATOR)
        check_file_size(upload.announced_size)
        return self._uploads.received(caller.tenant_id, upload.content)


async def _in_pieces(lines: Iterator[bytes]) -> AsyncIterator[bytes]:
    while piece := await asyncio.to_thread(b"".join, islice(lines, _LISTED_AT_ONCE)):
        yield piece
