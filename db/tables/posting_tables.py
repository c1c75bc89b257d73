"""What other systems have of our documents."""

from sqlalchemy import (
    BigInteger,
    Boolean,
    Date,
    Index,
    Integer,
    Numeric,
    PrimaryKeyConstraint,
    Table,
    Text,
    text,
)
from sqlalchemy.dialects.postgresql import JSONB

from db.tables.columns import Code, counter, metadata, optional, required, stamp, tenant

posting_systems = Table(
    "posting_systems",
    metadata,
    tenant(),
    required("name", Code),
    counter("position", BigInteger),  # the documents of the events up to here have been listed in `unposted`
    PrimaryKeyConstraint("tenant_id", "name"),
)

# Where each system has a posting, which decides who may know of it.
posting_places = Table(
    "posting_places",
    metadata,
    tenant(),
    *(required(name, Code) for name in ("system", "company", "branch", "kind")),
    PrimaryKeyConstraint("tenant_id", "system", "company", "branch", "kind"),
)

postings = Table(
    "postings",
    metadata,
    required("document_id", BigInteger),
    required("system", Code),
    optional("external_id", Text),
    optional("error", Text),
    required("in_progress", Boolean),
    stamp("recorded_at"),
    PrimaryKeyConstraint("document_id", "system"),
)

unposted = Table(
    "unposted",
    metadata,
    required("document_id", BigInteger),
    required("system", Code),
    required("tenant_id", Integer),
    required("kind", Code),
    required("company", Code),
    required("date", Date),
    PrimaryKeyConstraint("document_id", "system"),
    Index("unposted_by_company", "tenant_id", "system", "kind", "company", "date", text("(document_id + 0)")),
    Index("unposted_by_date", "tenant_id", "system", "kind", "date", text("(document_id + 0)")),
)

# Apart from the pools, so that the rows which every chunk rewrites stay small.
outside_counts = Table(
    "outside_counts",
    metadata,
    required("line_id", BigInteger),
    required("field", Code),
    required("system", Code),
    required("quantity", Numeric),
    required("awaited", JSONB),
    PrimaryKeyConstraint("line_id", "field"),
)
