"""What imports remember of stored documents."""

from sqlalchemy import Boolean, Integer, Numeric, PrimaryKeyConstraint, Table, Text

from db.tables.columns import Code, metadata, optional, required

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
