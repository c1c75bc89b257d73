"""Recording what has become of our documents in another system. Repeating a call changes nothing."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import replace

from db.core import locks
from db.core.database import Transaction, transactional
from db.documents import documents, lineage, open_documents
from db.model.activity import Action
from db.model.codes import DocumentStatus, Reason, Role
from db.model.documents import Document
from db.model.postings import Posting, TakenQuantity
from db.postings import counts, postings, unposted
from db.postings.postings import SystemPlace
from domain.basics import checks, limits
from domain.basics.errors import Fault, Refusal, invalid, not_found, refusal
from domain.basics.spellings import check_spelling
from domain.documents import counting
from domain.documents.saving.save import Saved
from domain.foundation.access.caller import Caller
from domain.foundation.activity.bulk import Log, logged


@transactional
async def record_postings(
    tx: Transaction, caller: Caller, given: Sequence[Posting], *, skip_invalid: bool
) -> Saved:
    caller.require(Role.OPERATOR)
    limits.at_most(limits.POSTINGS, given, "postings in one call", "postings")
    visible = await tx.all(documents.by_ids(caller.reach, [each.document_id for each in given]))
    line_count = sum(row.line_count for row in visible)
    limits.at_most(limits.LINES_IN_POSTINGS, line_count, "lines in one call", "postings")
    ids = [row.id for row in visible]
    source_ids = await tx.all(lineage.source_document_ids(ids))  # their counts may change
    await tx.run(documents.lock(caller.tenant_id, [*ids, *source_ids]))
    rows = {row.id: row for row in await tx.all(documents.by_ids(caller.reach, ids))}
    stored = {(each.document_id, each.system): each for each in await tx.all(postings.of_documents(ids))}
    systems = await _load_systems(tx, caller.tenant_id, {each.system for each in given})
    places = set(await tx.all(postings.visible_places(caller.reach)))
    spellings = {place.system for place in places}

    saved, changed, seen = Saved(), [], set()
    for position, each in enumerate(given):
        key, row = (each.document_id, each.system), rows.get(each.document_id)
        try:
            if key in seen:
                raise invalid("This document is given twice for the same system.", "documentId")
            seen.add(key)
            posting, row = _checked(each), _postable(caller, row)
            check_spelling("system", posting.system, spellings, "system")
            if posting.system not in systems:
                limits.at_most(limits.POSTING_SYSTEMS, len(systems) + 1, "systems in a tenant", "system")
            old = stored.get(key)
            if why_ignored := _why_ignored(posting, old, row):
                saved.ignored.append(Fault(Reason.SAVE_IGNORED, why_ignored, ("postings", position), row.id))
            elif old is None or posting != replace(old, recorded_at=None):
                changed.append(posting)
                systems.add(posting.system)
                spellings.add(posting.system)
            saved.ids.append(row.id)
        except Refusal as refused:
            (fault,) = refused.faults
            path = ("postings", position, *fault.path)
            saved.faults.append(replace(fault, path=path, document_id=each.document_id))
    if saved.faults and not skip_invalid:
        raise Refusal(*saved.faults)
    with logged(tx, caller) as log:
        for posting in changed:
            _note(log, posting, rows[posting.document_id])
    if changed:
        await _write(tx, caller.tenant_id, changed, rows, places)
        await _settle_counts(tx, source_ids, changed)
    return saved


async def _load_systems(tx: Transaction, tenant_id: int, named: set[str]) -> set[str]:
    """Until the commit, nobody else can add one."""
    known = await tx.all(postings.systems(tenant_id))
    if not named <= {system.name for system in known}:
        await tx.run(locks.new_systems(tenant_id))
        known = await tx.all(postings.systems(tenant_id))
    return {system.name for system in known}


def _place(posting: Posting, document: Document) -> SystemPlace:
    return SystemPlace(posting.system, document.company, document.branch, document.kind)


def _checked(given: Posting) -> Posting:
    posting = replace(
        given,
        system=checks.code(given.system, "system"),
        external_id=checks.optional_code(given.external_id, "externalId"),
        error=checks.text(given.error, "error"),
    )
    if [bool(posting.external_id), bool(posting.error), posting.in_progress].count(True) != 1:
        raise invalid("A posting has one of an external id, an error, or that it is in progress.")
    return posting


def _postable(caller: Caller, document: Document | None) -> Document:
    if document is None:
        raise not_found("This document", "documentId")
    if document.batch_id is None:
        raise invalid(f"{document.number} cannot be posted, since no batch made it.", "documentId")
    if barred := caller.barred_from(document, "documentId"):
        raise Refusal(barred)
    return document


def _why_ignored(new: Posting, old: Posting | None, document: Document) -> str | None:
    """A late failure is ignored. What contradicts a success or a void is refused."""
    if old and old.external_id:
        posted = f"{document.number} is already posted to {old.system} as {checks.quoted(old.external_id)}."
        if new.external_id not in (None, old.external_id):
            message = f"{posted} Check whether that system has it twice."
            raise refusal(Reason.DOCUMENT_LOCKED, message, "externalId")
        return None if new.external_id else posted
    if document.status is DocumentStatus.VOID:
        if new.error:
            return f"{document.number} is void."
        remedy = f"Reverse it in {new.system}." if new.external_id else "Do not post it."
        raise refusal(Reason.DOCUMENT_LOCKED, f"{document.number} is void. {remedy}", "documentId")
    return None


def _note(log: Log, posting: Posting, document: Document) -> None:
    if posting.external_id:
        phrase, detail = "Posted {} to ", f"there it is {checks.quoted(posting.external_id)}"
    else:
        phrase, detail = (
            "Could not post {} to " if posting.error else "Began to post {} to ",
            posting.error or "",
        )
    log.document(Action.DOCUMENT_POSTED, phrase + posting.system, document, detail)


async def _write(
    tx: Transaction,
    tenant_id: int,
    changed: Sequence[Posting],
    rows: Mapping[int, Document],
    known: set[SystemPlace],
) -> None:
    if joining := {_place(posting, rows[posting.document_id]) for posting in changed} - known:
        for adding in postings.add_places(tenant_id, joining):
            await tx.run(adding)
    await tx.run(postings.save(changed), unposted.remove_posted([p for p in changed if p.external_id]))


async def _settle_counts(tx: Transaction, source_ids: Sequence[int], changed: Sequence[Posting]) -> None:
    waiting = [row for row in await tx.all(counts.of_documents(source_ids)) if row.awaited]
    if not waiting:
        return
    ids = list({row.document_id for row in waiting})
    parts: defaultdict[tuple[int, str], list[TakenQuantity]] = defaultdict(list)
    for part in await tx.all(counts.parts(ids)):
        parts[part.line_id, part.field].append(part)
    names = {row.system for row in waiting}
    posted = {name: {p.document_id for p in changed if p.system == name and p.external_id} for name in names}
    begun = {name: {p.document_id for p in changed if p.system == name and p.in_progress} for name in names}
    changes = []
    for row in waiting:
        count = counting.settled(
            row.count, parts[row.line_id, row.field], posted[row.system], begun[row.system]
        )
        changes.append(counts.Change.to(count, row.document_id, row.line_number, row.field))
    await tx.run(counts.save(changes))
    await tx.run(counts.refit(ids))
    await tx.run(open_documents.refresh(ids))
