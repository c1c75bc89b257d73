"""Making the PDFs of many tenants side by side."""

from collections.abc import Sequence

from db.core.database import Database
from db.core.slots import Lanes
from db.model.access import Reach
from db.model.documents import Document
from domain.access.caller import Caller
from domain.documents.loading import check_line_count, named_documents, with_lines
from domain.printing.render import render_pdf
from domain.printing.requests import find_print
from domain.slicing import slices

SMALL_DOCUMENTS = 20
SMALL_LINES = 250

_LINES_LOADED_AT_ONCE = 1_000
_LARGE_NICENESS = 10  # A large print leaves the processor to requests and workers.


class Printer:
    """One for each process."""

    def __init__(self, db: Database) -> None:
        self._db = db
        self._lanes = Lanes(each=1, total=2)

    async def pdf(self, caller: Caller, token: str) -> bytes:
        """With the rights of whoever fetches it, and the documents as they are now."""
        db = self._db.serving(caller.tenant_id)
        report, rows = await find_print(db, caller, token)
        is_small = len(rows) <= SMALL_DOCUMENTS and sum(row.line_count for row in rows) <= SMALL_LINES
        async with self._lanes.one_for(caller.tenant_id, is_small=is_small):
            documents = await _load(db, caller.reach, rows)
            return await render_pdf(report, documents, 0 if is_small else _LARGE_NICENESS)


async def _load(db: Database, reach: Reach, earlier: Sequence[Document]) -> list[Document]:
    """The documents may have changed while the print waited. Slices let other requests in."""
    rows = await named_documents(db, reach, [row.id for row in earlier])
    check_line_count(rows)
    pieces = slices(rows, [row.line_count for row in rows], most_lines=_LINES_LOADED_AT_ONCE)
    return [document for piece in pieces for document in await with_lines(db, piece)]
