"""Whether a document's order gave its buyer's name and address, and whether that address was refused."""

from alembic import op

revision = "0024"
down_revision = "0023"


def upgrade() -> None:
    op.execute(
        """alter table documents add has_own_name boolean not null default false,
            add has_own_email boolean not null default false"""
    )
    op.execute("alter table mails add was_refused boolean not null default false")
