"""A saved invoice that is credited stays in the books as its credit notes found it."""

from dataclasses import replace

from db.model.codes import NOT_ISSUED, DocumentStatus, Reason
from db.model.documents import Credited, Document, GivenHeader
from db.model.fields import declared
from domain.basics.errors import Refusal, refusal
from domain.basics.wording import in_words

_FREE = ("attributes", "note", "source_updated_at")
_LOCKED = [field for field in declared(GivenHeader) if field.name not in _FREE]


def _locked(credited: Credited, what: str, *path: str | int) -> Refusal:
    message = f"It is credited by {credited.credit_note}, so {what}. Credit the rest of it instead."
    return refusal(Reason.DOCUMENT_LOCKED, message, *path)


def check_status(old: Document, status: DocumentStatus, credited: Credited, *path: str | int) -> None:
    if status in NOT_ISSUED and status is not old.status:
        raise _locked(credited, f"it cannot become {status}", *path)


def check_edit(old: Document, new: Document, credited: Credited, *, lines_differ: bool) -> None:
    check_status(old, new.status, credited, "status")
    if credited.exceeds_invoice:  # the audit reports it, and only an edit can mend it
        return
    if lines_differ:
        raise _locked(credited, "its lines cannot change", "lines")
    # Where its mail goes is no part of the books.
    before = replace(old, buyer=replace(old.buyer, email=new.buyer.email))
    for field in _LOCKED:
        if getattr(before, field.name) != getattr(new, field.name):
            path = "account" if field.name == "buyer" else field.api_name  # its details are given flat
            raise _locked(credited, f"its {in_words(field.api_name)} cannot change", path)
