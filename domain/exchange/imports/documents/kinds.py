"""Signs decide whether a file's document is an order, a return or neither. A correction can change that."""

from collections.abc import Mapping

from db.documents.documents import Key
from db.model.codes import DocumentStatus, Reason
from db.model.kinds import traits
from domain.basics.errors import Fault
from domain.documents.saving.editing import Stored
from domain.documents.saving.inputs import DocumentInput
from domain.exchange.imports.documents.faulty import keys_of
from domain.exchange.imports.entries import Entry, Nature


def other_keys(entry: Entry[DocumentInput]) -> list[Key]:
    return [key._replace(kind=entry.other_kind) for key in keys_of(entry)[:1] if entry.other_kind]


def stored_version(entry: Entry[DocumentInput], stored: Mapping[Key, Stored]) -> Stored | None:
    """If that is of another kind, the entry gets a problem, so that the two are not both converted."""
    own = next((stored[key] for key in keys_of(entry) if key in stored), None)
    if own and entry.nature is not Nature.STOCK_CORRECTION:
        return own
    for old in [own] if own else [stored[key] for key in other_keys(entry) if key in stored]:
        document = old.document
        is_same = (document.date, document.branch) == (entry.head.get("date"), entry.head.get("branch"))
        if is_same and document.status is not DocumentStatus.CANCELLED:
            message = (
                f"It is stored as a {traits(document.kind).title.lower()} of the same date, which its signs "
                "and prices no longer make it. If this corrects that one, cancel that one first. If it is a "
                "second document, give it a number of its own."
            )
            entry.problems = [entry.locate(Fault(Reason.DOCUMENT_LOCKED, message)), *entry.problems]
            return old
    return own
