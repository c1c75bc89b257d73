"""What is dropped, and what has gone back to its source."""

from sqlalchemy import (
    BigInteger,
    Boolean,
    CheckConstraint,
    Column,
    Index,
    Numeric,
    PrimaryKeyConstraint,
    SmallInteger,
    Table,
    text,
)
from sqlalchemy.dialects.postgresql import JSONB

from db.tables.columns import Code, metadata, optional, required

drops = Table(
    "drops",
    metadata,
    required("line_id", BigInteger),
    required("id", BigInteger),
    required("document_id", BigInteger),
    required("field", Code),
    required("quantity", Numeric),
    required("stock_sign", SmallInteger),
    required("goes_back", Boolean),
    optional("target_id", BigInteger),
    PrimaryKeyConstraint("line_id", "id"),
    CheckConstraint("quantity > 0", name="drop_is_positive"),
    Index("drops_by_document", "document_id"),
    Index("drops_by_target", "target_id", postgresql_where=text("target_id is not null")),
)

sent_back = Table(
    "sent_back",
    metadata,
    Column("document_id", BigInteger, primary_key=True, autoincrement=False),
    required("field", Code),
    required("lines", JSONB),
    required("adjustments", JSONB),
    required("taxes", JSONB),
    required("tax_by_rate", JSONB),
    required("rounding", Numeric),
    optional("paid_amount", Numeric),
)
