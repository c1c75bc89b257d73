"""Closed periods and made documents keep what their files show at the time of the upgrade."""

from alembic import op

revision = "0021"
down_revision = "0020"

_SELLER = """name, address, tax_id, city, postal_code, region, country, email, endpoint, registration_id,
    contact_name, phone, iban, bic, currency, footer, logo_id"""
_LANGUAGE = """coalesce(
    (select language from accounts a where (a.code, a.tenant_id, a.company)
        = (d.account, d.tenant_id, d.company) and d.kind not in ('PurchaseOrder', 'GoodsReceipt')),
    c.language)"""

_STEPS = f"""
create table closings (
    tenant_id integer not null references tenants (id), company text collate "C" not null,
    closed_through date not null, details jsonb not null, primary key (tenant_id, company, closed_through));
insert into closings select tenant_id, code, closed_through, to_jsonb(c) from companies c
where closed_through is not null;
update documents d set language = {_LANGUAGE} from companies c
where (c.tenant_id, c.code) = (d.tenant_id, d.company) and d.batch_id is not null and d.language is null
    and {_LANGUAGE} is not null;
update documents d set language = {_LANGUAGE}, seller = (select to_jsonb(own) from (
    select {_SELLER} from companies where (tenant_id, code) = (d.tenant_id, d.company)) own)
from companies c where (c.tenant_id, c.code) = (d.tenant_id, d.company) and d.batch_id is null
    and d.kind in ('Invoice', 'CreditNote') and d.date <= c.closed_through;
create table removed_lines (
    id bigint not null, document_number text collate "C" not null, kind text collate "C" not null,
    number integer not null, primary key (id))"""


def upgrade() -> None:
    for step in _STEPS.split(";"):
        op.execute(step)
