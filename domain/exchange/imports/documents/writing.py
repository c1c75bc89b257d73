"""Saving a slice of a file's documents."""

from collections.abc import Sequence
from dataclasses import replace

from pydantic.alias_generators import to_camel

from db.core.database import Transaction
from db.documents import unsaved_versions
from db.documents.documents import Key
from db.model.codes import DocumentStatus, Reason
from db.model.documents import Document, GivenHeader
from db.model.fields import declared
from db.model.kinds import SALES_RETURN
from domain.basics.errors import Fault
from domain.documents.saving.editing import Stored, has_same_lines
from domain.documents.saving.inputs import DocumentInput
from domain.documents.saving.save import Saved, lock_stored, write_documents
from domain.exchange.imports.documents.amending import Omissions
from domain.exchange.imports.documents.faulty import keys_of, put_aside
from domain.exchange.imports.documents.kinds import other_keys, stored_version
from domain.exchange.imports.documents.namesakes import without_namesakes
from domain.exchange.imports.documents.versions import Versions
from domain.exchange.imports.entries import Entry, Nature, place_faults
from domain.exchange.imports.errors import Note
from domain.exchange.imports.layouts.layout import fixed_value
from domain.exchange.imports.reading.assembling import all_problems
from domain.exchange.imports.reading.slices import Slices
from domain.exchange.imports.report import Advice, Change, Report
from domain.foundation.access.caller import Caller
from domain.foundation.activity.bulk import Log

_STALE_TAX = Fault(
    Reason.INVALID_INPUT,
    "Its lines come to another amount than before, so the file must give its tax amount.",
)
_HIDDEN_TAX = Advice(
    "This shop's totals hold any tax that it collected itself, which the file does not list. "
    "To bill the orders without that tax, and check no total, choose no column for the stated total.",
    unmap="statedTotal",
)

Entries = Sequence[Entry[DocumentInput]]


async def write_document_slice(
    tx: Transaction, caller: Caller, log: Log, piece: Entries, slices: Slices[DocumentInput], report: Report
) -> None:
    keys = list({key for entry in piece for key in (*keys_of(entry), *other_keys(entry))})
    stored, mapping = await lock_stored(tx, caller.tenant_id, keys), slices.reading.mapping
    is_of_shop = slices.reading.layout.shop is not None
    found = [(entry, stored_version(entry, stored)) for entry in piece]
    found = [
        (entry, old) for entry, old in found if entry.problems or entry.nature is not Nature.STOCK_CORRECTION
    ]
    entries = [entry for entry, _ in found]
    report.stock_corrections += len(piece) - len(entries)
    paired = await without_namesakes(tx, caller, found, mapping.given, is_of_shop=is_of_shop)
    versions = Versions(
        await tx.all(unsaved_versions.by_keys(caller.tenant_id, [key for key in keys if key not in stored])),
        is_of_shop=is_of_shop and not fixed_value(slices.reading.layout.options, "sourceUpdatedAt"),
    )
    given = _amended(entries, stored, Omissions(mapping.given))
    sound = [entry for entry in entries if not entry.problems]
    saved = await write_documents(
        tx,
        caller,
        log,
        given,
        stored,
        meanwhile=slices.read_ahead,
        vet=versions.vet,
        is_anothers=versions.is_anothers,
    )
    place_faults(saved.faults, sound)
    report.ignore([sound[int(n.path[1])].locate(replace(n, path=n.path[2:])) for n in saved.ignored])
    for notice in saved.notes:
        entry = sound[int(notice.path[1])]
        report.note(Note(entry.rows[0], None, notice.message, entry.name))
    _count(saved, stored, report)
    ignored = {id(sound[int(notice.path[1])]) for notice in saved.ignored}
    for entry in entries:
        if entry.problems:
            entry.problems = all_problems(entry)
        elif id(entry) not in ignored:
            report.returns += entry.nature is Nature.RETURN
            for note in entry.notes:
                report.note(note)
            if branch := versions.come_back.get(entry.name or ""):
                message = f"It was deleted from branch {branch}, and is back in this one."
                report.note(Note(entry.rows[0], None, message, entry.name))
    unsaved = [(entry, old) for entry, old in paired if entry.problems or id(entry) in ignored]
    await put_aside(tx, caller, log, unsaved, report)
    if (shop := slices.reading.layout.shop) and shop.total_hides_tax and _any_total_differs(entries):
        report.advice = _HIDDEN_TAX


def _any_total_differs(entries: Entries) -> bool:
    return any(problem.code is Reason.TOTAL_MISMATCH for entry in entries for problem in entry.problems)


def _amended(entries: Entries, stored: dict[Key, Stored], omissions: Omissions) -> list[DocumentInput]:
    given = []
    for entry in entries:
        if (new := entry.value) is None or entry.problems:
            continue
        if old := stored.get(Key(new.kind, new.company, new.number)):
            new = omissions.filled(new, old.document)
            if omissions.keeps_stale_tax(new, old.document):
                entry.problems = [entry.locate(_STALE_TAX)]
                continue
        given.append(new)
    return given


def _count(saved: Saved, stored: dict[Key, Stored], report: Report) -> None:
    report.created += saved.created
    report.changed += len(saved.changed)
    report.count_places(saved.documents, saved.changed)
    report.new_places += saved.new_places
    for new in saved.changed:
        old = stored[Key(new.kind, new.company, new.number)].document
        totals = f"{old.payable:f}", f"{new.payable:f}"
        report.change(Change(new.number, _differences(old, new), *totals, new.currency))
    for document in saved.documents:
        if document.status is DocumentStatus.CONFIRMED:
            sign = -1 if document.kind == SALES_RETURN else 1
            report.totals[document.currency] += sign * document.payable
        else:
            report.unconfirmed[document.status] += 1


def _differences(old: Document, new: Document) -> list[str]:
    names = [*(field.name for field in declared(GivenHeader)), "status"]
    differences = [to_camel(name) for name in names if getattr(old, name) != getattr(new, name)]
    return differences if has_same_lines(old, new) else [*differences, "lines"]
