"""What is kept of earlier states: for the files of a closed period, and to tell that a preview is stale."""

from sqlalchemy import BigInteger, Column, Date, Integer, PrimaryKeyConstraint, Table
from sqlalchemy.dialects.postgresql import JSONB

from db.tables.columns import Code, counter, metadata, required, tenant

closings = Table(
    "closings",
    metadata,
    tenant(),
    required("company", Code),
    required("closed_through", Date),
    required("details", JSONB),  # the company's row
    PrimaryKeyConstraint("tenant_id", "company", "closed_through"),
)

rate_editions = Table(
    "rate_editions",
    metadata,
    tenant(),
    required("company", Code),
    counter("edition"),  # grows when its item rates or exchange rates change
    PrimaryKeyConstraint("tenant_id", "company"),
)

# Source lines that were removed after a void or a credit, and that the made lines still name.
removed_lines = Table(
    "removed_lines",
    metadata,
    Column("id", BigInteger, primary_key=True, autoincrement=False),
    required("document_number", Code),
    required("kind", Code),
    required("number", Integer),
)
