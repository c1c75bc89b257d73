"""What is kept so that the files of a closed period never change."""

from sqlalchemy import BigInteger, Column, Date, Integer, PrimaryKeyConstraint, Table
from sqlalchemy.dialects.postgresql import JSONB

from db.tables.columns import Code, metadata, required, tenant

closings = Table(
    "closings",
    metadata,
    tenant(),
    required("company", Code),
    required("closed_through", Date),
    required("details", JSONB),  # the company's row
    PrimaryKeyConstraint("tenant_id", "company", "closed_through"),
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
