"""Confirmations, and the reference on what they make."""

from alembic import op

revision = "0042"
down_revision = "0041"


def upgrade() -> None:
    op.execute('alter table documents add reference text collate "C"')
    op.execute(
        """create table confirmations (
            source_id bigint not null references documents on delete cascade,
            conversion_key text collate "C" not null,
            reference text collate "C" not null,
            folded_reference text collate "C" not null,
            field text collate "C" not null,
            batch_id bigint,
            target_ids bigint[] not null default '{}',
            quantities jsonb not null,
            rest jsonb not null,
            date date,
            attributes jsonb not null,
            drop_rest jsonb,
            primary key (source_id, conversion_key, folded_reference)
        ) with (fillfactor = 45)"""
    )
