"""Downloading one document's file, or a ZIP of many."""

import asyncio
from collections.abc import AsyncIterator, Sequence
from contextlib import closing
from itertools import chain, starmap
from tempfile import SpooledTemporaryFile

from db.core.database import Database
from db.core.slots import Lanes
from db.documents import documents, exports
from db.model import reports
from db.model.access import Reach
from db.model.codes import ConversionType, InvoiceFormat, Role
from db.model.documents import Document
from db.model.kinds import traits
from db.setup import companies, conversions, tenants
from domain.basics.days import local_day
from domain.basics.errors import Refusal, not_found
from domain.basics.file_names import TakenNames
from domain.basics.slicing import slices
from domain.documents.loading import with_lines
from domain.exchange.exports.archive import Archive
from domain.exchange.exports.export import Export, batch_export
from domain.exchange.exports.periods import Wanted, open_period, period_pages
from domain.foundation.access.caller import Caller
from domain.rendering.e_invoices.files import File, document_file, document_files
from domain.rendering.e_invoices.sample_invoice import sample_invoice
from domain.rendering.printing.printer import SMALL_LINES, Printer

PAGE_DOCUMENTS = 100
PAGE_LINES = 2_000

_CONTENTS_IN_MEMORY = 1 << 20


class Downloads:
    """One for each process. A turn is held while files are made, and never while a slow client reads."""

    def __init__(self, db: Database, printer: Printer) -> None:
        self._db, self._printer = db, printer
        self._lanes = Lanes(each=1, total=4)

    async def document(self, reach: Reach, document_id: int, wanted: InvoiceFormat) -> File:
        is_small = (await self._row(reach, document_id)).line_count <= SMALL_LINES
        async with self._lanes.one_for(reach.tenant_id, is_small=is_small):
            document = await self._row(reach, document_id)  # It may have changed during the wait.
            await with_lines(self._db.serving(reach.tenant_id), [document])
            report = await self._report(reach, document.kind)
            return await document_file(self._printer, reach.tenant_id, document, wanted, report)

    async def sample(self, caller: Caller, code: str) -> File:
        caller.require(Role.ADMIN)
        db = self._db.serving(caller.tenant_id)
        company = next(
            (each for each in await db.all(companies.visible(caller.reach)) if each.code == code), None
        )
        if company is None:
            raise not_found("This company")
        clock = await db.one(tenants.clock(caller.tenant_id))
        sample = sample_invoice(company, local_day(clock.now, clock.zone(code)))
        async with self._lanes.one_for(caller.tenant_id, is_small=True):
            return await document_file(self._printer, caller.tenant_id, sample, InvoiceFormat.PDF)

    async def batch(self, reach: Reach, batch_id: int, wanted: InvoiceFormat | None = None) -> Export:
        db = self._db.serving(reach.tenant_id)
        pages = exports.made_documents(reach, batch_id).in_pages(db, PAGE_DOCUMENTS)
        return await batch_export(db, reach, batch_id, "documents.zip", self._zipped(reach, pages, wanted))

    async def period(self, reach: Reach, wanted: Wanted) -> Export:
        """Each kind has a folder, since an invoice and a credit note may have the same number."""
        db = self._db.serving(reach.tenant_id)
        _, name = await open_period(db, reach, wanted.period, "documents.zip")
        return Export(
            name, self._zipped(reach, period_pages(db, reach, wanted, PAGE_DOCUMENTS), by_kind=True)
        )

    async def _zipped(
        self,
        reach: Reach,
        pages: AsyncIterator[Sequence[Document]],
        wanted: InvoiceFormat | None = None,
        *,
        by_kind: bool = False,
    ) -> AsyncIterator[bytes]:
        """A file for each document, by default in its own format. The pages come without their lines."""
        with SpooledTemporaryFile(_CONTENTS_IN_MEMORY) as spool, closing(TakenNames()) as names:
            archive = Archive(spool)
            async for page in pages:
                folder = f"{page[0].kind}/" if by_kind and page else ""
                for rows in slices(page, [row.line_count for row in page], PAGE_DOCUMENTS, PAGE_LINES):
                    async with self._lanes.one_for(reach.tenant_id, is_small=False):
                        files = [
                            (names.take(folder, row.number, extension), row.date, content)
                            for row, extension, content in await self._files(reach, rows, wanted)
                        ]
                        entries = chain.from_iterable(starmap(archive.entry, files))
                        pieces = await asyncio.to_thread(list, entries)
                    del files
                    for piece in pieces:
                        yield piece
            for chunk in archive.ending():
                yield chunk

    async def _files(
        self, reach: Reach, rows: Sequence[Document], wanted: InvoiceFormat | None
    ) -> list[tuple[Document, str, bytes]]:
        await with_lines(self._db.serving(reach.tenant_id), rows)
        made: list[tuple[Document, File | Refusal]] = []
        for kind in dict.fromkeys(row.kind for row in rows):
            own, report = [row for row in rows if row.kind == kind], await self._report(reach, kind)
            made += zip(
                own, await document_files(self._printer, reach.tenant_id, own, wanted, report), strict=True
            )
        for row in rows:
            row.lines.clear()  # The rest of the page would keep them in memory.
        return [(row, *_extension_and_content(outcome)) for row, outcome in made]

    async def _row(self, reach: Reach, document_id: int) -> Document:
        row = await self._db.serving(reach.tenant_id).first(documents.by_ids(reach, [document_id]))
        if row is None:
            raise not_found("This document")
        return row

    async def _report(self, reach: Reach, kind: str) -> str:
        """A kind that the tenant prints without prices, such as a delivery note, is downloaded so too."""
        if traits(kind).is_booked:
            return reports.INVOICE
        known = await self._db.serving(reach.tenant_id).all(conversions.visible(reach))
        prints = (each for each in known if each.type is ConversionType.PRINT and each.source_kind == kind)
        usual = reports.usual_report(kind)
        return next((each.report for each in prints if each.active and each.report), usual)


def _extension_and_content(outcome: File | Refusal) -> tuple[str, bytes]:
    """The response has begun, so a document that has no file says why in the archive."""
    if isinstance(outcome, Refusal):
        return "error.txt", f"{outcome}\n".encode()
    return outcome.name.rpartition(".")[2], outcome.content
