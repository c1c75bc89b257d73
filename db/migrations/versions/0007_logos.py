"""Companies' logos, and the names of prints."""

from alembic import op

revision = "0007"
down_revision = "0006"


def upgrade() -> None:
    op.execute(
        """create table logos (tenant_id integer references tenants, id text collate "C",
        png bytea not null, primary key (tenant_id, id))"""
    )
    op.execute('alter table companies add logo_id text collate "C"')
    op.execute("alter table prints add name text not null default 'documents'")
