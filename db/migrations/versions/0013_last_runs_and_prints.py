"""The batches of a schedule's last run, a print's progress, and a definition that prints credit notes."""

from alembic import op

revision = "0013"
down_revision = "0012"

_PRINT_CREDIT_NOTES = """
insert into conversions (tenant_id, key, display_name, type, active, source_kind, report, whole_document,
    exclude_errors, checks_stock, bulk_execution, transaction_per_record, chunk_size, max_attempts,
    max_line_attempts, filters, columns, options, criteria, filter_rules)
select id, 'sales.print-credit-note', 'Print credit notes', 'PRINT', true, 'CreditNote', 'invoice', false,
    false, false, true, false, 50, 3, 3,
    '[{"field": "company", "label": "Company"}, {"field": "branch", "label": "Branch"},
        {"field": "date", "label": "Date"}, {"field": "account", "label": "Account"},
        {"field": "attributes.route", "label": "Route"},
        {"field": "attributes.salesExecutive", "label": "Sales executive"}]',
    '[{"field": "number", "label": "Number"}, {"field": "date", "label": "Date"},
        {"field": "account", "label": "Account"}, {"field": "branch", "label": "Branch"},
        {"field": "attributes.route", "label": "Route"}, {"field": "netAmount", "label": "Net"}]',
    '[]', '[{"field": "status", "operator": "IN", "values": ["CONFIRMED"]}]', '[]'
from tenants
on conflict do nothing
"""


def upgrade() -> None:
    op.execute("alter table schedules add last_batch_ids bigint[]")
    op.execute("alter table prints add typeset integer not null default 0")
    op.get_bind().exec_driver_sql(_PRINT_CREDIT_NOTES)
