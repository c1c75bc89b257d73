"""A save gives a document its status, but lifts neither a hold nor a cancellation that was set by hand."""

from db.model.codes import DocumentStatus, Reason
from db.model.documents import Document
from domain.basics.errors import Fault
from domain.documents.saving.validation import Checked

STAYS_CANCELLED = "It stays cancelled until someone reopens it."


def settle(old: Document, edit: Checked) -> Fault | None:
    """Gives the edit the status that it ends with, and returns why that is not the one it asked for."""
    new, asked, why = edit.document, edit.document.status, None
    if edit.keeps_status:
        new.status, new.hold_reason = old.status_as_saved, old.hold_reason
    elif old.is_on_manual_hold and asked is DocumentStatus.CONFIRMED:
        new.status, why = DocumentStatus.ON_HOLD, "It stays on hold until someone releases it."
    if new.status is not DocumentStatus.ON_HOLD:
        new.hold_reason = None
    if old.saved_status:
        new.saved_status, new.status = new.status, DocumentStatus.CANCELLED
        if not edit.keeps_status and asked is not DocumentStatus.CANCELLED:
            why = STAYS_CANCELLED
    return Fault(Reason.SAVE_IGNORED, why, ("status",), old.id) if why else None


def when_reopened(cancelled: Document) -> DocumentStatus:
    """A draft stays a draft, and a hold stays in place."""
    if cancelled.status_as_saved not in (DocumentStatus.CANCELLED, DocumentStatus.CONFIRMED):
        return cancelled.status_as_saved
    return DocumentStatus.ON_HOLD if cancelled.is_on_manual_hold else DocumentStatus.CONFIRMED
