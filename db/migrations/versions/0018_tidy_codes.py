"""One spelling for the codes of items and accounts that look the same.

Stock levels are added up. Accounts are joined unless they contradict each other, since they may then be two
customers: those stay as they are, with their documents. Made documents, invoices and credit notes keep the
spelling that they state beside the one by which they are linked.
"""

import re
from unicodedata import normalize

import sqlalchemy as sa
from alembic import op

revision = "0018"
down_revision = "0017"

_DETAILS = """name address tax_id city postal_code region country email endpoint buyer_reference payment_days
    due_at_month_end tax_category language invoice_format""".split()  # noqa: SIM905
_IS_ISSUED = "(d.batch_id is not null or d.kind in ('Invoice', 'CreditNote'))"

_DOUBTFUL = """select code from (
    select item from document_lines union select item from stock union select item from batch_lines
    union select value from picks, jsonb_each_text(items)
    union select account from documents union select code from accounts) codes(code)
where code ~ '^ | $|[^ -~]'"""

_STEPS = f"""
alter table documents add stated_account text collate "C";
alter table document_lines add stated_item text collate "C";
analyze respelt;

update document_lines l set item = r.tidy, stated_item = case when {_IS_ISSUED} then l.item end
from respelt r, documents d where l.item = r.code and d.id = l.document_id;
update batch_lines set item = r.tidy from respelt r where item = r.code;
update picks set items = (select jsonb_object_agg(key, coalesce(r.tidy, value))
    from jsonb_each_text(items) left join respelt r on r.code = value) where items <> '{{}}';

insert into stock (item, tenant_id, company, branch, on_hand)
select r.tidy, tenant_id, company, branch, sum(on_hand) from stock join respelt r on r.code = item
group by 1, 2, 3, 4
on conflict (item, tenant_id, company, branch) do update set on_hand = stock.on_hand + excluded.on_hand;
delete from stock using respelt r where item = r.code;

with joined as (insert into accounts (tenant_id, company, code, {", ".join(_DETAILS)})
select tenant_id, company, coalesce(r.tidy, a.code),
    {", ".join(f"(array_agg(distinct {name}))[1]" for name in _DETAILS)}
from accounts a left join respelt r using (code) group by 1, 2, 3
having count(r.tidy) > 0 and greatest({", ".join(f"count(distinct {name})" for name in _DETAILS)}) <= 1
on conflict (code, tenant_id, company) do update
    set ({", ".join(_DETAILS)}) = ({", ".join(f"excluded.{name}" for name in _DETAILS)})
returning tenant_id, company, code)
delete from accounts a using respelt r, joined j
where a.code = r.code and (a.tenant_id, a.company, r.tidy) = (j.tenant_id, j.company, j.code);
update documents d set account = r.tidy, stated_account = case when {_IS_ISSUED} then d.account end
from respelt r where d.account = r.code and not exists (
    select from accounts a where (a.tenant_id, a.company, a.code) = (d.tenant_id, d.company, d.account))"""


def _tidy(code: str) -> str:
    plain = normalize("NFC", re.sub("[\xa0\u1680\u2000-\u200a\u202f\u205f\u3000]", " ", code))
    return plain.strip(" \xad\u200b\u200e\u200f\u2060\ufeff") or code


def upgrade() -> None:
    connection = op.get_bind()
    codes = [code for code in connection.exec_driver_sql(_DOUBTFUL).scalars() if _tidy(code) != code]
    op.execute('create temporary table respelt (code text collate "C" primary key, tidy text collate "C")')
    connection.execute(
        sa.text("insert into respelt select * from unnest(cast(:codes as text[]), cast(:tidy as text[]))"),
        {"codes": codes, "tidy": list(map(_tidy, codes))},
    )
    for step in (*_STEPS.split(";\n"), "drop table respelt"):
        connection.exec_driver_sql(step)
