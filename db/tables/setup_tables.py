"""What admins set up, and who may call."""

from sqlalchemy import (
    BigInteger,
    Boolean,
    ForeignKey,
    Index,
    Integer,
    LargeBinary,
    Numeric,
    PrimaryKeyConstraint,
    Table,
    Text,
    UniqueConstraint,
    text,
)
from sqlalchemy.dialects.postgresql import ARRAY, JSONB

from db.model.access import Grant
from db.model.conversions import ConversionRow
from db.model.setup import AccountRow, CompanyRow, ExchangeRate
from db.tables.columns import (
    Code,
    Moment,
    columns_of,
    counter,
    identity,
    metadata,
    optional,
    required,
    stamp,
    tenant,
    user,
    written_in,
)

tenants = Table(
    "tenants",
    metadata,
    identity(Integer),
    required("name", Code),
    required("time_zone", Text),
    required("conversions_enabled", Boolean, default="true"),
    stamp("last_turn_at"),
    stamp("reconciled_at"),
    # Of the last document that was made while no return could name an invoice.
    required("last_id_before_refunds", BigInteger, default="0"),
    UniqueConstraint("name"),
)

users = Table(
    "users",
    metadata,
    identity(),
    tenant(),
    required("name", Text),
    required("identity", Code),  # "key:" and the name, or "oidc:", the issuer, "#" and the subject
    UniqueConstraint("tenant_id", "identity"),
)

# An API key, or without a hash the rights that an OIDC user's token last carried.
credentials = Table(
    "credentials",
    metadata,
    identity(),
    tenant(),
    user("user_id"),
    optional("secret_hash", LargeBinary),
    optional("hint", Text),
    *columns_of(Grant, optional("conversions", ARRAY(Text)), codes="default_company default_branch"),
    optional("revoked_at", Moment),
    optional("token_issued_at", Moment),  # of the token that these rights came from
    stamp("created_at"),
    UniqueConstraint("secret_hash"),
    Index("credentials_by_user", "user_id"),
    Index(
        "credentials_one_per_oidc_user", "user_id", unique=True, postgresql_where=text("secret_hash is null")
    ),
)

request_keys = Table(
    "request_keys",
    metadata,
    user("user_id"),
    required("digest", LargeBinary),  # of the key, and of the work that was done under it
    required("outcome", JSONB),
    PrimaryKeyConstraint("user_id", "digest"),
)

companies = Table(
    "companies",
    metadata,
    tenant(),
    *columns_of(CompanyRow, without="branches"),
    PrimaryKeyConstraint("tenant_id", "code"),
)

logos = Table(
    "logos",
    metadata,
    tenant(),
    required("id", Code),
    required("png", LargeBinary),
    PrimaryKeyConstraint("tenant_id", "id"),
)

accounts = Table(
    "accounts",
    metadata,
    tenant(),
    *columns_of(AccountRow),
    written_in("edited_in"),
    PrimaryKeyConstraint("code", "tenant_id", "company"),
    Index("accounts_by_company", "tenant_id", "company", text("(code || '')")),
)

item_rates = Table(
    "item_rates",
    metadata,
    tenant(),
    required("company", Code),
    required("item", Code),
    required("country", Code),  # empty for the company's own
    required("tax_percent", Numeric),
    PrimaryKeyConstraint("tenant_id", "company", "item", "country"),
)

exchange_rates = Table(
    "exchange_rates",
    metadata,
    tenant(),
    *columns_of(ExchangeRate),
    PrimaryKeyConstraint("tenant_id", "company", "currency", "month"),
)

import_layouts = Table(
    "import_layouts",
    metadata,
    tenant(),
    required("key", Code),
    required("name", Text),
    required("subject", Code),
    required("headers", ARRAY(Text)),
    required("options", JSONB),
    PrimaryKeyConstraint("tenant_id", "key"),
)

branches = Table(
    "branches",
    metadata,
    tenant(),
    required("company", Code),
    required("branch", Code),
    PrimaryKeyConstraint("tenant_id", "company", "branch"),
)

series = Table(
    "series",
    metadata,
    tenant(),
    required("company", Code),  # empty for the tenant's batch numbers
    required("kind", Code),
    required("pattern", Text),
    required("width", Integer),
    required("first_number", BigInteger),
    required("yearly_restart", Boolean),
    counter("edition"),  # grows when an admin changes the series
    required("issued", JSONB, default="'{}'"),  # how many numbers, by year or under "all"
    required("year_start_month", Integer, default="1"),
    required("starts", JSONB, default="'{}'"),  # the years that do not begin at first_number
    optional("moved_in_year", Integer),
    PrimaryKeyConstraint("tenant_id", "company", "kind"),
    postgresql_with={"fillfactor": 30},
)

conversions = Table(
    "conversions",
    metadata,
    tenant(),
    *columns_of(
        ConversionRow,
        codes="key source_kind target_kind pending_quantity_field action_name report",
        without="switched_on",
    ),
    PrimaryKeyConstraint("tenant_id", "key"),
)

schedules = Table(
    "schedules",
    metadata,
    tenant(),
    required("key", Code),
    required("conversion_key", Code),
    optional("label", Text),
    required("cron", Text),
    optional("time_zone", Text),
    required("active", Boolean),
    required("filter", JSONB),
    optional("filter_rules", JSONB),
    optional("options", JSONB),
    optional("scopes", JSONB),
    user("owner_id"),
    required("credential_id", BigInteger, ForeignKey("credentials.id")),
    optional("next_run_at", Moment),
    optional("last_run_at", Moment),
    optional("last_error", Text),
    optional("last_batch_ids", ARRAY(BigInteger)),
    optional("after", Code),
    PrimaryKeyConstraint("tenant_id", "key"),
    Index("schedules_following", "tenant_id", "after", postgresql_where=text("after is not null")),
    Index("schedules_due", "next_run_at", postgresql_where=text("next_run_at is not null")),
)
