"""The references that senders have confirmed."""

from sqlalchemy import BigInteger, Date, ForeignKey, PrimaryKeyConstraint, Table
from sqlalchemy.dialects.postgresql import ARRAY, JSONB

from db.tables.columns import Code, metadata, optional, required

confirmations = Table(
    "confirmations",
    metadata,
    required("source_id", BigInteger, ForeignKey("documents.id", ondelete="CASCADE")),
    required("conversion_key", Code),
    required("reference", Code),
    required("folded_reference", Code),
    required("field", Code),
    optional("batch_id", BigInteger),  # the last that was given it, which may be deleted by now
    required("target_ids", ARRAY(BigInteger), default="'{}'"),
    required("quantities", JSONB),
    required("rest", JSONB),
    optional("date", Date),
    required("attributes", JSONB),
    optional("drop_rest", JSONB),
    PrimaryKeyConstraint("source_id", "conversion_key", "folded_reference"),
    postgresql_with={"fillfactor": 45},  # a chunk rewrites whole pages, as it does those of batch_lines
)

# A delivery note stays here until a confirmation of it is accepted, or it is picked.
rejected_confirmations = Table(
    "rejected_confirmations",
    metadata,
    required("source_id", BigInteger, ForeignKey("documents.id", ondelete="CASCADE")),
    required("field", Code),
    PrimaryKeyConstraint("source_id", "field"),
)
