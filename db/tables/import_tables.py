"""What imports remember of stored documents."""

from sqlalchemy import BigInteger, Boolean, ForeignKey, Integer, Numeric, PrimaryKeyConstraint, Table, Text
from sqlalchemy.dialects.postgresql import JSONB

from db.tables.columns import Code, metadata, optional, required

# A mark of each value that a save has replaced in a document.
replaced_values = Table(
    "replaced_values",
    metadata,
    required("document_id", BigInteger, ForeignKey("documents.id", ondelete="CASCADE")),
    required("mark", BigInteger),
    PrimaryKeyConstraint("document_id", "mark"),
)

# The last export of each shop order. A deleted order's row stays, and is replaced if the order comes back.
exported_versions = Table(
    "exported_versions",
    metadata,
    required("number", Code),
    required("tenant_id", Integer),
    required("kind", Code),
    required("company", Code),
    optional("content", Text),
    optional("figures", Text),
    optional("total", Numeric),
    optional("refunded", Numeric),
    optional("doubt", Text),
    optional("details", JSONB),
    optional("paid_steps", Integer),
    optional("shipments", JSONB),
    PrimaryKeyConstraint("number", "tenant_id", "kind", "company"),
)

# Every return that an import has saved for a refund. Its row stays when it is deleted.
imported_returns = Table(
    "imported_returns",
    metadata,
    required("order_number", Code),
    required("tenant_id", Integer),
    required("company", Code),
    required("serial", Integer),
    required("number", Code),
    required("amount", Numeric),
    required("refund_total", Numeric),
    required("is_withdrawn", Boolean),
    PrimaryKeyConstraint("order_number", "tenant_id", "company", "serial"),
)
