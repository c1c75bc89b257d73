"""The token that holds a submission to what its preview counted."""

import base64
from collections.abc import Sequence
from dataclasses import replace

from db.core.session import Session
from db.documents import previews
from db.model.access import Reach
from db.model.codes import Reason
from db.model.conditions import Match
from db.model.conversions import ConversionRow
from domain.batches.submit.receipt import digest
from domain.batches.submit.selection import Picked, Selection, changed_message
from domain.errors import Fault, refusal


def issue(
    snapshot: str, reach: Reach, definition: ConversionRow, selection: Selection, match: Match | None
) -> str:
    """Its checksum covers all that decides which records count, besides the records themselves."""
    checksum = digest(
        snapshot,
        reach.tenant_id,
        reach.places,
        definition.criteria,
        definition.whole_document,
        replace(selection, options=None, seen=(), preview_token=None),
        [(period.first.isoformat() + period.last.isoformat()) for period in match.periods] if match else None,
    )
    return f"{base64.urlsafe_b64encode(checksum[:15]).decode()}.{snapshot}"


def redeem(
    reach: Reach, definition: ConversionRow, selection: Selection, match: Match | None, *path: str
) -> str | None:
    """The preview's snapshot, if the selection has a token."""
    if selection.preview_token is None:
        return None
    snapshot = selection.preview_token.partition(".")[2]
    if selection.preview_token != issue(snapshot, reach, definition, selection, match):
        message = (
            "This is not what was previewed: the selection, your scope, the conversion's criteria "
            "or the day that a date preset goes by is another. Preview it again."
        )
        raise refusal(Reason.SELECTION_CHANGED, message, *path, "previewToken")
    return snapshot


async def changed_since(
    session: Session,
    snapshot: str | None,
    field: str,
    records: Sequence[Picked],
    own_batch_ids: Sequence[int],
) -> dict[int, Fault]:
    """A fault for each locked record that the preview did not see as it is now."""
    if snapshot is None:
        return {}
    whole_ids = [record.head.id for record in records if record.whole]
    line_ids = [line_id for record in records for line_id in record.lines]
    changed = set(
        await session.all(previews.changed_records(snapshot, field, whole_ids, line_ids, own_batch_ids))
    )
    return {
        head.id: Fault(Reason.SELECTION_CHANGED, changed_message(head.number), document_id=head.id)
        for head in (record.head for record in records)
        if head.id in changed
    }
