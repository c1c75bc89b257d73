"""What a document may state: where it goes, whose tax it bears, when it was delivered and what is paid."""

from alembic import op

revision = "0030"
down_revision = "0024"

_CODE = 'text collate "C"'
_STEPS = f"""
alter table documents add ship_to_name text, add ship_to_address text, add ship_to_city text,
    add ship_to_postal_code {_CODE}, add ship_to_region text, add ship_to_country text,
    add customer_order_number text, add tax_country text, add paid_amount numeric, add marketplace {_CODE},
    add needs_shipping boolean, add is_business_order boolean, add hold_reason text,
    add order_number {_CODE}, add despatch_number {_CODE}, add delivery_start date;
alter table document_lines add taxable boolean not null default true, add stated_tax numeric,
    add delivery_date date, add despatch_number {_CODE};
alter table document_lines alter taxable drop default;
alter table companies add late_penalty_terms text, add recovery_fee_terms text, add early_payment_terms text,
    add taxes_at_destination boolean default false, add vat_exempt_reason text,
    add collected_tax_account {_CODE};
alter table companies alter taxes_at_destination drop default;
create table item_rates (
    tenant_id integer not null references tenants (id), company {_CODE} not null, item {_CODE} not null,
    country {_CODE} not null, tax_percent numeric not null, primary key (tenant_id, company, item, country));
update documents set tax_by_rate = (
    select jsonb_agg(tax || jsonb_build_object('is_effective',
        taxes -> (place::int - 1) ->> 'percent' is null and (tax ->> 'tax_amount')::numeric <> 0)
        order by place)
    from jsonb_array_elements(tax_by_rate) with ordinality breakdown(tax, place))
where taxes @? '$[*] ? (@.percent == null && @.amount != null)'"""


def upgrade() -> None:
    for step in _STEPS.split(";"):
        op.execute(step)
