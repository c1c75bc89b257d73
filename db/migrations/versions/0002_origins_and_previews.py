"""Who made each document, what has changed since a preview, and what a save may not undo."""

from alembic import op

revision = "0002"
down_revision = "0001"

_STEPS = """
alter table documents
    add created_by bigint,
    add is_on_manual_hold boolean not null default false,
    add edited_in xid8,
    add repriced_in xid8,
    add batch_number text collate "C",
    add conversion_key text collate "C";
alter table documents alter edited_in set default pg_current_xact_id();
alter table pools add changed_in xid8;
alter table pools alter changed_in set default pg_current_xact_id();
alter table batches add previewed text;
update batches set needs_sorting = false where status <> 'DRAFT';

alter table picks add document_number text collate "C", add items jsonb not null default '{}';
update picks set document_number = coalesce(
    (select number from documents where id = document_id), 'Document ' || document_id);
alter table picks alter document_number set not null;

-- How a hold came about was not stored, and keeping one is the choice that bills nobody.
update documents set is_on_manual_hold = true where status = 'ON_HOLD';

-- A deleted batch is still known from its last event, its job runs and its submission.
with told as (select (data ->> 'id')::bigint as id, max(data ->> 'number') as number,
        max(data ->> 'conversionKey') as conversion_key from events where type = 'BATCH_FINISHED' group by 1),
    ran as (select batch_id as id, max(subject) as number, max(conversion_key) as conversion_key
        from job_runs group by 1),
    submitted as (select id, max(user_id) as user_id from submissions, unnest(batch_ids) id group by 1),
    origins as (select id, coalesce(b.created_by, s.user_id) as created_by,
            coalesce(b.number, t.number collate "C", r.number collate "C") as number,
            coalesce(b.conversion_key, t.conversion_key collate "C", r.conversion_key) as conversion_key
        from batches b full join told t using (id) full join ran r using (id)
        full join submitted s using (id))
update documents d set (created_by, batch_number, conversion_key) = (o.created_by, o.number, o.conversion_key)
from origins o where o.id = d.batch_id;

create table deleted_documents (
    number text collate "C",
    tenant_id integer,
    kind text collate "C",
    company text collate "C",
    source_updated_at timestamptz not null,
    content bytea,
    primary key (number, tenant_id, kind, company));
insert into deleted_documents select data ->> 'number', tenant_id, data ->> 'kind', company, max(created_at)
from events where type = 'DOCUMENTS_DELETED' group by 1, 2, 3, 4;

create table attribute_names (tenant_id integer not null, name text collate "C" not null);
insert into attribute_names select distinct tenant_id, name from documents, jsonb_object_keys(attributes) name
where length(name) <= 100;
create index attribute_names_in_order on attribute_names (tenant_id, name);

-- Runs ignored these dates, and now follow a preset. Without them, each run takes what it took before.
update schedules set filter = filter || jsonb_build_object(
    'date_from', null, 'date_to', null, 'date_preset', null,
    'where', jsonb_path_query_array(filter, '$.where[*] ? (@.field != "date")'))
"""


def upgrade() -> None:
    for step in _STEPS.split(";\n"):
        op.get_bind().exec_driver_sql(step)
