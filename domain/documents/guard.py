"""Who may edit, hold, cancel, reopen and delete which document."""

from collections.abc import Sequence
from dataclasses import dataclass

from db.core.session import Session
from db.model.access import Reach
from db.model.codes import DocumentStatus, Reason
from db.model.documents import Credited, Document
from db.model.sources import Pool
from domain.basics.errors import refusal
from domain.documents import closing
from domain.documents.saving import credited, editing
from domain.foundation.setup.kinds import Kinds
from domain.foundation.setup.places import Places, load_kinds, read_places


@dataclass(frozen=True, slots=True)
class Guard:
    reach: Reach
    kinds: Kinds
    places: Places

    def check_hold(self, document: Document, *path: str | int) -> None:
        """The same goes for releasing it."""
        self.kinds.check_writable(self.reach, document.kind, *path)
        closing.check_changeable(document, self.places.company(document.company), *path)

    def check_edit(self, document: Document, *path: str | int) -> None:
        self._check_saved(document, *path)
        self.check_hold(document, *path)

    def check_reopen(self, document: Document, *path: str | int) -> None:
        self.check_edit(document, *path)

    def check_cancel(self, document: Document, credit: Credited | None, *path: str | int) -> None:
        self.check_reopen(document, *path)
        if credit:
            credited.check_status(document, DocumentStatus.CANCELLED, credit, *path)

    def check_delete(self, document: Document, pools: Sequence[Pool], *path: str | int) -> None:
        self._check_saved(document, *path)
        if editing.is_converted(pools):
            why = "has been converted, so it cannot be deleted. Save it as CLOSED instead."
            raise refusal(Reason.DOCUMENT_LOCKED, f"{document.number} {why}", *path)
        self.check_hold(document, *path)

    def _check_saved(self, document: Document, *path: str | int) -> None:
        self.kinds.check_writable(self.reach, document.kind, *path)
        editing.check_not_made(document, *path)


async def load_guard(session: Session, reach: Reach) -> Guard:
    return Guard(
        reach, await load_kinds(session, reach.tenant_id), await read_places(session, reach.tenant_id)
    )
