"""Postings in other systems, those systems' own counts, and webhooks for one company."""

import sqlalchemy as sa
from alembic import op
from sqlalchemy.dialects.postgresql import ARRAY, JSONB

revision = "0012"
down_revision = "0011"


def upgrade() -> None:
    code = sa.Text(collation="C")
    op.add_column("webhooks", sa.Column("company", code))
    op.create_table(
        "posting_systems",
        sa.Column("tenant_id", sa.Integer(), sa.ForeignKey("tenants.id"), primary_key=True),
        sa.Column("name", code, primary_key=True),
        sa.Column("companies", ARRAY(sa.Text()), nullable=False),
        sa.Column("position", sa.BigInteger(), nullable=False, server_default=sa.text("0")),
    )
    op.create_table(
        "postings",
        sa.Column("document_id", sa.BigInteger(), primary_key=True),
        sa.Column("system", code, primary_key=True),
        sa.Column("external_id", sa.Text()),
        sa.Column("error", sa.Text()),
        sa.Column("in_progress", sa.Boolean(), nullable=False),
        sa.Column("recorded_at", sa.DateTime(timezone=True), nullable=False, server_default=sa.text("now()")),
    )
    op.create_table(
        "unposted",
        sa.Column("document_id", sa.BigInteger(), primary_key=True),
        sa.Column("system", code, primary_key=True),
        sa.Column("tenant_id", sa.Integer(), nullable=False),
        sa.Column("kind", code, nullable=False),
        sa.Column("company", code, nullable=False),
        sa.Column("date", sa.Date(), nullable=False),
    )
    start, last = ["tenant_id", "system", "kind"], sa.text("(document_id + 0)")
    op.create_index("unposted_by_company", "unposted", [*start, "company", "date", last])
    op.create_index("unposted_by_date", "unposted", [*start, "date", last])
    op.create_table(
        "outside_counts",
        sa.Column("line_id", sa.BigInteger(), primary_key=True),
        sa.Column("field", code, primary_key=True),
        sa.Column("system", code, nullable=False),
        sa.Column("quantity", sa.Numeric(), nullable=False),
        sa.Column("awaited", JSONB(), nullable=False),
    )
