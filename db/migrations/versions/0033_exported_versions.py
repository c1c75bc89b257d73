"""The last export of each shop order, which tells an unchanged or an older one from a newer one."""

from alembic import op

revision = "0033"
down_revision = "0032"


def upgrade() -> None:
    op.execute(
        """create table exported_versions (
            number text collate "C" not null, tenant_id integer not null, kind text collate "C" not null,
            company text collate "C" not null, content text, figures text, total numeric, refunded numeric,
            doubt text, primary key (number, tenant_id, kind, company))"""
    )
