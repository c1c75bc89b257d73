"""Cancelling saved documents, without saving them whole again."""

from collections.abc import Sequence

from db.core.database import Transaction, transactional
from db.documents import documents, open_documents
from db.model.activity import Action
from db.model.codes import DocumentStatus, EventType, Role
from db.outbox import events
from domain.access.caller import Caller
from domain.activity.bulk import logged
from domain.documents import closing
from domain.documents.loading import load_kinds, lock_named
from domain.documents.saving import cancelling, editing
from domain.documents.saving.save import Saved
from domain.errors import Path
from domain.setup.places import load_places


@transactional
async def cancel_documents(tx: Transaction, caller: Caller, ids: Sequence[int]) -> Saved:
    """A batch that holds one of them checks its criteria again when it reaches it."""
    caller.require(Role.OPERATOR)
    kinds, places = await load_kinds(tx, caller.tenant_id), await load_places(tx, caller.tenant_id)
    rows = await lock_named(tx, caller.reach, ids)
    for row in rows:
        path = ("documentIds", ids.index(row.id))
        kinds.check_writable(caller.reach, row.kind, *path)
        editing.check_not_made(row, *path)
        closing.check_changeable(row, places.company(row.company), *path)
    standing = [row for row in rows if row.status is not DocumentStatus.CANCELLED]
    with logged(tx, caller) as log:
        for row in standing:
            log.document(Action.DOCUMENT_CANCELLED, "Cancelled {}", row)
    touched = [events.Touched(row.id, row.company, row.branch) for row in standing]
    await tx.run(
        documents.cancel([row.id for row in standing]),
        events.add_by_place(caller.tenant_id, EventType.DOCUMENTS_SAVED, touched),
    )
    await tx.run(open_documents.refresh([row.id for row in standing]))
    places_in_input: dict[int, Path] = {row.id: ("documentIds", ids.index(row.id)) for row in rows}
    return Saved(list(ids), notes=await cancelling.what_still_stands(tx, places_in_input))
