"""The import layouts that tenants save."""

from alembic import op

revision = "0009"
down_revision = "0008"


def upgrade() -> None:
    op.execute(
        """create table import_layouts (
            tenant_id integer references tenants, key text collate "C", name text not null,
            subject text collate "C" not null, headers text[] not null, options jsonb not null,
            primary key (tenant_id, key))"""
    )
