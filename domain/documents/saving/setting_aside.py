"""What is saved of a faulty version: its status and its time, so that nothing older is converted."""

import datetime as dt
from collections.abc import Collection, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from typing import NamedTuple

from db.core.database import Transaction
from db.documents import unsaved_versions
from db.model.codes import DocumentStatus
from db.model.documents import UnsavedVersion
from db.setup import companies
from domain.basics.errors import Refusal
from domain.documents.saving.editing import Stored
from domain.documents.saving.validation import Checked
from domain.documents.saving.writes import Writes
from domain.foundation.access.caller import Caller
from domain.foundation.activity.bulk import Log
from domain.foundation.setup.places import check_covered, load_kinds, load_places


class Faulty(NamedTuple):
    stored: Stored
    status: DocumentStatus  # one that is not converted
    source_updated_at: dt.datetime | None
    hold_reason: str | None = None


@dataclass(slots=True)
class SetAside:
    switched: set[int] = field(default_factory=set)  # the ids of those whose status has changed
    locked: set[int] = field(default_factory=set)  # of those that may not be changed


async def set_aside(tx: Transaction, caller: Caller, log: Log, faulty: Sequence[Faulty]) -> SetAside:
    """Passes over any that the caller could not save."""
    done = SetAside()
    if not faulty:
        return done
    olds = [each.stored.document for each in faulty]
    writable = await writable_among(tx, caller, {(old.kind, old.company, old.branch) for old in olds})
    places, writes = await load_places(tx, caller.tenant_id), Writes(caller.tenant_id, caller.user_id, log)
    for each, old in zip(faulty, olds, strict=True):
        if (old.kind, old.company, old.branch) in writable and (edit := _edit(each)):
            try:
                writes.edit(each.stored, edit, places.company(old.company))
            except Refusal:
                done.locked.add(old.id)
    await writes.run(tx)
    before = {old.id: old.status for old in olds}
    done.switched = {new.id for new in writes.changed if new.status is not before[new.id]}
    return done


def _edit(faulty: Faulty) -> Checked | None:
    old, status = faulty.stored.document, faulty.stored.document.status_as_saved
    cancels, was_cancelled = faulty.status is DocumentStatus.CANCELLED, status is DocumentStatus.CANCELLED
    # A cancellation keeps its own time, so that the corrected version is still the newer one.
    if not cancels and (was_cancelled or faulty.stored.credited):
        return None
    if cancels or status is DocumentStatus.CONFIRMED:
        status = faulty.status
    new = replace(old, status=status, source_updated_at=faulty.source_updated_at)
    new.hold_reason = faulty.hold_reason or old.hold_reason
    return Checked(new, False, {}, keeps_stamp=was_cancelled or not cancels)


async def remember_unsaved(tx: Transaction, caller: Caller, versions: Sequence[UnsavedVersion]) -> None:
    """Passes over any that the caller could not have saved."""
    if versions:
        writable = await writable_among(tx, caller, {(v.kind, v.company, v.branch) for v in versions})
        allowed = [v for v in versions if (v.kind, v.company, v.branch) in writable]
        await tx.run(unsaved_versions.remember(caller.tenant_id, allowed))


async def writable_among(
    tx: Transaction, caller: Caller, wanted: Collection[tuple[str, str, str]]
) -> set[tuple[str, str, str]]:
    """Of triples of a kind, a company and a branch."""
    kinds = await load_kinds(tx, caller.tenant_id)
    covered = set(await tx.all(companies.covered(caller.reach, {each[1:] for each in wanted})))
    writable = set()
    for kind, company, branch in wanted:
        with suppress(Refusal):
            check_covered(company, branch, covered)
            kinds.check_known(kind)
            kinds.check_writable(caller.reach, kind)
            writable.add((kind, company, branch))
    return writable
