"""A document's parties and taxes as values, a batch's voiding as one, and no ended order among the open."""

from alembic import op

revision = "0004"
down_revision = "0003"

_STEPS = """
alter table documents add buyer jsonb, add seller jsonb;
update documents set
    buyer = jsonb_build_object('name', account_name, 'address', account_address, 'tax_id', account_tax_id),
    seller = case when batch_id is not null then
        jsonb_build_object('name', seller_name, 'address', seller_address, 'tax_id', seller_tax_id) end,
    taxes = (select jsonb_agg(
            jsonb_build_object('percent', key, 'net_amount', value -> 0, 'tax_amount', value -> 1)
            order by key::numeric)
        from jsonb_each(taxes));
alter table documents alter buyer set not null, drop account_name, drop account_address, drop account_tax_id,
    drop seller_name, drop seller_address, drop seller_tax_id;
alter table documents rename taxes to tax_by_rate;

alter table batches add voiding jsonb;
update batches set voiding = jsonb_build_object('holds_sources', void_holds_sources, 'after_id', void_after,
    'refusals', void_refusals, 'message', void_message) where task = 'VOID' or void_message is not null;
alter table batches drop void_after, drop void_holds_sources, drop void_refusals, drop void_message;
alter table batches rename hand_first to chunk_first;
alter table batches rename hand_last to chunk_last;
alter table batches rename careful_until to suspect_until;

delete from open_documents o using documents d
where d.id = o.document_id and d.status in ('CLOSED', 'CANCELLED', 'VOID')
    and (d.status = 'VOID' or not exists (select from conversions c
        where (c.tenant_id, c.source_kind, c.pending_quantity_field) = (o.tenant_id, o.kind, o.field)
            and not exists (select from jsonb_array_elements(c.criteria) rule
                where rule ->> 'field' = 'status' and rule ->> 'operator' = case
                    when rule -> 'values' ? d.status then 'NOT_IN' else 'IN' end)))
"""


def upgrade() -> None:
    for step in _STEPS.split(";\n"):
        op.get_bind().exec_driver_sql(step)
