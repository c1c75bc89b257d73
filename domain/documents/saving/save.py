"""Creating and replacing documents."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace

from db.core.database import Transaction, transactional
from db.documents import billed_differences, credits, document_lines, documents, pools
from db.documents.documents import Key
from db.model.access import Place
from db.model.codes import DocumentStatus, Reason, Role
from db.model.documents import Deletion, Document
from db.model.kinds import INVOICE
from db.model.setup import SeriesRow
from db.postings import counts
from db.setup import companies, series
from domain.basics import checks, limits
from domain.basics.errors import Fault, Path, Refusal, invalid, refusal
from domain.basics.spellings import check_spelling
from domain.documents import closing
from domain.documents.corrections import difference
from domain.documents.saving import cancelling, codes, deletions, figures
from domain.documents.saving.editing import Stored
from domain.documents.saving.inputs import DocumentInput
from domain.documents.saving.validation import Checked, check_document
from domain.documents.saving.writes import Writes
from domain.foundation.access.caller import Caller
from domain.foundation.activity.bulk import Log, logged
from domain.foundation.setup import numbering
from domain.foundation.setup.kinds import Kinds
from domain.foundation.setup.places import check_covered, load_kinds, load_places
from domain.foundation.setup.systems import known_systems

# A caller's own rule for a sound document that it may write. It says why that is to be ignored.
Vet = Callable[[Checked, Stored | None, Deletion | None], Fault | None]


@dataclass(slots=True)
class Saved:
    ids: list[int] = field(default_factory=list)  # of the sound documents, in the order given
    faults: list[Fault] = field(default_factory=list)  # one for each of the others
    ignored: list[Fault] = field(default_factory=list)  # saves that were sound, but not followed in full
    notes: list[Fault] = field(default_factory=list)  # saves that leave something to do
    created: int = 0
    changed: list[Document] = field(default_factory=list)
    documents: list[Document] = field(default_factory=list)  # those that now stand as they were given
    new_places: list[Place] = field(default_factory=list)


@transactional
async def save_documents(
    tx: Transaction, caller: Caller, given: Sequence[DocumentInput], *, skip_invalid: bool = False
) -> Saved:
    caller.require(Role.OPERATOR)
    limits.at_most(limits.DOCUMENTS_IN_SAVE, given, "documents in one call", "documents")
    limits.at_most(limits.LINES_IN_SAVE, sum(len(d.lines) for d in given), "lines in one call", "documents")
    with logged(tx, caller) as log:
        saved = await write_documents(tx, caller, log, given)
    saved.faults = [_named(fault, given) for fault in saved.faults]
    saved.ignored = [_named(notice, given) for notice in saved.ignored]
    saved.notes = [_named(note, given) for note in saved.notes]
    if saved.faults and not skip_invalid:
        raise Refusal(*saved.faults)
    return saved


async def write_documents(
    tx: Transaction,
    caller: Caller,
    log: Log,
    given: Sequence[DocumentInput],
    locked: dict[Key, Stored] | None = None,
    meanwhile: Callable[[], object] | None = None,
    vet: Vet | None = None,
    is_anothers: Callable[[Document, Deletion], bool] | None = None,
) -> Saved:
    """Writes the sound documents and reports the others. A caller may have `locked` the stored ones."""
    kinds = await load_kinds(tx, caller.tenant_id)
    faults: dict[int, Fault] = {}
    sound: dict[Key, tuple[int, Checked]] = {}
    for position, document in enumerate(await codes.with_tidy_codes(tx, caller.tenant_id, given)):
        try:
            key = Key(document.kind, document.company, document.number)
            if key in sound:
                raise invalid("It is given twice in this call.", "number")
            kinds.check_writable(caller.reach, document.kind, "kind")
            sound[key] = position, check_document(document, kinds)
        except Refusal as refused:
            faults[position] = _placed(refused, position)

    named = {(checked.document.company, checked.document.branch) for _, checked in sound.values()}
    places = await load_places(tx, caller.tenant_id, named)
    stored = await lock_stored(tx, caller.tenant_id, list(sound)) if locked is None else locked
    left = {(s.document.company, s.document.branch) for s in stored.values()}
    covered = set(await tx.all(companies.covered(caller.reach, named | left)))
    new_keys = [key for key in sound if key not in stored]
    deleted = {
        Key(d.kind, d.company, d.number): d
        for d in await tx.all(documents.deletions(caller.tenant_id, new_keys))
    }
    all_series = {(s.company, s.kind): s for s in await tx.all(series.of_tenant(caller.tenant_id))}
    new_ids = iter(await tx.one(documents.new_ids(len(new_keys))))
    counted = [key for key, (_, checked) in sound.items() if checked.systems]
    systems = await known_systems(tx, caller.reach) if counted else set()
    await _load_parts(tx, [stored[key] for key in counted if key in stored])

    saved, writes = Saved(), Writes(caller.tenant_id, caller.user_id, log)
    cancelled: dict[int, Path] = {}
    for key, (position, checked) in sound.items():
        try:
            _check_access(checked.document, stored.get(key), covered)
            places.admit(checked.document.company, checked.document.branch)
            company = places.company(key.company)
            for system in checked.systems:
                check_spelling("system", system, systems, "lines")
            deletion = codes.respelt(deleted.get(key), checked.document, given[position])
            deletion = figures.as_deleted(deletion, checked.document, given[position], kinds)
            if deletion and is_anothers and is_anothers(checked.document, deletion):
                deletion = None
            if why_ignored := vet(checked, stored.get(key), deletion) if vet else None:
                saved.ids += [stored[key].document.id] if key in stored else []
            elif key in stored:
                figures.keep_stored(stored[key].document, checked.document)
                why_ignored = writes.edit(stored[key], checked, company)
                saved.ids.append(stored[key].document.id)
                if given[position].status is DocumentStatus.CANCELLED and not why_ignored:
                    cancelled[saved.ids[-1]] = ("documents", position, "status")
            elif not (why_ignored := deletions.stays_deleted(checked.document, deletion)):
                _check_number_is_free(key, kinds, all_series)
                closing.check_changeable(checked.document, company, "date")
                saved.ids.append(writes.create(next(new_ids), checked))
            if not why_ignored:
                saved.documents.append(checked.document)
            else:
                saved.ignored.append(replace(why_ignored, path=("documents", position, *why_ignored.path)))
        except Refusal as refused:
            faults[position] = _placed(refused, position)

    await writes.run(tx, meanwhile)
    saved.notes = await cancelling.what_still_stands(tx, cancelled)
    saved.notes += await _differences(tx, list(writes.to_review), stored, sound)
    saved.faults = [faults[position] for position in sorted(faults)]
    saved.created, saved.changed = len(writes.created), writes.changed
    saved.new_places = places.new_among((d.company, d.branch) for d in writes.created + writes.changed)
    return saved


async def _differences(
    tx: Transaction, ids: Sequence[int], stored: dict[Key, Stored], sound: dict[Key, tuple[int, Checked]]
) -> list[Fault]:
    amounts = dict(await tx.all(billed_differences.shown(ids))) if ids else {}
    return [
        difference.note(stored[key].document, amount, ("documents", position))
        for key, (position, _) in sound.items()
        if amounts and key in stored and (amount := amounts.get(stored[key].document.id))
    ]


def _placed(refused: Refusal, position: int) -> Fault:
    (fault,) = refused.faults
    return replace(fault, path=("documents", position, *fault.path))


def _named(fault: Fault, given: Sequence[DocumentInput]) -> Fault:
    number = given[int(fault.path[1])].number
    return replace(fault, message=f"Document {checks.quoted(number)}: {fault.message}")


async def lock_stored(tx: Transaction, tenant_id: int, keys: Sequence[Key]) -> dict[Key, Stored]:
    stored = {row.id: Stored(row) for row in await tx.all(documents.lock_by_keys(tenant_id, keys))}
    if stored:
        for line in await tx.all(document_lines.of_documents(list(stored))):
            stored[line.document_id].document.lines.append(line)
        for pool in await tx.all(pools.of_documents(list(stored))):
            stored[pool.document_id].pools.append(pool)
    if pooled := [document_id for document_id, each in stored.items() if each.pools]:
        for row in await tx.all(counts.of_documents(pooled)):
            stored[row.document_id].counts[row.line_number, row.field] = row.count
    if invoice_ids := [each for each in stored if stored[each].document.kind == INVOICE]:
        for credited in await tx.all(credits.of_saved_invoices(invoice_ids)):
            stored[credited.invoice_id].credited = credited
    return {Key(s.document.kind, s.document.company, s.document.number): s for s in stored.values()}


async def _load_parts(tx: Transaction, stored: Sequence[Stored]) -> None:
    if owners := {pool.line_id: each for each in stored for pool in each.pools}:
        for part in await tx.all(counts.parts(list({each.document.id for each in owners.values()}))):
            owners[part.line_id].parts.append(part)


def _check_access(header: Document, stored: Stored | None, covered: set[tuple[str, str]]) -> None:
    check_covered(header.company, header.branch, covered)
    if stored and (stored.document.company, stored.document.branch) not in covered:
        raise refusal(
            Reason.FORBIDDEN, "This number belongs to a document that you have no access to.", "number"
        )


def _check_number_is_free(key: Key, kinds: Kinds, all_series: dict[tuple[str, str], SeriesRow]) -> None:
    own = all_series.get((key.company, key.kind))
    if own is None and key.kind in kinds.made:
        own = numbering.default_series(key.company, key.kind)
    if own and numbering.could_issue(own, key.number):
        message = (
            f"The series {own.pattern} could still issue this number. Use another, or start the series later."
        )
        raise refusal(Reason.DOCUMENT_LOCKED, message, "number")
