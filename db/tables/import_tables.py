"""What imports remember of stored documents."""

from sqlalchemy import Integer, Numeric, PrimaryKeyConstraint, Table, Text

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
