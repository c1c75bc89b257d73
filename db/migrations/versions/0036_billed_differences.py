"""Orders that are edited after they are billed."""

from alembic import op

revision = "0036"
down_revision = "0035"


def upgrade() -> None:
    op.execute("alter table documents add corrections jsonb")
    op.execute(
        """create table billed_differences (
            document_id bigint primary key references documents on delete cascade,
            tenant_id integer not null,
            kind text collate "C" not null,
            company text collate "C" not null,
            branch text collate "C" not null,
            amount numeric not null,
            is_dismissed boolean not null default false,
            since timestamptz not null default now())"""
    )
    op.execute(
        """create index billed_differences_shown on billed_differences (tenant_id, company, branch, since)
        where amount <> 0 and not is_dismissed"""
    )
