"""Returns that name the invoice or order that they belong to."""

from alembic import op

revision = "0034"
down_revision = "0033"


def upgrade() -> None:
    op.execute(
        """alter table documents add original_number text collate "C", add refund_total numeric,
            add serves_one_credit boolean"""
    )
    op.execute(
        "create index documents_by_original on documents (original_number) where original_number is not null"
    )
