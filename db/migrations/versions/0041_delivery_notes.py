"""The definitions that make, invoice and print delivery notes."""

from alembic import op

revision = "0041"
down_revision = "0040"

# The chain is switched on only where it fits beside the tenant's own definitions: they invoice orders from
# one pool, have no delivery notes and none of the keys, and take an order's stock in no other place.
_STEPS = """
alter table conversions add is_unused boolean not null default false;
alter table conversions alter is_unused drop default;

with recursive steps as (
    select tenant_id, source_kind, pending_quantity_field as field, target_kind, checks_stock
    from conversions where active and pending_quantity_field is not null and target_kind is not null),
routes as (
    select * from steps
    union
    select r.tenant_id, r.source_kind, r.field, s.target_kind, r.checks_stock or s.checks_stock
    from routes r join steps s on (s.tenant_id, s.source_kind) = (r.tenant_id, r.target_kind)),
invoicing as (
    select tenant_id, min(field) as field from routes
    where source_kind = 'SalesOrder' and target_kind = 'Invoice' group by 1 having count(distinct field) = 1),
fitting as (
    select tenant_id from invoicing i
    where not exists (select from conversions c where c.tenant_id = i.tenant_id and (
            key in ('sales.order-to-delivery', 'sales.delivery-to-invoice')
            or type <> 'PRINT' and 'deliverynote' in (lower(source_kind), lower(target_kind))))
        and not exists (select from documents d where d.tenant_id = i.tenant_id and kind = 'DeliveryNote')
        and not exists (select from routes r where r.tenant_id = i.tenant_id and checks_stock and (
            source_kind = 'SalesOrder' and r.field <> i.field
            or source_kind = 'Invoice' or target_kind = 'SalesOrder'))),
new as (
    select t.id, each.* from tenants t left join invoicing i on i.tenant_id = t.id
    left join fitting f on f.tenant_id = t.id, lateral (values
        ('sales.order-to-delivery', 'Deliver sales orders', 'SCHEDULE', f.tenant_id is not null,
            'SalesOrder', 'DeliveryNote', coalesce(i.field, 'pendingInvoiceQuantity'), 'invoice', null, true),
        ('sales.delivery-to-invoice', 'Invoice delivery notes', 'SCHEDULE', f.tenant_id is not null,
            'DeliveryNote', 'Invoice', 'pendingInvoiceQuantity', 'invoice', null, false),
        ('sales.print-delivery-note', 'Print delivery notes', 'PRINT', not exists (
                select from conversions
                where tenant_id = t.id and type = 'PRINT' and lower(source_kind) = 'deliverynote'),
            'DeliveryNote', null, null, null, 'quantities', false)
    ) each(key, name, type, active, source_kind, target_kind, field, action, report, checks_stock))
insert into conversions (tenant_id, key, display_name, type, active, source_kind, target_kind,
    pending_quantity_field, action_name, report, checks_stock, is_unused, whole_document, exclude_errors,
    bulk_execution, transaction_per_record, chunk_size, max_attempts, max_line_attempts, filters, columns,
    options, criteria, filter_rules)
select *, not active and type <> 'PRINT', false, false, true, false, 50, 3, 3,
    '[{"field": "company", "label": "Company"}, {"field": "branch", "label": "Branch"},
        {"field": "date", "label": "Date"}, {"field": "account", "label": "Account"},
        {"field": "attributes.route", "label": "Route"},
        {"field": "attributes.salesExecutive", "label": "Sales executive"}]',
    '[{"field": "number", "label": "Number"}, {"field": "date", "label": "Date"},
        {"field": "deliveryDate", "label": "Delivery date"},
        {"field": "account", "label": "Account"}, {"field": "branch", "label": "Branch"},
        {"field": "attributes.route", "label": "Route"}, {"field": "netAmount", "label": "Net"}]',
    '[]', '[{"field": "status", "operator": "IN", "values": ["CONFIRMED"]}]', '[]'
from new on conflict do nothing;

insert into open_documents (document_id, field, tenant_id, kind, company, branch, date)
select d.id, c.pending_quantity_field, d.tenant_id, d.kind, d.company, d.branch, d.date
from conversions c join documents d on (d.tenant_id, d.kind) = (c.tenant_id, c.source_kind)
where c.is_unused and d.status not in ('VOID', 'CLOSED', 'CANCELLED') and exists (
    select from document_lines l left join pools p on (p.line_id, p.field) = (l.id, c.pending_quantity_field)
    where l.document_id = d.id and l.quantity > coalesce(p.converted + p.elsewhere + p.held, 0))
on conflict do nothing
"""


def upgrade() -> None:
    for step in _STEPS.split(";\n"):
        op.get_bind().exec_driver_sql(step)
