"""What one document would come to, and what converting would make of it, while a person is typing it."""

import datetime as dt
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from typing import NoReturn

from db.core.database import Database, Transaction, transactional
from db.core.session import Session
from db.documents import documents
from db.model.codes import Role
from db.model.documents import Document
from db.model.sources import Source
from db.setup import tenants
from domain.basics.days import local_day
from domain.basics.errors import Fault, Refusal, invalid
from domain.batches.preview.dry_run import DryRun
from domain.batches.preview.findings import Outcome, Preview
from domain.batches.sources import load_sources
from domain.batches.submit.submission import Submission
from domain.conversions import options
from domain.conversions.usable import converting
from domain.documents import money
from domain.documents.entering.as_given import as_given, by_rates
from domain.documents.entering.enter import Entry, write_entry
from domain.documents.loading import with_lines
from domain.documents.saving.inputs import DocumentInput
from domain.foundation.access.caller import Caller
from domain.foundation.setup.places import load_kinds


@dataclass(slots=True)
class EntryPreview:
    errors: Sequence[Fault] = ()
    notes: Sequence[Fault] = ()
    document: Document | None = None
    targets: Sequence[Document] = ()  # their lines have the numbers of the lines that they come from
    obstacles: Sequence[Fault] = ()


@dataclass(frozen=True, slots=True)
class Editable:
    given: DocumentInput
    by_rates: DocumentInput | None


@dataclass(slots=True)
class WithTargets(Preview):
    targets: list[Document] = field(default_factory=list)

    def add(self, outcome: Outcome) -> None:
        self.targets += outcome.documents


class _Rehearsed(Exception):
    """Rolls the save back."""

    def __init__(self, preview: EntryPreview) -> None:
        self.preview = preview


async def preview_entry(db: Database, caller: Caller, entry: Entry, conversion: str | None) -> EntryPreview:
    """It saves, converts as any preview does, and rolls back. So it restates no rule of either."""
    caller.require(Role.OPERATOR)
    try:
        return await _rehearse(db, caller, entry, conversion)
    except Refusal as refused:
        return EntryPreview(refused.faults)
    except _Rehearsed as rehearsed:
        return rehearsed.preview


@transactional
async def _rehearse(tx: Transaction, caller: Caller, entry: Entry, conversion: str | None) -> NoReturn:
    saved = await write_entry(tx, caller, entry)
    (document,) = await with_lines(tx, await tx.all(documents.by_ids(caller.reach, saved.ids)))
    for line in document.lines:
        line.amount = money.amount_of(line, document.currency)
    preview = EntryPreview(notes=_without_ids([*saved.ignored, *saved.notes]), document=document)
    if conversion is not None:
        preview.targets, preview.obstacles = await _convert(tx, caller, document, conversion)
    raise _Rehearsed(preview)


def _without_ids(faults: Sequence[Fault]) -> list[Fault]:
    """They may be those of rows that are rolled back."""
    return [replace(fault, document_id=None, line_id=None) for fault in faults]


async def _convert(
    session: Session, caller: Caller, document: Document, conversion: str
) -> tuple[list[Document], list[Fault]]:
    """All that is pending, whatever its status and the stock."""
    submission, source = await _as_source(session, caller, document, conversion)
    source.meets_criteria = True
    for line in source.lines:
        line.reserved = line.pending
    found = WithTargets()
    if any(line.reserved for line in source.lines):
        run = DryRun(session, submission, source.company, source.branch, found, {}, whole_records=True)
        await run.add([source])
        await run.finish()
    numbers: dict[int | None, int] = {line.id: line.number for line in source.lines}
    for target in found.targets:
        target.lines = [made for made in target.lines if made.source_line_id in numbers]
        for made in target.lines:
            made.number = numbers[made.source_line_id]
    return found.targets, _without_ids(found.rejected_records)


async def _as_source(
    session: Session, caller: Caller, document: Document, key: str
) -> tuple[Submission, Source]:
    """For a run with the default options today, or on the document's own date if that is later."""
    conversion = await converting(session, caller.reach, key, "conversion")
    if conversion.definition.source_kind != document.kind:
        raise invalid(f"{key} does not convert the kind {document.kind}.", "conversion")
    clock = await session.one(tenants.clock(caller.tenant_id))
    day = max(document.date, local_day(clock.now, clock.zone(document.company)))
    offered = options.offered(conversion.definition)
    chosen = {each.key: each.default for each in offered if each.default is not None}
    chosen[options.DOCUMENT_DATE.key] = day.isoformat()
    run_at = dt.datetime.combine(day, dt.time(), dt.UTC)
    sources = await load_sources(session, caller.reach, conversion, [document.id], day)
    return Submission(caller, conversion, clock, "", chosen, run_at=run_at), sources[document.id]


async def editable(db: Database, caller: Caller, document_id: int, conversion: str | None) -> Editable | None:
    """Its header and lines are read as of one moment."""
    caller.require(Role.OPERATOR)
    async with db.transaction("set transaction isolation level repeatable read, read only") as tx:
        rows = await with_lines(tx, await tx.all(documents.by_ids(caller.reach, [document_id])))
        if not rows:
            return None
        stored, plain = rows[0], None
        if conversion is not None and (
            stored.stated_total is not None or any(t.amount for t in stored.taxes)
        ):
            _, source = await _as_source(tx, caller, stored, conversion)
            plain = by_rates(stored, source, await load_kinds(tx, caller.tenant_id))
    return Editable(as_given(stored), plain)
