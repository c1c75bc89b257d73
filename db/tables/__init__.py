"""Every table. Rows that are written by the thousand have no foreign keys: the auditor checks those links."""

from db.tables.activity_table import activity
from db.tables.batch_tables import batch_lines, batch_problems, batches, job_runs, picks, submissions
from db.tables.columns import metadata
from db.tables.confirmation_tables import confirmations, rejected_confirmations
from db.tables.correction_tables import billed_differences
from db.tables.document_tables import (
    attribute_names,
    deleted_documents,
    document_lines,
    documents,
    open_documents,
    pools,
    prints,
    stock,
)
from db.tables.drop_tables import drops, sent_back
from db.tables.history_tables import closings, rate_editions, removed_lines
from db.tables.import_tables import exported_versions
from db.tables.outbox_tables import (
    event_heads,
    events,
    mail_server,
    mails,
    webhook_attempts,
    webhook_deliveries,
    webhooks,
)
from db.tables.posting_tables import outside_counts, posting_places, posting_systems, postings, unposted
from db.tables.schedule_tables import waiting_runs
from db.tables.setup_tables import (
    accounts,
    branches,
    companies,
    conversions,
    credentials,
    exchange_rates,
    import_layouts,
    item_rates,
    logos,
    request_keys,
    schedules,
    series,
    tenants,
    users,
)

__all__ = [
    "accounts",
    "activity",
    "attribute_names",
    "batch_lines",
    "batch_problems",
    "batches",
    "billed_differences",
    "branches",
    "closings",
    "companies",
    "confirmations",
    "conversions",
    "credentials",
    "deleted_documents",
    "document_lines",
    "documents",
    "drops",
    "event_heads",
    "events",
    "exchange_rates",
    "exported_versions",
    "import_layouts",
    "item_rates",
    "job_runs",
    "logos",
    "mail_server",
    "mails",
    "metadata",
    "open_documents",
    "outside_counts",
    "picks",
    "pools",
    "posting_places",
    "posting_systems",
    "postings",
    "prints",
    "rate_editions",
    "rejected_confirmations",
    "removed_lines",
    "request_keys",
    "schedules",
    "sent_back",
    "series",
    "stock",
    "submissions",
    "tenants",
    "unposted",
    "users",
    "waiting_runs",
    "webhook_attempts",
    "webhook_deliveries",
    "webhooks",
]
