"""Indexes that find a tenant's reservations and its most urgent batch without reading the others."""

from alembic import op

revision = "0014"
down_revision = "0013"

_STEPS = """
drop index pools_held;
alter table pools add tenant_id integer;
update pools p set tenant_id = d.tenant_id from document_lines l join documents d on d.id = l.document_id
where l.id = p.line_id and p.held > 0;
create index pools_held on pools (tenant_id, (line_id + 0)) where held > 0;

drop index batches_due;
alter table batches add urgency integer[] generated always as (array[
    (not (task in ('CANCEL', 'FAIL', 'DELETE') and (task <> 'DELETE' or pending_lines > 0)))::int,
    priority, (lease_expires_at is null)::int]) stored;
create index batches_due on batches ((tenant_id + 0), urgency, last_turn_at, id, due_at)
where due_at is not null
"""


def upgrade() -> None:
    for step in _STEPS.split(";\n"):
        op.get_bind().exec_driver_sql(step)
