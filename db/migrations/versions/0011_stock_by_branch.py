"""Listing a branch's stock."""

from alembic import op

revision = "0011"
down_revision = "0010"


def upgrade() -> None:
    op.execute(
        """create index stock_by_branch on stock
        ((tenant_id + 0), (company || ''), (branch || ''), (item || ''))"""
    )
