"""The history of each webhook delivery."""

from sqlalchemy import BigInteger, ForeignKey, Index, Integer, Table, Text

from db.tables.columns import identity, metadata, optional, required, stamp

webhook_attempts = Table(
    "webhook_attempts",
    metadata,
    identity(),
    required("delivery_id", BigInteger, ForeignKey("webhook_deliveries.id", ondelete="CASCADE")),
    stamp("started_at"),
    optional("response_status", Integer),
    optional("error", Text),
    Index("webhook_attempts_in_order", "delivery_id", "id"),
)
