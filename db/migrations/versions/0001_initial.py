"""The initial tables."""

import sqlalchemy as sa
from alembic import op
from sqlalchemy.dialects import postgresql

revision = "0001"
down_revision = None


def upgrade() -> None:
    op.create_table(
        "batch_lines",
        sa.Column("line_id", sa.BigInteger(), nullable=False),
        sa.Column("batch_id", sa.BigInteger(), nullable=False),
        sa.Column("document_id", sa.BigInteger(), nullable=False),
        sa.Column("result_document_id", sa.BigInteger()),
        sa.Column("created_at", sa.DateTime(timezone=True), server_default=sa.text("now()"), nullable=False),
        sa.Column("completed_at", sa.DateTime(timezone=True)),
        sa.Column("sequence", sa.Integer(), nullable=False),
        sa.Column("line_number", sa.Integer(), nullable=False),
        sa.Column("attempt_count", sa.Integer(), server_default=sa.text("0"), nullable=False),
        sa.Column("document_number", sa.Text(collation="C"), nullable=False),
        sa.Column("item", sa.Text(collation="C"), nullable=False),
        sa.Column("unit", sa.Text(collation="C")),
        sa.Column("status", sa.Text(collation="C"), nullable=False),
        sa.Column("requested_quantity", sa.Numeric(), nullable=False),
        sa.Column("first_quantity", sa.Numeric()),
        sa.Column("processed_quantity", sa.Numeric(), server_default=sa.text("0"), nullable=False),
        sa.Column("reason", sa.Text(collation="C")),
        sa.Column("message", sa.Text()),
        sa.CheckConstraint("processed_quantity <= requested_quantity", name="only_the_reserved_is_converted"),
        sa.PrimaryKeyConstraint("line_id", "batch_id"),
        postgresql_with={"fillfactor": 45},
    )
    op.create_index("batch_lines_in_order", "batch_lines", ["batch_id", "sequence"])
    op.create_table(
        "document_lines",
        sa.Column("id", sa.BigInteger(), sa.Identity(always=False), nullable=False),
        sa.Column("document_id", sa.BigInteger(), nullable=False),
        sa.Column("number", sa.Integer(), nullable=False),
        sa.Column("item", sa.Text(collation="C"), nullable=False),
        sa.Column("description", sa.Text()),
        sa.Column("quantity", sa.Numeric(), nullable=False),
        sa.Column("unit", sa.Text(collation="C")),
        sa.Column("unit_price", sa.Numeric(), nullable=False),
        sa.Column("discount_percent", sa.Numeric(), nullable=False),
        sa.Column("tax_percent", sa.Numeric(), nullable=False),
        sa.Column("stocked", sa.Boolean(), nullable=False),
        sa.Column("net", sa.Numeric(), nullable=False),
        sa.Column("source_line_id", sa.BigInteger()),
        sa.CheckConstraint("quantity > 0", name="quantity_is_positive"),
        sa.PrimaryKeyConstraint("id"),
        sa.UniqueConstraint("document_id", "number"),
    )
    op.create_index(
        "document_lines_by_source",
        "document_lines",
        ["source_line_id"],
        postgresql_where=sa.text("source_line_id is not null"),
    )
    op.create_table(
        "documents",
        sa.Column("id", sa.BigInteger(), sa.Identity(always=False), nullable=False),
        sa.Column("tenant_id", sa.Integer(), nullable=False),
        sa.Column("kind", sa.Text(collation="C"), nullable=False),
        sa.Column("company", sa.Text(collation="C"), nullable=False),
        sa.Column("branch", sa.Text(collation="C"), nullable=False),
        sa.Column("number", sa.Text(collation="C"), nullable=False),
        sa.Column("status", sa.Text(collation="C"), nullable=False),
        sa.Column("date", sa.Date(), nullable=False),
        sa.Column("currency", sa.Text(collation="C"), nullable=False),
        sa.Column("account", sa.Text(collation="C")),
        sa.Column("account_name", sa.Text()),
        sa.Column("account_address", sa.Text()),
        sa.Column("account_tax_id", sa.Text()),
        sa.Column("buyer_reference", sa.Text()),
        sa.Column("payment_days", sa.Integer()),
        sa.Column("attributes", postgresql.JSONB(), nullable=False),
        sa.Column("line_count", sa.Integer(), nullable=False),
        sa.Column("net", sa.Numeric(), nullable=False),
        sa.Column("tax", sa.Numeric(), nullable=False),
        sa.Column("taxes", postgresql.JSONB(), nullable=False),
        sa.Column("source_updated_at", sa.DateTime(timezone=True)),
        sa.Column("created_at", sa.DateTime(timezone=True), server_default=sa.text("now()"), nullable=False),
        sa.Column("batch_id", sa.BigInteger()),
        sa.Column("source_field", sa.Text(collation="C")),
        sa.Column("stock_sign", sa.SmallInteger()),
        sa.Column("series_run", sa.Text(collation="C")),
        sa.Column("serial", sa.BigInteger()),
        sa.Column("seller_name", sa.Text()),
        sa.Column("seller_address", sa.Text()),
        sa.Column("seller_tax_id", sa.Text()),
        sa.PrimaryKeyConstraint("id"),
        sa.UniqueConstraint("number", "tenant_id", "kind", "company"),
    )
    op.create_index(
        "documents_by_batch",
        "documents",
        ["batch_id", "id"],
        postgresql_where=sa.text("batch_id is not null"),
    )
    op.create_index(
        "documents_by_date", "documents", ["tenant_id", "kind", "date", sa.literal_column("(id + 0)")]
    )
    op.create_table(
        "events",
        sa.Column("id", sa.BigInteger(), sa.Identity(always=False), nullable=False),
        sa.Column("tenant_id", sa.Integer(), nullable=False),
        sa.Column("position", sa.BigInteger()),
        sa.Column("type", sa.Text(collation="C"), nullable=False),
        sa.Column("company", sa.Text(collation="C")),
        sa.Column("branch", sa.Text(collation="C")),
        sa.Column("document_ids", postgresql.ARRAY(sa.BigInteger()), nullable=False),
        sa.Column("data", postgresql.JSONB(), nullable=False),
        sa.Column("created_at", sa.DateTime(timezone=True), server_default=sa.text("now()"), nullable=False),
        sa.PrimaryKeyConstraint("id"),
    )
    op.create_index("events_in_order", "events", ["tenant_id", "position"], unique=True)
    op.create_table(
        "open_documents",
        sa.Column("document_id", sa.BigInteger(), nullable=False),
        sa.Column("field", sa.Text(collation="C"), nullable=False),
        sa.Column("tenant_id", sa.Integer(), nullable=False),
        sa.Column("kind", sa.Text(collation="C"), nullable=False),
        sa.Column("company", sa.Text(collation="C"), nullable=False),
        sa.Column("branch", sa.Text(collation="C"), nullable=False),
        sa.Column("date", sa.Date(), nullable=False),
        sa.PrimaryKeyConstraint("document_id", "field"),
    )
    op.create_index(
        "open_documents_by_branch",
        "open_documents",
        ["tenant_id", "kind", "field", "company", "branch", "date", sa.literal_column("(document_id + 0)")],
    )
    op.create_index(
        "open_documents_by_date",
        "open_documents",
        ["tenant_id", "kind", "field", "date", sa.literal_column("(document_id + 0)")],
    )
    op.create_table(
        "picks",
        sa.Column("batch_id", sa.BigInteger(), nullable=False),
        sa.Column("date", sa.Date(), nullable=False),
        sa.Column("document_id", sa.BigInteger(), nullable=False),
        sa.Column("part", sa.Integer(), nullable=False),
        sa.Column("line_count", sa.Integer(), nullable=False),
        sa.Column("whole", sa.Boolean(), nullable=False),
        sa.Column("lines", postgresql.JSONB(), nullable=False),
        sa.PrimaryKeyConstraint("batch_id", "date", "document_id", "part"),
    )
    op.create_table(
        "pools",
        sa.Column("line_id", sa.BigInteger(), nullable=False),
        sa.Column("field", sa.Text(collation="C"), nullable=False),
        sa.Column("quantity", sa.Numeric(), nullable=False),
        sa.Column("converted", sa.Numeric(), server_default=sa.text("0"), nullable=False),
        sa.Column("elsewhere", sa.Numeric(), server_default=sa.text("0"), nullable=False),
        sa.Column("held", sa.Numeric(), server_default=sa.text("0"), nullable=False),
        sa.Column("billed_amount", sa.Numeric(), server_default=sa.text("0"), nullable=False),
        sa.Column("billed_net", sa.Numeric(), server_default=sa.text("0"), nullable=False),
        sa.CheckConstraint("converted + elsewhere <= quantity", name="nothing_is_converted_twice"),
        sa.CheckConstraint("converted >= 0 and elsewhere >= 0 and held >= 0", name="pool_is_not_negative"),
        sa.PrimaryKeyConstraint("line_id", "field"),
    )
    op.create_index("pools_held", "pools", ["line_id"], postgresql_where=sa.text("held > 0"))
    op.create_table(
        "stock",
        sa.Column("item", sa.Text(collation="C"), nullable=False),
        sa.Column("tenant_id", sa.Integer(), nullable=False),
        sa.Column("company", sa.Text(collation="C"), nullable=False),
        sa.Column("branch", sa.Text(collation="C"), nullable=False),
        sa.Column("on_hand", sa.Numeric(), nullable=False),
        sa.CheckConstraint("on_hand >= 0", name="stock_is_not_negative"),
        sa.PrimaryKeyConstraint("item", "tenant_id", "company", "branch"),
        postgresql_with={"fillfactor": 50},
    )
    op.create_table(
        "tenants",
        sa.Column("id", sa.Integer(), sa.Identity(always=False), nullable=False),
        sa.Column("name", sa.Text(collation="C"), nullable=False),
        sa.Column("time_zone", sa.Text(), nullable=False),
        sa.Column("conversions_enabled", sa.Boolean(), server_default=sa.text("true"), nullable=False),
        sa.Column(
            "last_turn_at", sa.DateTime(timezone=True), server_default=sa.text("now()"), nullable=False
        ),
        sa.Column(
            "reconciled_at", sa.DateTime(timezone=True), server_default=sa.text("now()"), nullable=False
        ),
        sa.PrimaryKeyConstraint("id"),
        sa.UniqueConstraint("name"),
    )
    op.create_table(
        "branches",
        sa.Column("tenant_id", sa.Integer(), nullable=False),
        sa.Column("company", sa.Text(collation="C"), nullable=False),
        sa.Column("branch", sa.Text(collation="C"), nullable=False),
        sa.ForeignKeyConstraint(
            ["tenant_id"],
            ["tenants.id"],
        ),
        sa.PrimaryKeyConstraint("tenant_id", "company", "branch"),
    )
    op.create_table(
        "companies",
        sa.Column("tenant_id", sa.Integer(), nullable=False),
        sa.Column("code", sa.Text(collation="C"), nullable=False),
        sa.Column("name", sa.Text()),
        sa.Column("address", sa.Text()),
        sa.Column("tax_id", sa.Text()),
        sa.Column("payment_days", sa.Integer()),
        sa.Column("time_zone", sa.Text()),
        sa.ForeignKeyConstraint(
            ["tenant_id"],
            ["tenants.id"],
        ),
        sa.PrimaryKeyConstraint("tenant_id", "code"),
    )
    op.create_table(
        "conversions",
        sa.Column("tenant_id", sa.Integer(), nullable=False),
        sa.Column("key", sa.Text(collation="C"), nullable=False),
        sa.Column("display_name", sa.Text(), nullable=False),
        sa.Column("type", sa.Text(collation="C"), nullable=False),
        sa.Column("active", sa.Boolean(), nullable=False),
        sa.Column("source_kind", sa.Text(collation="C"), nullable=False),
        sa.Column("target_kind", sa.Text(collation="C")),
        sa.Column("pending_quantity_field", sa.Text(collation="C")),
        sa.Column("action_name", sa.Text(collation="C")),
        sa.Column("report", sa.Text(collation="C")),
        sa.Column("whole_document", sa.Boolean(), nullable=False),
        sa.Column("exclude_errors", sa.Boolean(), nullable=False),
        sa.Column("checks_stock", sa.Boolean(), nullable=False),
        sa.Column("bulk_execution", sa.Boolean(), nullable=False),
        sa.Column("transaction_per_record", sa.Boolean(), nullable=False),
        sa.Column("sync_staging_limit", sa.Integer()),
        sa.Column("chunk_size", sa.Integer(), nullable=False),
        sa.Column("max_attempts", sa.Integer(), nullable=False),
        sa.Column("max_line_attempts", sa.Integer(), nullable=False),
        sa.Column("filters", postgresql.JSONB(), nullable=False),
        sa.Column("columns", postgresql.JSONB(), nullable=False),
        sa.Column("options", postgresql.JSONB(), nullable=False),
        sa.Column("criteria", postgresql.JSONB(), nullable=False),
        sa.Column("filter_rules", postgresql.JSONB(), nullable=False),
        sa.ForeignKeyConstraint(
            ["tenant_id"],
            ["tenants.id"],
        ),
        sa.PrimaryKeyConstraint("tenant_id", "key"),
    )
    op.create_table(
        "event_heads",
        sa.Column("tenant_id", sa.Integer(), nullable=False),
        sa.Column("position", sa.BigInteger(), server_default=sa.text("0"), nullable=False),
        sa.ForeignKeyConstraint(
            ["tenant_id"],
            ["tenants.id"],
        ),
        sa.PrimaryKeyConstraint("tenant_id"),
    )
    op.create_table(
        "job_runs",
        sa.Column("id", sa.BigInteger(), sa.Identity(always=False), nullable=False),
        sa.Column("tenant_id", sa.Integer(), nullable=False),
        sa.Column("kind", sa.Text(collation="C"), nullable=False),
        sa.Column("status", sa.Text(collation="C"), nullable=False),
        sa.Column("subject", sa.Text(), nullable=False),
        sa.Column("batch_id", sa.BigInteger()),
        sa.Column("conversion_key", sa.Text(collation="C")),
        sa.Column("company", sa.Text(collation="C")),
        sa.Column("branch", sa.Text(collation="C")),
        sa.Column("worker", sa.Text(), nullable=False),
        sa.Column("message", sa.Text()),
        sa.Column("started_at", sa.DateTime(timezone=True), server_default=sa.text("now()"), nullable=False),
        sa.Column("finished_at", sa.DateTime(timezone=True)),
        sa.ForeignKeyConstraint(
            ["tenant_id"],
            ["tenants.id"],
        ),
        sa.PrimaryKeyConstraint("id"),
    )
    op.create_index("job_runs_by_tenant", "job_runs", ["tenant_id", "id"])
    op.create_table(
        "prints",
        sa.Column("token", sa.Text(collation="C"), nullable=False),
        sa.Column("tenant_id", sa.Integer(), nullable=False),
        sa.Column("conversion_key", sa.Text(collation="C"), nullable=False),
        sa.Column("document_ids", postgresql.ARRAY(sa.BigInteger()), nullable=False),
        sa.Column("created_at", sa.DateTime(timezone=True), server_default=sa.text("now()"), nullable=False),
        sa.ForeignKeyConstraint(
            ["tenant_id"],
            ["tenants.id"],
        ),
        sa.PrimaryKeyConstraint("token"),
    )
    op.create_table(
        "series",
        sa.Column("tenant_id", sa.Integer(), nullable=False),
        sa.Column("company", sa.Text(collation="C"), nullable=False),
        sa.Column("kind", sa.Text(collation="C"), nullable=False),
        sa.Column("pattern", sa.Text(), nullable=False),
        sa.Column("width", sa.Integer(), nullable=False),
        sa.Column("first_number", sa.BigInteger(), nullable=False),
        sa.Column("yearly_restart", sa.Boolean(), nullable=False),
        sa.Column("edition", sa.Integer(), server_default=sa.text("0"), nullable=False),
        sa.Column("issued", postgresql.JSONB(), server_default=sa.text("'{}'"), nullable=False),
        sa.ForeignKeyConstraint(
            ["tenant_id"],
            ["tenants.id"],
        ),
        sa.PrimaryKeyConstraint("tenant_id", "company", "kind"),
        postgresql_with={"fillfactor": 30},
    )
    op.create_table(
        "users",
        sa.Column("id", sa.BigInteger(), sa.Identity(always=False), nullable=False),
        sa.Column("tenant_id", sa.Integer(), nullable=False),
        sa.Column("name", sa.Text(), nullable=False),
        sa.Column("identity", sa.Text(collation="C"), nullable=False),
        sa.ForeignKeyConstraint(
            ["tenant_id"],
            ["tenants.id"],
        ),
        sa.PrimaryKeyConstraint("id"),
        sa.UniqueConstraint("tenant_id", "identity"),
    )
    op.create_table(
        "webhooks",
        sa.Column("id", sa.BigInteger(), sa.Identity(always=False), nullable=False),
        sa.Column("tenant_id", sa.Integer(), nullable=False),
        sa.Column("url", sa.Text(), nullable=False),
        sa.Column("label", sa.Text()),
        sa.Column("event_types", postgresql.ARRAY(sa.Text()), nullable=False),
        sa.Column("active", sa.Boolean(), nullable=False),
        sa.Column("secret", sa.Text(), nullable=False),
        sa.Column("previous_secret", sa.Text()),
        sa.Column("previous_secret_expires_at", sa.DateTime(timezone=True)),
        sa.Column("position", sa.BigInteger(), nullable=False),
        sa.Column("created_at", sa.DateTime(timezone=True), server_default=sa.text("now()"), nullable=False),
        sa.ForeignKeyConstraint(
            ["tenant_id"],
            ["tenants.id"],
        ),
        sa.PrimaryKeyConstraint("id"),
    )
    op.create_index("webhooks_by_tenant", "webhooks", ["tenant_id", "id"])
    op.create_table(
        "batches",
        sa.Column("id", sa.BigInteger(), sa.Identity(always=False), nullable=False),
        sa.Column("tenant_id", sa.Integer(), nullable=False),
        sa.Column("number", sa.Text(collation="C"), nullable=False),
        sa.Column("label", sa.Text(), nullable=False),
        sa.Column("conversion_key", sa.Text(collation="C"), nullable=False),
        sa.Column("action_name", sa.Text(collation="C")),
        sa.Column("source_kind", sa.Text(collation="C"), nullable=False),
        sa.Column("target_kind", sa.Text(collation="C"), nullable=False),
        sa.Column("pending_quantity_field", sa.Text(collation="C"), nullable=False),
        sa.Column("company", sa.Text(collation="C")),
        sa.Column("branch", sa.Text(collation="C")),
        sa.Column("submission_key", sa.Text(collation="C"), nullable=False),
        sa.Column("options", postgresql.JSONB(), nullable=False),
        sa.Column("payload", postgresql.JSONB(), nullable=False),
        sa.Column("matching", postgresql.JSONB()),
        sa.Column("document_date", sa.Date(), nullable=False),
        sa.Column("priority", sa.Integer(), nullable=False),
        sa.Column("chunk_size", sa.Integer(), nullable=False),
        sa.Column("max_attempts", sa.Integer(), nullable=False),
        sa.Column("max_line_attempts", sa.Integer(), nullable=False),
        sa.Column("run_at", sa.DateTime(timezone=True)),
        sa.Column("created_by", sa.BigInteger(), nullable=False),
        sa.Column("created_at", sa.DateTime(timezone=True), server_default=sa.text("now()"), nullable=False),
        sa.Column("version", sa.Integer(), server_default=sa.text("0"), nullable=False),
        sa.Column("updated_at", sa.DateTime(timezone=True), server_default=sa.text("now()"), nullable=False),
        sa.Column("pending_lines", sa.Integer(), server_default=sa.text("0"), nullable=False),
        sa.Column("succeeded_lines", sa.Integer(), server_default=sa.text("0"), nullable=False),
        sa.Column("failed_lines", sa.Integer(), server_default=sa.text("0"), nullable=False),
        sa.Column("skipped_lines", sa.Integer(), server_default=sa.text("0"), nullable=False),
        sa.Column("cancelled_lines", sa.Integer(), server_default=sa.text("0"), nullable=False),
        sa.Column("short_lines", sa.Integer(), server_default=sa.text("0"), nullable=False),
        sa.Column("requested_quantity", sa.Numeric(), server_default=sa.text("0"), nullable=False),
        sa.Column("processed_quantity", sa.Numeric(), server_default=sa.text("0"), nullable=False),
        sa.Column("status", sa.Text(collation="C"), server_default=sa.text("'DRAFT'"), nullable=False),
        sa.Column(
            "processing_mode",
            sa.Text(collation="C"),
            server_default=sa.text("'RECORD_LEVEL'"),
            nullable=False,
        ),
        sa.Column("modified_by", sa.BigInteger(), nullable=False),
        sa.Column("error_message", sa.Text()),
        sa.Column("failure", sa.Text(collation="C")),
        sa.Column("task", sa.Text(collation="C")),
        sa.Column("due_at", sa.DateTime(timezone=True)),
        sa.Column(
            "last_turn_at", sa.DateTime(timezone=True), server_default=sa.text("now()"), nullable=False
        ),
        sa.Column("attempt_count", sa.Integer(), server_default=sa.text("0"), nullable=False),
        sa.Column("next_attempt_at", sa.DateTime(timezone=True)),
        sa.Column("job_run_id", sa.BigInteger()),
        sa.Column("lease_owner", sa.Text()),
        sa.Column("lease_expires_at", sa.DateTime(timezone=True)),
        sa.Column("lease_token", sa.Integer(), server_default=sa.text("0"), nullable=False),
        sa.Column("last_sequence", sa.Integer(), server_default=sa.text("0"), nullable=False),
        sa.Column("cursor", sa.Integer(), server_default=sa.text("0"), nullable=False),
        sa.Column("hand_first", sa.Integer(), server_default=sa.text("0"), nullable=False),
        sa.Column("hand_last", sa.Integer(), server_default=sa.text("0"), nullable=False),
        sa.Column("careful_until", sa.Integer(), server_default=sa.text("0"), nullable=False),
        sa.Column("retry_after", sa.Integer()),
        sa.Column("void_after", sa.BigInteger(), server_default=sa.text("0"), nullable=False),
        sa.Column("void_holds_sources", sa.Boolean(), server_default=sa.text("false"), nullable=False),
        sa.Column("void_refusals", sa.Integer(), server_default=sa.text("0"), nullable=False),
        sa.Column("void_message", sa.Text()),
        sa.Column("needs_sorting", sa.Boolean(), server_default=sa.text("false"), nullable=False),
        sa.Column("has_deleted_lines", sa.Boolean(), server_default=sa.text("false"), nullable=False),
        sa.Column("running_since", sa.DateTime(timezone=True)),
        sa.Column("ended_before_running", sa.Integer(), server_default=sa.text("0"), nullable=False),
        sa.Column("queued_at", sa.DateTime(timezone=True)),
        sa.Column("started_at", sa.DateTime(timezone=True)),
        sa.Column("completed_at", sa.DateTime(timezone=True)),
        sa.Column(
            "quiet_since", sa.DateTime(timezone=True), server_default=sa.text("'infinity'"), nullable=False
        ),
        sa.CheckConstraint("pending_lines >= 0 and failed_lines >= 0", name="counters_are_not_negative"),
        sa.ForeignKeyConstraint(
            ["created_by"],
            ["users.id"],
        ),
        sa.ForeignKeyConstraint(
            ["modified_by"],
            ["users.id"],
        ),
        sa.ForeignKeyConstraint(
            ["tenant_id"],
            ["tenants.id"],
        ),
        sa.PrimaryKeyConstraint("id"),
        sa.UniqueConstraint("tenant_id", "number"),
        postgresql_with={"fillfactor": 50},
    )
    op.create_index("batches_by_activity", "batches", ["tenant_id", "quiet_since"])
    op.create_index("batches_by_tenant", "batches", ["tenant_id", "id"])
    op.create_index("batches_due", "batches", ["due_at"], postgresql_where=sa.text("due_at is not null"))
    op.create_table(
        "credentials",
        sa.Column("id", sa.BigInteger(), sa.Identity(always=False), nullable=False),
        sa.Column("tenant_id", sa.Integer(), nullable=False),
        sa.Column("user_id", sa.BigInteger(), nullable=False),
        sa.Column("secret_hash", sa.LargeBinary()),
        sa.Column("hint", sa.Text()),
        sa.Column("role", sa.Text(collation="C"), nullable=False),
        sa.Column("scopes", postgresql.JSONB()),
        sa.Column("conversions", postgresql.ARRAY(sa.Text())),
        sa.Column("default_company", sa.Text(collation="C")),
        sa.Column("default_branch", sa.Text(collation="C")),
        sa.Column("expires_at", sa.DateTime(timezone=True)),
        sa.Column("revoked_at", sa.DateTime(timezone=True)),
        sa.Column("token_issued_at", sa.DateTime(timezone=True)),
        sa.Column("created_at", sa.DateTime(timezone=True), server_default=sa.text("now()"), nullable=False),
        sa.ForeignKeyConstraint(
            ["tenant_id"],
            ["tenants.id"],
        ),
        sa.ForeignKeyConstraint(
            ["user_id"],
            ["users.id"],
        ),
        sa.PrimaryKeyConstraint("id"),
        sa.UniqueConstraint("secret_hash"),
    )
    op.create_index("credentials_by_user", "credentials", ["user_id"])
    op.create_index(
        "credentials_one_per_oidc_user",
        "credentials",
        ["user_id"],
        unique=True,
        postgresql_where=sa.text("secret_hash is null"),
    )
    op.create_table(
        "submissions",
        sa.Column("user_id", sa.BigInteger(), nullable=False),
        sa.Column("key", sa.Text(collation="C"), nullable=False),
        sa.Column("part", sa.Integer(), nullable=False),
        sa.Column("terms", sa.LargeBinary(), nullable=False),
        sa.Column("selection", sa.LargeBinary(), nullable=False),
        sa.Column("batch_ids", postgresql.ARRAY(sa.BigInteger()), nullable=False),
        sa.Column("receipt", postgresql.JSONB(), nullable=False),
        sa.Column("created_at", sa.DateTime(timezone=True), server_default=sa.text("now()"), nullable=False),
        sa.ForeignKeyConstraint(
            ["user_id"],
            ["users.id"],
        ),
        sa.PrimaryKeyConstraint("user_id", "key", "part"),
    )
    op.create_table(
        "webhook_deliveries",
        sa.Column("id", sa.BigInteger(), sa.Identity(always=False), nullable=False),
        sa.Column("webhook_id", sa.BigInteger(), nullable=False),
        sa.Column("event_id", sa.BigInteger(), nullable=False),
        sa.Column(
            "message_id",
            sa.Text(collation="C"),
            server_default=sa.text("('msg_'::text || gen_random_uuid())"),
            nullable=False,
        ),
        sa.Column("status", sa.Text(collation="C"), server_default=sa.text("'PENDING'"), nullable=False),
        sa.Column("attempt_count", sa.Integer(), server_default=sa.text("0"), nullable=False),
        sa.Column("next_attempt_at", sa.DateTime(timezone=True)),
        sa.Column("last_attempt_at", sa.DateTime(timezone=True)),
        sa.Column("response_status", sa.Integer()),
        sa.Column("error", sa.Text()),
        sa.Column("created_at", sa.DateTime(timezone=True), server_default=sa.text("now()"), nullable=False),
        sa.ForeignKeyConstraint(["webhook_id"], ["webhooks.id"], ondelete="CASCADE"),
        sa.PrimaryKeyConstraint("id"),
    )
    op.create_index(
        "webhook_deliveries_due",
        "webhook_deliveries",
        ["webhook_id", "next_attempt_at", "id"],
        postgresql_where=sa.text("next_attempt_at is not null"),
    )
    op.create_index(
        "webhook_deliveries_ended",
        "webhook_deliveries",
        ["last_attempt_at"],
        postgresql_where=sa.text("next_attempt_at is null"),
    )
    op.create_index("webhook_deliveries_in_order", "webhook_deliveries", ["webhook_id", "id"])
    op.create_table(
        "batch_problems",
        sa.Column("batch_id", sa.BigInteger(), nullable=False),
        sa.Column("reason", sa.Text(collation="C"), nullable=False),
        sa.Column("lines", sa.Integer(), nullable=False),
        sa.Column("example", sa.Text(), nullable=False),
        sa.ForeignKeyConstraint(["batch_id"], ["batches.id"], ondelete="CASCADE"),
        sa.PrimaryKeyConstraint("batch_id", "reason"),
    )
    op.create_table(
        "schedules",
        sa.Column("tenant_id", sa.Integer(), nullable=False),
        sa.Column("key", sa.Text(collation="C"), nullable=False),
        sa.Column("conversion_key", sa.Text(collation="C"), nullable=False),
        sa.Column("label", sa.Text()),
        sa.Column("cron", sa.Text(), nullable=False),
        sa.Column("time_zone", sa.Text()),
        sa.Column("active", sa.Boolean(), nullable=False),
        sa.Column("filter", postgresql.JSONB(), nullable=False),
        sa.Column("filter_rules", postgresql.JSONB()),
        sa.Column("options", postgresql.JSONB()),
        sa.Column("scopes", postgresql.JSONB()),
        sa.Column("owner_id", sa.BigInteger(), nullable=False),
        sa.Column("credential_id", sa.BigInteger(), nullable=False),
        sa.Column("next_run_at", sa.DateTime(timezone=True)),
        sa.Column("last_run_at", sa.DateTime(timezone=True)),
        sa.Column("last_error", sa.Text()),
        sa.ForeignKeyConstraint(
            ["credential_id"],
            ["credentials.id"],
        ),
        sa.ForeignKeyConstraint(
            ["owner_id"],
            ["users.id"],
        ),
        sa.ForeignKeyConstraint(
            ["tenant_id"],
            ["tenants.id"],
        ),
        sa.PrimaryKeyConstraint("tenant_id", "key"),
    )
    op.create_index(
        "schedules_due", "schedules", ["next_run_at"], postgresql_where=sa.text("next_run_at is not null")
    )
