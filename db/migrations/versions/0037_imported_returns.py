"""The returns that imports save for shops' refunds."""

from alembic import op

revision = "0037"
down_revision = "0036"

_CODE = 'text collate "C"'
_STEPS = f"""
create table imported_returns (
    order_number {_CODE} not null, tenant_id integer not null, company {_CODE} not null,
    serial integer not null, number {_CODE} not null, amount numeric not null, refund_total numeric not null,
    is_withdrawn boolean not null, primary key (order_number, tenant_id, company, serial));
alter table documents add import_id {_CODE};
alter table tenants add last_id_before_refunds bigint not null default 0;
update tenants set last_id_before_refunds = (select coalesce(max(id), 0) from documents)"""


def upgrade() -> None:
    for step in _STEPS.split(";"):
        op.execute(step)
