"""Documents that are e-mailed."""

import sqlalchemy as sa
from alembic import op

revision = "0008"
down_revision = "0007"


def upgrade() -> None:
    code, moment = sa.Text(collation="C"), sa.DateTime(timezone=True)
    op.create_table(
        "mails",
        sa.Column("id", sa.BigInteger(), sa.Identity(), primary_key=True),
        sa.Column("tenant_id", sa.Integer(), nullable=False),
        sa.Column("document_id", sa.BigInteger(), nullable=False),
        sa.Column("batch_id", sa.BigInteger(), nullable=False),
        sa.Column("is_latest", sa.Boolean(), nullable=False, server_default=sa.text("true")),
        sa.Column("token", code, nullable=False, server_default=sa.text("(gen_random_uuid())::text")),
        sa.Column("status", code, nullable=False, server_default=sa.text("'PENDING'")),
        sa.Column("attempt_count", sa.Integer(), nullable=False, server_default=sa.text("0")),
        sa.Column("next_attempt_at", moment),
        sa.Column("last_attempt_at", moment),
        sa.Column("response_status", sa.Integer()),
        sa.Column("error", sa.Text()),
        sa.Column("created_at", moment, nullable=False, server_default=sa.text("now()")),
        sa.Column("recipient", sa.Text()),
        sa.Column("message_id", sa.Text()),
        sa.Column("content", sa.LargeBinary()),
        sa.Column("handovers", sa.Integer(), nullable=False, server_default=sa.text("0")),
        sa.Column("sent_at", moment),
    )
    op.create_index("mails_by_document", "mails", ["document_id", "id"])
    op.create_index("mails_by_batch", "mails", ["batch_id", "id"])
    waiting = sa.text("next_attempt_at is not null")
    op.create_index("mails_due", "mails", ["tenant_id", "next_attempt_at", "id"], postgresql_where=waiting)
