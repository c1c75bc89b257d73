"""A delivery's body and headers, as Standard Webhooks lays them out."""

import datetime as dt
from collections.abc import Sequence

import orjson
from standardwebhooks.webhooks import Webhook

from db.changes import ChangeRow
from db.codes import EventType
from db.deliveries import Claimed


def body(delivery: Claimed, changes: Sequence[ChangeRow]) -> bytes:
    documents = [{"id": str(row.document_id), "kind": row.kind, "number": row.number} for row in changes]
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
