"""Changes to a company's rates are counted, and periods that are closed keep the percents in their files."""

from alembic import op

revision = "0032"
down_revision = "0031"


def upgrade() -> None:
    op.execute(
        """create table rate_editions (
        tenant_id integer not null references tenants (id), company text collate "C" not null,
        edition integer not null default 0, primary key (tenant_id, company))"""
    )
    op.execute("update closings set details = details || jsonb_build_object('shows_every_percent', true)")
