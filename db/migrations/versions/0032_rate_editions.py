"""A count of the changes to each company's rates, by which a submission knows that its preview is stale."""

from alembic import op

revision = "0032"
down_revision = "0030"


def upgrade() -> None:
    op.execute(
        """create table rate_editions (
        tenant_id integer not null references tenants (id), company text collate "C" not null,
        edition integer not null default 0, primary key (tenant_id, company))"""
    )
