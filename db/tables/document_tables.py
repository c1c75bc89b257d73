"""Documents, their lines, what has become of their quantities, and stock."""

from sqlalchemy import (
    BigInteger,
    Boolean,
    CheckConstraint,
    Date,
    Index,
    Integer,
    LargeBinary,
    Numeric,
    PrimaryKeyConstraint,
    SmallInteger,
    Table,
    Text,
    UniqueConstraint,
    text,
)
from sqlalchemy.dialects.postgresql import ARRAY, JSONB

from db.model.documents import GivenHeader, GivenLine
from db.tables.columns import (
    Code,
    Moment,
    TransactionId,
    columns_of,
    counter,
    identity,
    metadata,
    optional,
    required,
    stamp,
    tenant,
    written_in,
)

documents = Table(
    "documents",
    metadata,
    identity(),
    required("tenant_id", Integer),
    *columns_of(GivenHeader),
    required("status", Code),
    optional("seller", JSONB),
    required("line_count", Integer),
    required("net", Numeric),
    required("tax", Numeric),
    required("tax_by_rate", JSONB),
    required("rounding", Numeric),
    stamp("created_at"),
    optional("created_by", BigInteger),
    required("is_on_manual_hold", Boolean, default="false"),
    optional("saved_status", Code),
    optional("hold_reason", Text),
    optional("refund_total", Numeric),
    optional("serves_one_credit", Boolean),  # a return that was saved only to credit an invoice in one step
    optional("corrections", JSONB),
    written_in("edited_in"),
    optional("repriced_in", TransactionId),
    optional("batch_id", BigInteger),
    optional("batch_number", Code),
    optional("conversion_key", Code),
    optional("source_field", Code),
    optional("stock_sign", SmallInteger),
    optional("series_run", Code),
    optional("serial", BigInteger),
    optional("source_number", Code),
    optional("source_date", Date),
    optional("order_number", Code),
    optional("despatch_number", Code),
    optional("delivery_start", Date),
    optional("reference", Code),
    optional("source_paid_amount", Numeric),
    optional("company_amounts", JSONB),
    required("has_own_name", Boolean, default="false"),
    required("has_own_email", Boolean, default="false"),
    optional("language", Text),
    optional("invoice_format", Code),
    optional("original_id", BigInteger),
    optional("original_date", Date),
    optional("credit_reason", Text),
    required("rebills", Boolean),
    optional("stated_account", Code),  # where it was issued with an untidy spelling of its account
    optional("import_id", Code),  # on a return: the last import that had it, or its refund
    UniqueConstraint("number", "tenant_id", "kind", "company"),
    # With the plain id, the planner might read all of this index to find one document.
    Index("documents_by_date", "tenant_id", "kind", "date", text("(id + 0)")),
    Index("documents_by_batch", "batch_id", "id", postgresql_where=text("batch_id is not null")),
    Index("documents_by_original", "original_number", postgresql_where=text("original_number is not null")),
    Index("documents_by_credited", "original_id", postgresql_where=text("original_id is not null")),
)

# What is remembered of a deleted document, so that an older save does not bring it back.
deleted_documents = Table(
    "deleted_documents",
    metadata,
    required("number", Code),
    required("tenant_id", Integer),
    required("kind", Code),
    required("company", Code),
    required("source_updated_at", Moment),  # the document's last, or else the time of its deletion
    optional("content", LargeBinary),  # a digest, for saves that do not say how old they are
    optional("branch", Code),  # from here on unknown for the deletions of version 0.2.0 and before
    optional("date", Date),
    optional("buyer_marks", Text),
    optional("was_cancelled", Boolean),
    PrimaryKeyConstraint("number", "tenant_id", "kind", "company"),
)

# The newest version that an import has seen of a document that is not stored.
unsaved_versions = Table(
    "unsaved_versions",
    metadata,
    required("number", Code),
    required("tenant_id", Integer),
    required("kind", Code),
    required("company", Code),
    required("date", Date),
    required("source_updated_at", Moment),
    required("is_cancelled", Boolean),
    required("branch", Code),
    required("buyer_marks", Text),
    PrimaryKeyConstraint("number", "tenant_id", "kind", "company", "date", "branch"),
)

# Every number prefix that an import has used.
number_prefixes = Table(
    "number_prefixes",
    metadata,
    required("tenant_id", Integer),
    required("prefix", Code),
    PrimaryKeyConstraint("tenant_id", "prefix"),
)

# Every name that a saved attribute has had. It has no key, so that no save waits for another to commit.
attribute_names = Table(
    "attribute_names",
    metadata,
    required("tenant_id", Integer),
    required("name", Code),
    Index("attribute_names_in_order", "tenant_id", "name"),
)

document_lines = Table(
    "document_lines",
    metadata,
    identity(),
    required("document_id", BigInteger),
    *columns_of(GivenLine),
    required("net", Numeric),
    optional("source_line_id", BigInteger),
    optional("exact_amount", Numeric),
    optional("order_number", Code),
    optional("buyer_reference", Text),
    optional("delivery_date", Date),
    optional("despatch_number", Code),
    optional("customer_order_number", Text),
    optional("source_quantity", Numeric),
    optional("credited_line_id", BigInteger),
    optional("credited_position", Integer),
    optional("stated_item", Code),  # where it was issued with an untidy spelling of its item
    UniqueConstraint("document_id", "number"),
    CheckConstraint("quantity > 0", name="quantity_is_positive"),
    Index("document_lines_by_source", "source_line_id", postgresql_where=text("source_line_id is not null")),
)

# What has become of one line's quantity for one pending-quantity field. No row means nothing yet.
pools = Table(
    "pools",
    metadata,
    required("line_id", BigInteger),
    required("field", Code),
    required("quantity", Numeric),  # the line's, repeated here for the constraint
    counter("converted", Numeric),
    counter("elsewhere", Numeric),
    counter("dropped", Numeric),
    counter("held", Numeric),
    counter("billed_amount", Numeric),  # of the non-void target lines and of what it sent back, unrounded
    counter("billed_net", Numeric),
    required("was_rebilled", Boolean, default="false"),
    counter("taken_back"),  # how many standing targets have sent something of it back
    written_in("changed_in"),
    optional("tenant_id", Integer),  # set by each reservation
    PrimaryKeyConstraint("line_id", "field"),
    CheckConstraint("converted + elsewhere + dropped <= quantity", name="nothing_is_converted_twice"),
    CheckConstraint("converted >= 0 and elsewhere >= 0 and held >= 0", name="pool_is_not_negative"),
    Index("pools_held", "tenant_id", text("(line_id + 0)"), postgresql_where=text("held > 0")),
)

# The documents with something available, so that finding work never reads history.
open_documents = Table(
    "open_documents",
    metadata,
    required("document_id", BigInteger),
    required("field", Code),
    required("tenant_id", Integer),
    required("kind", Code),
    required("company", Code),
    required("branch", Code),
    required("date", Date),
    required("is_unsigned", Boolean, default="false"),  # a delivery note that a confirmation left a rest of
    PrimaryKeyConstraint("document_id", "field"),
    Index(
        "open_documents_unsigned",
        "tenant_id",
        "company",
        "branch",
        "date",
        postgresql_where=text("is_unsigned"),
    ),
    Index(
        "open_documents_by_branch",
        "tenant_id",
        "kind",
        "field",
        "company",
        "branch",
        "date",
        text("(document_id + 0)"),
    ),
    Index("open_documents_by_date", "tenant_id", "kind", "field", "date", text("(document_id + 0)")),
)

stock = Table(
    "stock",
    metadata,
    required("item", Code),
    required("tenant_id", Integer),
    required("company", Code),
    required("branch", Code),
    required("on_hand", Numeric),
    PrimaryKeyConstraint("item", "tenant_id", "company", "branch"),
    CheckConstraint("on_hand >= 0", name="stock_is_not_negative"),
    # With plain columns, the planner might read all of a branch's stock to find one item.
    Index(
        "stock_by_branch",
        text("(tenant_id + 0)"),
        *(text(f"({name} || '')") for name in ("company", "branch", "item")),
    ),
    postgresql_with={"fillfactor": 50},
)

prints = Table(
    "prints",
    metadata,
    required("token", Code),
    tenant(),
    required("conversion_key", Code),
    required("document_ids", ARRAY(BigInteger)),
    required("name", Text, default="'documents'"),
    counter("typeset"),  # how many of the documents its latest fetch has come to
    stamp("created_at"),
    PrimaryKeyConstraint("token"),
)
