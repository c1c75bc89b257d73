"""Cancellations that no save lifts, and what imports must know of documents that are not stored."""

from alembic import op

revision = "0017"
down_revision = "0016"

# Only cancelDocuments writes DOCUMENT_CANCELLED. It counts unless a save has set the status since.
# The status before it was not recorded.
_STEPS = """
alter table documents add saved_status text collate "C";
update documents set saved_status = 'CONFIRMED' where status = 'CANCELLED' and id in (
    select document_id from activity
    where action = 'DOCUMENT_CANCELLED'
        or action = 'DOCUMENT_CHANGED' and summary like '%status to cancelled%'
    group by document_id having max(id) = max(id) filter (where action = 'DOCUMENT_CANCELLED'));
create table unsaved_versions (
    number text collate "C" not null, tenant_id integer not null, kind text collate "C" not null,
    company text collate "C" not null, date date not null, source_updated_at timestamptz not null,
    is_cancelled boolean not null, branch text collate "C" not null, buyer_marks text not null,
    primary key (number, tenant_id, kind, company, date, branch));
alter table deleted_documents add branch text collate "C", add date date, add buyer_marks text,
    add was_cancelled boolean;
create table number_prefixes (
    tenant_id integer not null, prefix text collate "C" not null, primary key (tenant_id, prefix))"""


def upgrade() -> None:
    for step in _STEPS.split(";"):
        op.execute(step)
