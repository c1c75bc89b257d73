"""An earlier file that comes again must not undo the correction of what has been converted."""

from collections.abc import Iterable

from db.core.database import Transaction
from db.documents import replaced_values
from db.documents.replaced_values import Replaced
from db.model.codes import DocumentStatus, Reason
from domain.basics.errors import Fault
from domain.documents.saving import replaced
from domain.documents.saving.editing import Stored
from domain.documents.saving.inputs import DocumentInput
from domain.documents.saving.validation import Checked
from domain.exchange.imports.entries import Entry

_STOPS_BILLING = (DocumentStatus.CANCELLED, DocumentStatus.ON_HOLD)


async def load_replaced(tx: Transaction, stored: Iterable[Stored]) -> set[Replaced]:
    """Of those that a batch has ever taken, or that are converted elsewhere."""
    ids = [each.document.id for each in stored if each.pools]
    return set(await tx.all(replaced_values.of_documents(ids))) if ids else set()


def why_revival(
    entry: Entry[DocumentInput], edit: Checked, stored: Stored, known: set[Replaced]
) -> Fault | None:
    """A later time, a shop's payment or refund, a hold and a cancellation are news, whatever else comes."""
    old, new = stored.document, edit.document
    stamp, stored_stamp = new.source_updated_at, old.source_updated_at
    has_other_time = stamp is not None and stamp != stored_stamp  # saving ignores an earlier one
    stops_billing = new.status in _STOPS_BILLING and new.status is not old.status_as_saved
    is_paid_since = entry.export is not None and new.payable == old.payable and new.paid > old.paid
    if has_other_time or stops_billing or entry.refunded or is_paid_since or not known:
        return None
    if not replaced.only_goes_back(old, new, known):
        return None
    after = f" after {stored_stamp.isoformat()}" if stored_stamp else ""
    message = (
        "Nothing was saved, since it has been converted and a later save has replaced this version. "
        f"To bring it back, give the file a fixed source update time{after}."
    )
    return Fault(Reason.SAVE_IGNORED, message, (), old.id)
