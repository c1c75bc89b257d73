"""Orders that are edited after they are billed."""

from sqlalchemy import BigInteger, Boolean, Column, ForeignKey, Index, Integer, Numeric, Table, text

from db.tables.columns import Code, metadata, required, stamp

IS_SHOWN = "amount <> 0 and not is_dismissed"

# A row stays at zero, since a void can bring its difference back.
billed_differences = Table(
    "billed_differences",
    metadata,
    Column(
        "document_id",
        BigInteger,
        ForeignKey("documents.id", ondelete="cascade"),
        primary_key=True,
        autoincrement=False,
    ),
    required("tenant_id", Integer),
    required("kind", Code),
    required("company", Code),
    required("branch", Code),
    required("amount", Numeric),
    required("is_dismissed", Boolean, default="false"),
    stamp("since"),  # when it came to this amount
    Index(
        "billed_differences_shown", "tenant_id", "company", "branch", "since", postgresql_where=text(IS_SHOWN)
    ),
)
