"""The activity log."""

from sqlalchemy import (
    BigInteger,
    Boolean,
    Identity,
    Index,
    Integer,
    Table,
    Text,
    text,
)
from sqlalchemy.dialects.postgresql import JSONB

from db.tables.columns import Code, Moment, metadata, optional, required

# Only ever added to. It has no primary key, which the planner might read through in place of these indexes.
activity = Table(
    "activity",
    metadata,
    required("id", BigInteger, Identity()),
    required("tenant_id", Integer),
    required("created_at", Moment, default="clock_timestamp()"),
    optional("user_id", BigInteger),
    required("action", Code),
    required("summary", Text),
    optional("reason", Text),
    optional("document_id", BigInteger),
    required("is_listed", Boolean),
    *(optional(name, Code) for name in ("company", "branch", "kind", "conversion_key")),
    optional("batch_id", BigInteger),
    required("role", Code),
    optional("scopes", JSONB),
    optional("subject", Text),
    Index("activity_by_tenant", "tenant_id", "id", postgresql_where=text("is_listed")),
    Index("activity_by_user", "user_id", "id", postgresql_where=text("is_listed and user_id is not null")),
    Index("activity_by_batch", "batch_id", "id", postgresql_where=text("is_listed and batch_id is not null")),
    Index("activity_by_document", "document_id", postgresql_where=text("document_id is not null")),
)
