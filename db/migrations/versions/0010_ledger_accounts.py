"""The accounts that a company's journal names."""

from alembic import op

revision = "0010"
down_revision = "0009"


def upgrade() -> None:
    op.execute(
        """alter table companies add receivable_account text collate "C",
        add prepaid_account text collate "C", add revenue_account text collate "C",
        add tax_account text collate "C", add rounding_account text collate "C", add accounts_by_rate jsonb"""
    )
