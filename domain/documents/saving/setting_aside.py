"""Saving a status alone, so that a document is no longer converted."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace

from db.core.database import Transaction
from db.model.codes import DocumentStatus
from db.setup import companies
from domain.access.caller import Caller
from domain.activity.bulk import Log
from domain.documents.loading import load_kinds
from domain.documents.saving.editing import Stored
from domain.documents.saving.validation import Checked
from domain.documents.saving.writes import Writes
from domain.errors import Refusal
from domain.setup.places import check_covered, load_places


async def set_aside(
    tx: Transaction, caller: Caller, log: Log, locked: Sequence[tuple[Stored, DocumentStatus]]
) -> set[int]:
    """Returns the ids of those that it changed. It passes over any that the caller could not save."""
    if not locked:
        return set()
    kinds, places = await load_kinds(tx, caller.tenant_id), await load_places(tx, caller.tenant_id)
    named = {(stored.document.company, stored.document.branch) for stored, _ in locked}
    covered = set(await tx.all(companies.covered(caller.reach, named)))
    writes = Writes(caller.tenant_id, caller.user_id, log)
    for stored, status in locked:
        old = stored.document
        if old.status is DocumentStatus.CONFIRMED or status is DocumentStatus.CANCELLED:
            with suppress(Refusal):
                check_covered(old.company, old.branch, covered)
                kinds.check_writable(caller.reach, old.kind)
                writes.edit(
                    stored, Checked(replace(old, status=status), False, {}), places.company(old.company)
                )
    await writes.run(tx)
    return {document.id for document in writes.changed}
