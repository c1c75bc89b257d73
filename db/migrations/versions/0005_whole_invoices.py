"""Accounts, adjustments, tax categories, credit notes and closed periods."""

from alembic import op

revision = "0005"
down_revision = "0004"

_PARTY = """city text, postal_code text collate "C", region text, country text, email text, endpoint text"""

_STEPS = f"""
alter table companies alter tax_id type text collate "C", add {_PARTY.replace(", ", ", add ")},
    add registration_id text collate "C", add contact_name text, add phone text collate "C",
    add iban text collate "C", add bic text collate "C", add currency text collate "C", add footer text,
    add language text, add default_tax_percent numeric, add invoice_format text collate "C",
    add closed_through date;

create table accounts (
    tenant_id integer references tenants, company text collate "C", code text collate "C",
    name text, address text, tax_id text collate "C", {_PARTY},
    buyer_reference text, payment_days integer, due_at_month_end boolean, tax_category text collate "C",
    language text, invoice_format text collate "C", edited_in xid8 default pg_current_xact_id(),
    primary key (code, tenant_id, company));
create index accounts_by_company on accounts (tenant_id, company, (code || ''));

alter table pools add was_rebilled boolean not null default false;

alter table document_lines alter tax_percent drop not null, add amount numeric,
    add tax_category text collate "C", add exact_amount numeric, add order_number text collate "C",
    add buyer_reference text;
update document_lines set amount = net, exact_amount = quantity * unit_price * (100 - discount_percent) * 0.01
where source_line_id is not null;

alter table documents add note text, add delivery_date date, add due_at_month_end boolean,
    add prepaid boolean not null default false, add prices_include_tax boolean not null default false,
    add tax_category text collate "C", add tax_exemption_reason text, add exchange_rate numeric,
    add adjustments jsonb not null default '[]', add taxes jsonb not null default '[]',
    add stated_total numeric, add rounding numeric, add source_number text collate "C", add source_date date,
    add language text, add invoice_format text collate "C", add credit_reason text,
    add rebills boolean not null default false;
update documents d set rounding = round(0, scale(net)),
    tax_by_rate = (select jsonb_agg(tax || jsonb_build_object('category',
            case when tax ->> 'percent' = '0' then 'ZERO_RATED' else 'STANDARD' end) order by position)
        from jsonb_array_elements(tax_by_rate) with ordinality as each(tax, position)),
    (source_number, source_date) = (select min(o.number), min(o.date) from document_lines l
        join document_lines s on s.id = l.source_line_id join documents o on o.id = s.document_id
        where l.document_id = d.id and d.batch_id is not null having count(distinct o.id) = 1);
alter table documents alter rounding set not null, alter prepaid drop default, alter rebills drop default,
    alter prices_include_tax drop default, alter adjustments drop default, alter taxes drop default;

delete from open_documents where kind in ('Invoice', 'CreditNote');

-- A tenant that already makes credit notes its own way gets these switched off, as a second route.
insert into conversions (tenant_id, key, display_name, type, active, source_kind, target_kind,
    pending_quantity_field, action_name, whole_document, exclude_errors, checks_stock, bulk_execution,
    transaction_per_record, chunk_size, max_attempts, max_line_attempts, filters, columns, options, criteria,
    filter_rules)
select t.id, new.key, new.name, 'CONVERT',
    not exists (select from conversions where tenant_id = t.id and target_kind = 'CreditNote'),
    new.kind, 'CreditNote', 'pendingCreditQuantity', 'credit', false, false, false, true, false, 50, 3, 3,
    '[{{"field": "company", "label": "Company"}}, {{"field": "branch", "label": "Branch"}},
        {{"field": "date", "label": "Date"}}, {{"field": "account", "label": "Account"}},
        {{"field": "attributes.route", "label": "Route"}},
        {{"field": "attributes.salesExecutive", "label": "Sales executive"}}]',
    '[{{"field": "number", "label": "Number"}}, {{"field": "date", "label": "Date"}},
        {{"field": "account", "label": "Account"}}, {{"field": "branch", "label": "Branch"}},
        {{"field": "attributes.route", "label": "Route"}}, {{"field": "netAmount", "label": "Net"}}]',
    '[]', '[{{"field": "status", "operator": "IN", "values": ["CONFIRMED"]}}]', '[]'
from tenants t, (values ('sales.invoice-to-credit-note', 'Credit invoices', 'Invoice'),
    ('sales.return-to-credit-note', 'Credit returns', 'SalesReturn')) as new(key, name, kind)
on conflict do nothing
"""


def upgrade() -> None:
    for step in _STEPS.split(";\n"):
        op.get_bind().exec_driver_sql(step)
