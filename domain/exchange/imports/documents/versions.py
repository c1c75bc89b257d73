"""Files arrive in any order, so an import asks more of a document than a save does."""

import datetime as dt
from collections import defaultdict
from collections.abc import Iterable

from db.model.codes import DocumentStatus, Reason
from db.model.documents import Deletion, Document, UnsavedVersion
from domain.basics.errors import Fault
from domain.documents.saving.editing import Stored
from domain.documents.saving.inputs import DocumentInput
from domain.documents.saving.validation import Checked
from domain.exchange.imports.entries import Entry


class Versions:
    """What is known of the documents in one slice of a file."""

    def __init__(self, unsaved: Iterable[UnsavedVersion], *, is_of_shop: bool) -> None:
        self._unsaved: defaultdict[object, list[UnsavedVersion]] = defaultdict(list)
        for each in unsaved:
            self._unsaved[each.kind, each.company, each.number, each.date].append(each)
        self.come_back: dict[str, str] = {}  # by number, the other branch that each was deleted from
        self._is_of_shop = is_of_shop

    def vet(
        self, entry: Entry[DocumentInput], edit: Checked, stored: Stored | None, deletion: Deletion | None
    ) -> Fault | None:
        """Says why the document is ignored, if it is."""
        new = edit.document
        if stored:
            return _against_stored(edit, stored.document)
        # An order changes in its shop when it is paid or shipped, which is no reason to bring it back.
        why_not = self._against_deleted(new, deletion) if deletion and self._is_of_shop else None
        return why_not or (self._against_left_out(entry, new))

    def is_anothers(self, entry: Entry[DocumentInput], deletion: Deletion) -> bool:
        """Whether what was deleted is another store's order of that number."""
        is_same_buyer = entry.may_be_for(deletion.buyer_marks)
        return self._is_of_shop and (deletion.date not in (*entry.days, None) or not is_same_buyer)

    def _against_left_out(self, entry: Entry[DocumentInput], new: Document) -> Fault | None:
        known = [
            each
            for day in entry.days
            for each in self._unsaved.get((new.kind, new.company, new.number, day), ())
            if entry.may_be_for(each.buyer_marks) or (each.branch == new.branch and not self._is_of_shop)
        ]
        newest = max(known, key=lambda each: (each.source_updated_at, each.is_cancelled), default=None)
        return _against_unsaved(new, newest) if newest else None

    def _against_deleted(self, new: Document, deletion: Deletion) -> Fault | None:
        if deletion.branch and deletion.branch != new.branch and not deletion.was_cancelled:
            self.come_back[new.number] = deletion.branch  # it may have been deleted for being there
            return None
        when = deletion.source_updated_at.isoformat()
        message = (
            f"It stays deleted. To bring it back, give the file a fixed source update time after {when}."
        )
        return Fault(Reason.SAVE_IGNORED, message)


def _is_later(one: dt.datetime | None, other: dt.datetime | None) -> bool:
    return one is not None and other is not None and one > other


def _against_stored(edit: Checked, old: Document) -> Fault | None:
    cancels = edit.document.status is DocumentStatus.CANCELLED
    if old.status_as_saved is not DocumentStatus.CANCELLED:
        edit.keeps_stamp = not cancels  # or a time from before the cancellation would pass for its own
        return None
    if cancels or edit.keeps_status or _is_later(edit.document.source_updated_at, old.source_updated_at):
        return None
    message = "It stays cancelled until someone reopens it, since nothing shows that this version is newer."
    return Fault(Reason.SAVE_IGNORED, message, ("status",), old.id)


def _against_unsaved(new: Document, known: UnsavedVersion) -> Fault | None:
    assert known.source_updated_at
    when = known.source_updated_at.isoformat()
    if known.is_cancelled and new.status is not DocumentStatus.CANCELLED:
        if _is_later(new.source_updated_at, known.source_updated_at):
            return None
        message = f"An earlier file has cancelled it. To save it, give a source update time after {when}."
    elif _is_later(known.source_updated_at, new.source_updated_at):
        message = f"Nothing was saved, since an earlier file had the newer version of {when}."
    else:
        return None
    return Fault(Reason.SAVE_IGNORED, message, ("sourceUpdatedAt",))
