"""What becomes of the documents of a file that were not saved."""

import datetime as dt
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress

from db.core.database import Transaction
from db.documents.documents import Key
from db.model.codes import DocumentStatus, Reason
from db.model.documents import UnsavedVersion
from db.model.kinds import SALES_ORDER
from domain.basics import checks
from domain.basics.errors import Refusal
from domain.documents.saving.cancelling import what_still_stands
from domain.documents.saving.editing import Stored
from domain.documents.saving.inputs import DocumentInput
from domain.documents.saving.setting_aside import Faulty, remember_unsaved, set_aside
from domain.exchange.imports.entries import Entry, Nature
from domain.exchange.imports.errors import Note
from domain.exchange.imports.report import Report
from domain.foundation.access.caller import Caller
from domain.foundation.activity.bulk import Log

_HELD = (
    "The stored version is put on hold, so that nothing is made of it. "
    "Once it is corrected, release it or import it with the status Confirmed."
)

# Entries, each with its stored version if it has one.
Paired = Sequence[tuple[Entry[DocumentInput], Stored | None]]


def keys_of(entry: Entry[DocumentInput]) -> list[Key]:
    """An order whose sales cannot be read looks like a return, if it has a discount line."""
    kind, company = entry.place
    if not (kind and company and entry.name) or "\0" in kind + company + entry.name:
        return []
    could_be_order = entry.nature is Nature.RETURN and entry.value is None
    return [Key(each, company, entry.name) for each in ([kind, SALES_ORDER] if could_be_order else [kind])]


async def put_aside(
    tx: Transaction, caller: Caller, log: Log, unsaved: Paired, report: Report
) -> dict[int, Entry[DocumentInput]]:
    """An earlier version of a faulty document must not be billed, whether it is stored or still to come.

    Returns the entries whose stored version is cancelled, by its id.
    """
    await remember_unsaved(tx, caller, [v for entry, old in unsaved if not old for v in _versions(entry)])
    faulty = [(entry, old) for entry, old in unsaved if entry.problems]
    known = [
        Faulty(old, entry.withdrawn_as or DocumentStatus.ON_HOLD, _stamp(entry))
        for entry, old in faulty
        if old
    ]
    done = await set_aside(tx, caller, log, known)
    cancelled: dict[int, Entry[DocumentInput]] = {}
    for entry, old in faulty:
        old_id = old.document.id if old else None
        is_switched = old_id in done.switched
        is_refused = old_id in done.locked or any(each.code is Reason.FORBIDDEN for each in entry.problems)
        if entry.withdrawn_as and not is_refused:
            _excuse(entry, old, report, is_switched=is_switched)
            if old and DocumentStatus.CANCELLED is (
                entry.withdrawn_as if is_switched else old.document.status
            ):
                cancelled[old.document.id] = entry
        elif is_switched and report.mode.skip_invalid:
            report.held += 1
            report.note(Note(entry.rows[0], None, _HELD, entry.name))
    return cancelled


async def note_what_stands(
    tx: Transaction, cancelled: Mapping[int, Entry[DocumentInput]], report: Report
) -> None:
    """`cancelled` is by the stored documents' ids."""
    for standing in await what_still_stands(tx, dict.fromkeys(cancelled, ())):
        entry = cancelled[standing.document_id or 0]
        report.note(Note(entry.rows[0], None, standing.message, entry.name))


def _excuse(entry: Entry[DocumentInput], old: Stored | None, report: Report, *, is_switched: bool) -> None:
    first, entry.problems = entry.problems[0], []
    outcome = "only its status is saved" if is_switched else "nothing changes" if old else "it is left out"
    message = f"The document is {entry.withdrawn_as} and faulty, so {outcome}. {first.message}"
    report.note(Note(first.row, first.column, message, entry.name))
    report.left_out += old is None
    if old and is_switched and entry.withdrawn_as:
        report.note_withdrawn(old.document, entry.withdrawn_as)


def _stamp(entry: Entry[DocumentInput]) -> dt.datetime | None:
    stamp: dt.datetime | None = entry.head.get("source_updated_at")
    try:
        checks.date(stamp, "sourceUpdatedAt")
    except Refusal:
        return None
    return stamp


def _versions(entry: Entry[DocumentInput]) -> Iterator[UnsavedVersion]:
    """If it says enough to be known again and to outdate another version."""
    date, branch, stamp = entry.head.get("date"), entry.head.get("branch"), _stamp(entry)
    is_cancelled = entry.withdrawn_as is DocumentStatus.CANCELLED
    if date and branch and (is_cancelled or (stamp and entry.problems)):
        for key in keys_of(entry):
            with suppress(Refusal):
                for code in (*key, branch):
                    checks.code(code, "number")
                yield UnsavedVersion(*key, date, stamp, is_cancelled, branch, entry.buyer_marks)
