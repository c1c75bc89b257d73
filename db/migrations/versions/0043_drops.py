"""Dropped quantities, and the unsigned rests of delivery notes."""

from alembic import op

revision = "0043"
down_revision = "0042"


def upgrade() -> None:
    op.execute(
        """alter table pools add dropped numeric not null default 0,
            add taken_back integer not null default 0,
            drop constraint nothing_is_converted_twice,
            add constraint nothing_is_converted_twice check (converted + elsewhere + dropped <= quantity)"""
    )
    op.execute(
        """create table drops (
            line_id bigint not null,
            id bigint not null,
            document_id bigint not null,
            field text collate "C" not null,
            quantity numeric not null constraint drop_is_positive check (quantity > 0),
            stock_sign smallint not null,
            goes_back boolean not null,
            target_id bigint,
            primary key (line_id, id)
        )"""
    )
    op.execute("create index drops_by_document on drops (document_id)")
    op.execute("create index drops_by_target on drops (target_id) where target_id is not null")
    op.execute(
        """create table sent_back (
            document_id bigint primary key,
            field text collate "C" not null,
            lines jsonb not null,
            adjustments jsonb not null,
            taxes jsonb not null,
            tax_by_rate jsonb not null,
            rounding numeric not null,
            paid_amount numeric
        )"""
    )
    op.execute("alter table open_documents add is_unsigned boolean not null default false")
    op.execute(
        """create index open_documents_unsigned on open_documents (tenant_id, company, branch, date)
        where is_unsigned"""
    )
