"""Making the PDFs of many tenants side by side."""

from collections.abc import Sequence

from db.core.database import Database
from db.core.slots import Lanes
from db.documents import prints
from db.model.access import Reach
from db.model.documents import Document
from db.setup import logos
from domain.basics.slicing import slices
from domain.documents.loading import check_line_count, named_documents, with_lines
from domain.foundation.access.caller import Caller
from domain.rendering.printing.failure import PrintFailed
from domain.rendering.printing.processes import OnProgress, Typesetters
from domain.rendering.printing.protocol import Job, Outcome, Printable
from domain.rendering.printing.requests import find_print

SMALL_DOCUMENTS = 20
SMALL_LINES = 250

_LINES_LOADED_AT_ONCE = 1_000
_LARGE_NICENESS = 10  # A large print leaves the processor to requests and workers.


class Printer:
    """One for each process."""

    def __init__(self, db: Database, *, in_background: bool = False) -> None:
        self._db = db
        self._lanes = Lanes(each=1, total=2)
        self._for_large = Typesetters(_LARGE_NICENESS)
        self._for_small = self._for_large if in_background else Typesetters(niceness=0, kept=1)

    async def pdf(self, caller: Caller, token: str) -> tuple[str, bytes]:
        """Its file name and content. The rights are the fetcher's, and the documents are as they are now."""
        db = self._db.serving(caller.tenant_id)
        name, report, rows = await find_print(db, caller, token)

        async def note(typeset: int) -> None:
            await db.run(prints.note_progress(token, typeset))

        async with self._lanes.one_for(caller.tenant_id, is_small=_is_small(rows)):
            printables = list(map(Printable, await _load(db, caller.reach, rows)))
            (outcome,) = await self._typeset(caller.tenant_id, report, printables, note, is_one_file=True)
        if isinstance(outcome, PrintFailed):
            raise outcome
        return name, outcome

    async def document_pdfs(
        self, tenant_id: int, printables: Sequence[Printable], report: str
    ) -> list[Outcome]:
        """For each, a PDF or the reason why there is none.

        One process makes them all, in one of the tenant's turns, so ask for a hundred or so at a time.
        """
        async with self._lanes.one_for(tenant_id, is_small=_is_small([each.document for each in printables])):
            return await self._typeset(tenant_id, report, printables, is_one_file=False)

    async def _typeset(
        self,
        tenant_id: int,
        report: str,
        printables: Sequence[Printable],
        on_progress: OnProgress | None = None,
        *,
        is_one_file: bool,
    ) -> list[Outcome]:
        db, documents = self._db.serving(tenant_id), [each.document for each in printables]
        await state_languages(db, tenant_id, documents)
        logo_ids = {each.seller.logo_id for each in documents if each.seller and each.seller.logo_id}
        pngs = dict(await db.all(logos.by_ids(tenant_id, logo_ids))) if logo_ids else {}
        typesetters = self._for_small if _is_small(documents) else self._for_large
        return await typesetters.do(Job(report, is_one_file, pngs, len(printables)), printables, on_progress)


async def state_languages(db: Database, tenant_id: int, documents: Sequence[Document]) -> None:
    """A saved document follows its account, or else its company, until its period is closed."""
    if unstated := {each.id: each for each in documents if each.language is None and each.batch_id is None}:
        for document_id, language in await db.all(prints.languages(tenant_id, list(unstated))):
            unstated[document_id].language = language


def _is_small(rows: Sequence[Document]) -> bool:
    return len(rows) <= SMALL_DOCUMENTS and sum(row.line_count for row in rows) <= SMALL_LINES


async def _load(db: Database, reach: Reach, earlier: Sequence[Document]) -> list[Document]:
    """The documents may have changed while the print waited. Slices let other requests in."""
    rows = await named_documents(db, reach, [row.id for row in earlier])
    check_line_count(rows)
    pieces = slices(rows, [row.line_count for row in rows], most_lines=_LINES_LOADED_AT_ONCE)
    return [document for piece in pieces for document in await with_lines(db, piece)]
