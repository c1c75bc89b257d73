"""A delivery's body and headers, as Standard Webhooks lays them out."""

import datetime as dt
from collections.abc import Sequence

import orjson
from standardwebhooks.webhooks import Webhook

from db.model.codes import EventType
from db.outbox.changes import ToldRow
from db.outbox.deliveries import Claimed, OrdinalRange
from domain.basics.slicing import slices

MOST_BYTES = 20_000


def parts(delivery: Claimed, changes: Sequence[ToldRow]) -> list[OrdinalRange]:
    """Runs of the changes, each of which makes a body of less than MOST_BYTES."""
    room = MOST_BYTES - len(body(delivery, []))
    runs = slices(changes, [_most_bytes_of(row) for row in changes], len(changes), room)
    return [OrdinalRange(run[0].ordinal, run[-1].ordinal) for run in runs]


def _most_bytes_of(row: ToldRow) -> int:
    """Counts the comma, and allows for the nulls that replace its names if the document is deleted."""
    entry = _document(row)
    return 1 + max(len(orjson.dumps(each)) for each in (entry, entry | {"kind": None, "number": None}))


def _document(row: ToldRow) -> dict[str, str | None]:
    is_made = row.type is EventType.DOCUMENTS_CREATED
    origin = {"sourceNumber": row.source_number, "reference": row.reference} if is_made else {}
    return {"id": str(row.document_id), "kind": row.kind, "number": row.number, **origin}


def body(delivery: Claimed, changes: Sequence[ToldRow]) -> bytes:
    documents = [_document(row) for row in changes]
    subject = (
        {"batch": delivery.data} if delivery.type is EventType.BATCH_FINISHED else {"documents": documents}
    )
    return orjson.dumps(
        {
            "type": delivery.type.lower().replace("_", "."),
            "timestamp": delivery.happened_at,
            "data": {"company": delivery.company, "branch": delivery.branch, **subject},
        }
    )


def headers(delivery: Claimed, content: bytes) -> dict[str, str]:
    now = dt.datetime.now(dt.UTC)
    signatures = (
        Webhook(secret).sign(delivery.message_id, now, content.decode()) for secret in delivery.secrets
    )
    return {
        "content-type": "application/json",
        "user-agent": "Batchwright",
        "webhook-id": delivery.message_id,
        "webhook-timestamp": str(int(now.timestamp())),
        "webhook-signature": " ".join(signatures),
    }
