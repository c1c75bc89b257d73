"""Exchange rates, and what a made document keeps of them, of payments and of its orders."""

from alembic import op

revision = "0031"
down_revision = "0030"

_CODE = 'text collate "C"'
# Invoices and credit notes stay as they were issued. Other made documents learn what to pass on.
_STEPS = f"""
alter table documents add source_paid_amount numeric, add company_amounts jsonb;
alter table document_lines add customer_order_number text;
create table exchange_rates (
    tenant_id integer not null references tenants (id), company {_CODE} not null, currency {_CODE} not null,
    month date not null, rate numeric not null, primary key (tenant_id, company, currency, month));
with recursive chain as (
    select d.id, 0 as step, d.kind, d.number, false as is_saved, l.source_line_id
    from documents d join document_lines l on (l.document_id, l.number) = (d.id, 1)
    where d.source_number is not null and d.kind not in ('Invoice', 'CreditNote')
    union all
    select chain.id, step + 1, d.kind, d.number, d.batch_id is null,
        case when d.source_number is not null then l.source_line_id end
    from chain join document_lines l on l.id = chain.source_line_id join documents d on d.id = l.document_id)
update documents d set order_number = found.orders[1], despatch_number = found.deliveries[1]
from (select id, array_agg(number order by step) filter (where kind = 'DeliveryNote') as deliveries,
        array_agg(number order by step) filter (where kind = 'SalesOrder'
            or is_saved and kind not in ('DeliveryNote', 'Invoice', 'SalesReturn', 'CreditNote')) as orders
    from chain where step > 0 group by id) found
where d.id = found.id"""


def upgrade() -> None:
    for step in _STEPS.split(";"):
        op.execute(step)
