"""Making the PDFs of many tenants side by side."""

from collections.abc import Sequence
from dataclasses import replace

from db.core.database import Database
from db.core.slots import Lanes
from db.documents import prints
from db.model.access import Reach
from db.model.documents import Document
from db.setup import logos
from domain.access.caller import Caller
from domain.documents.loading import check_line_count, named_documents, with_lines
from domain.printing import reports
from domain.printing.failure import PrintFailed
from domain.printing.render import Binding, OnProgress, render
from domain.printing.requests import find_print
from domain.slicing import slices

SMALL_DOCUMENTS = 20
SMALL_LINES = 250

_LINES_LOADED_AT_ONCE = 1_000
_LARGE_NICENESS = 10  # A large print leaves the processor to requests and workers.


class Printer:
    """One for each process."""

    def __init__(self, db: Database, *, in_background: bool = False) -> None:
        self._db, self._in_background = db, in_background
        self._lanes = Lanes(each=1, total=2)

    async def pdf(self, caller: Caller, token: str) -> tuple[str, bytes]:
        """Its file name and content. The rights are the fetcher's, and the documents are as they are now."""
        db = self._db.serving(caller.tenant_id)
        name, report, rows = await find_print(db, caller, token)

        async def note(typeset: int) -> None:
            await db.run(prints.note_progress(token, typeset))

        async with self._lanes.one_for(caller.tenant_id, is_small=_is_small(rows)):
            documents = await _load(db, caller.reach, rows)
            return name, _only(await self._render(caller.tenant_id, report, documents, "together", note))

    async def document_pdf(self, tenant_id: int, document: Document, report: str = reports.INVOICE) -> bytes:
        """A PDF/A-3b of one document, which has its lines."""
        return _only(await self.document_pdfs(tenant_id, [document], report))

    async def document_pdfs(
        self, tenant_id: int, documents: Sequence[Document], report: str = reports.INVOICE
    ) -> list[bytes | PrintFailed]:
        """For each document, which has its lines, a PDF/A-3b or the reason why there is none.

        One process makes them all, in one of the tenant's turns, so ask for a hundred or so at a time.
        """
        async with self._lanes.one_for(tenant_id, is_small=_is_small(documents)):
            return await self._render(tenant_id, report, documents, "separate")

    async def _render(
        self,
        tenant_id: int,
        report: str,
        documents: Sequence[Document],
        binding: Binding,
        on_progress: OnProgress | None = None,
    ) -> list[bytes | PrintFailed]:
        db = self._db.serving(tenant_id)
        if unstated := [document.id for document in documents if document.language is None]:
            languages = dict(await db.all(prints.languages(tenant_id, unstated)))
            documents = [replace(each, language=languages.get(each.id, each.language)) for each in documents]
        logo_ids = {each.seller.logo_id for each in documents if each.seller and each.seller.logo_id}
        pngs = dict(await db.all(logos.by_ids(tenant_id, logo_ids))) if logo_ids else {}
        niceness = 0 if _is_small(documents) and not self._in_background else _LARGE_NICENESS
        return await render(report, documents, pngs, binding, niceness, on_progress)


def _is_small(rows: Sequence[Document]) -> bool:
    return len(rows) <= SMALL_DOCUMENTS and sum(row.line_count for row in rows) <= SMALL_LINES


def _only(outcomes: Sequence[bytes | PrintFailed]) -> bytes:
    (outcome,) = outcomes
    if isinstance(outcome, PrintFailed):
        raise outcome
    return outcome


async def _load(db: Database, reach: Reach, earlier: Sequence[Document]) -> list[Document]:
    """The documents may have changed while the print waited. Slices let other requests in."""
    rows = await named_documents(db, reach, [row.id for row in earlier])
    check_line_count(rows)
    pieces = slices(rows, [row.line_count for row in rows], most_lines=_LINES_LOADED_AT_ONCE)
    return [document for piece in pieces for document in await with_lines(db, piece)]
