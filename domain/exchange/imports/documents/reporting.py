"""What an import's report says of the documents that it saved, or found as they were."""

from collections.abc import Iterable, Mapping

from pydantic.alias_generators import to_camel

from db.documents.documents import Key
from db.model.codes import DocumentStatus
from db.model.documents import Document, GivenHeader, Party
from db.model.fields import declared
from db.model.kinds import SALES_RETURN
from domain.documents.saving.editing import Stored, has_same_lines
from domain.documents.saving.inputs import DocumentInput
from domain.documents.saving.save import Saved
from domain.exchange.imports.entries import Entry, Nature
from domain.exchange.imports.errors import Note
from domain.exchange.imports.report import Change, Move, Report


def count(saved: Saved, stored: Mapping[Key, Stored], report: Report) -> None:
    report.created += saved.created
    report.changed += len(saved.changed)
    report.count_places(saved.documents, saved.changed)
    report.new_places += saved.new_places
    for new in saved.changed:
        old = stored[Key(new.kind, new.company, new.number)].document
        totals = f"{old.payable:f}", f"{new.payable:f}"
        report.change(Change(new.number, _differences(old, new), *totals, new.currency, _moves(old, new)))
    count_standing(saved.documents, report)


def count_standing(documents: Iterable[Document], report: Report) -> None:
    for document in documents:
        if document.status is DocumentStatus.CONFIRMED:
            sign = -1 if document.kind == SALES_RETURN else 1
            report.totals[document.currency] += sign * document.payable
        else:
            report.unconfirmed[document.status] += 1


def tell_of(entry: Entry[DocumentInput], report: Report) -> None:
    """Of a sound one that was not ignored."""
    report.returns += entry.nature is Nature.RETURN
    report.invoiced_elsewhere += entry.is_invoiced_elsewhere
    for note in entry.notes:
        report.note(note)


def tell_how_it_stands(entry: Entry[DocumentInput], document: Document, report: Report) -> None:
    is_reduced = entry.kept_total == document.payable
    # Any other refund in a shop's export gets a return.
    if (
        entry.refunded
        and document.status is not DocumentStatus.CANCELLED
        and (is_reduced or not entry.export)
    ):
        billed = "Only what was kept is billed, since" if is_reduced else "It is billed in full, though"
        report.note(Note(entry.rows[0], None, f"{billed} {entry.refunded} of it was refunded.", entry.name))
    if document.hold_reason and document.status is DocumentStatus.ON_HOLD:
        report.hold(Note(entry.rows[0], None, document.hold_reason, entry.name))


def _moves(old: Document, new: Document) -> dict[str, Move]:
    """Of the buyer, only the details that differ."""
    details = [x.name for x in declared(Party) if getattr(old.buyer, x.name) != getattr(new.buyer, x.name)]
    buyers = (", ".join(filter(None, (getattr(each.buyer, x) for x in details))) for each in (old, new))
    moves = {
        "branch": Move(old.branch, new.branch),
        "account": Move(old.account or "", new.account or ""),
        "buyer": Move(*buyers),
    }
    return {name: move for name, move in moves.items() if move.before != move.after}


def _differences(old: Document, new: Document) -> list[str]:
    names = [*(field.name for field in declared(GivenHeader)), "status", "hold_reason"]
    differences = [to_camel(name) for name in names if getattr(old, name) != getattr(new, name)]
    return differences if has_same_lines(old, new) else [*differences, "lines"]
