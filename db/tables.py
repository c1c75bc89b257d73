"""Every table. Rows that are written by the thousand have no foreign keys: the auditor checks those links."""

import datetime as dt
from decimal import Decimal
from enum import Enum
from typing import Any

from sqlalchemy import (
    BigInteger,
    Boolean,
    CheckConstraint,
    Column,
    Computed,
    Date,
    DateTime,
    ForeignKey,
    Identity,
    Index,
    Integer,
    LargeBinary,
    MetaData,
    Numeric,
    PrimaryKeyConstraint,
    SmallInteger,
    Table,
    Text,
    UniqueConstraint,
    text,
)
from sqlalchemy.dialects.postgresql import ARRAY, JSONB
from sqlalchemy.types import UserDefinedType

from db.model.access import Grant
from db.model.batches import Counters, State, Terms
from db.model.codes import WINDING_DOWN
from db.model.conversions import ConversionRow
from db.model.documents import GivenHeader, GivenLine
from db.model.fields import Form, declared
from db.model.setup import AccountRow, CompanyRow

metadata = MetaData()

Code = Text(collation="C")  # compared byte by byte: fast, and the same on every server
Moment = DateTime(timezone=True)


class TransactionId(UserDefinedType[int]):
    cache_ok = True

    def get_col_spec(self, **options: Any) -> str:
        return "xid8"


def required(name: str, type_: Any, *args: Any, default: str | None = None) -> Column[Any]:
    return Column(name, type_, *args, nullable=False, server_default=text(default) if default else None)


def optional(name: str, type_: Any, *args: Any) -> Column[Any]:
    return Column(name, type_, *args)


def columns_of(shape: type[Any], *own: Column[Any], codes: str = "", without: str = "") -> list[Column[Any]]:
    """A column for each field. `own` and `codes` give what the annotations do not say."""
    types = {str: Text, int: Integer, bool: Boolean, Decimal: Numeric, dt.date: Date, dt.datetime: Moment}
    columns = {}
    for field in declared(shape):
        is_code = (
            field.form in (Form.CODE, Form.CURRENCY)
            or issubclass(field.type, Enum)
            or field.name in codes.split()
        )
        type_: Any = Code if is_code else types.get(field.type, JSONB)
        if field.name != without:
            columns[field.name] = Column(field.name, type_, nullable=field.is_nullable)
    return [*(columns | {column.name: column for column in own}).values()]


def identity(type_: Any = BigInteger) -> Column[Any]:
    return Column("id", type_, Identity(), primary_key=True)


def tenant() -> Column[Any]:
    return required("tenant_id", Integer, ForeignKey("tenants.id"))


def user(name: str) -> Column[Any]:
    return required(name, BigInteger, ForeignKey("users.id"))


def stamp(name: str) -> Column[Any]:
    return required(name, Moment, default="now()")


def written_in(name: str) -> Column[Any]:
    """The transaction that last changed something, which tells whether a preview saw the change."""
    return Column(name, TransactionId, server_default=text("pg_current_xact_id()"))


def counter(name: str, type_: Any = Integer) -> Column[Any]:
    return required(name, type_, default="0")


def attempts() -> list[Column[Any]]:
    """What every delivery from the outbox has."""
    return [
        required("status", Code, default="'PENDING'"),
        counter("attempt_count"),
        optional("next_attempt_at", Moment),  # during an attempt, the end of its lease
        optional("last_attempt_at", Moment),
        optional("response_status", Integer),
        optional("error", Text),
        stamp("created_at"),
    ]


tenants = Table(
    "tenants",
    metadata,
    identity(Integer),
    required("name", Code),
    required("time_zone", Text),
    required("conversions_enabled", Boolean, default="true"),
    stamp("last_turn_at"),
    stamp("reconciled_at"),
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
    PrimaryKeyConstraint("tenant_id", "company", "kind"),
    postgresql_with={"fillfactor": 30},
)

documents = Table(
    "documents",
    metadata,
    identity(),
    required("tenant_id", Integer),
    *columns_of(GivenHeader),
    required("status", Code),
    optional("seller", JSONB),
    required("line_count", Integer),
    required("net", Numeric),
    required("tax", Numeric),
    required("tax_by_rate", JSONB),
    required("rounding", Numeric),
    stamp("created_at"),
    optional("created_by", BigInteger),
    required("is_on_manual_hold", Boolean, default="false"),
    written_in("edited_in"),
    optional("repriced_in", TransactionId),
    optional("batch_id", BigInteger),
    optional("batch_number", Code),
    optional("conversion_key", Code),
    optional("source_field", Code),
    optional("stock_sign", SmallInteger),
    optional("series_run", Code),
    optional("serial", BigInteger),
    optional("source_number", Code),
    optional("source_date", Date),
    optional("language", Text),
    optional("invoice_format", Code),
    optional("credit_reason", Text),
    required("rebills", Boolean),
    UniqueConstraint("number", "tenant_id", "kind", "company"),
    # With the plain id, the planner might read all of this index to find one document.
    Index("documents_by_date", "tenant_id", "kind", "date", text("(id + 0)")),
    Index("documents_by_batch", "batch_id", "id", postgresql_where=text("batch_id is not null")),
)

# What is remembered of a deleted document, so that an older save does not bring it back.
deleted_documents = Table(
    "deleted_documents",
    metadata,
    required("number", Code),
    required("tenant_id", Integer),
    required("kind", Code),
    required("company", Code),
    required("source_updated_at", Moment),  # the document's last, or else the time of its deletion
    optional("content", LargeBinary),  # a digest, for saves that do not say how old they are
    PrimaryKeyConstraint("number", "tenant_id", "kind", "company"),
)

# Every name that a saved attribute has had. It has no key, so that no save waits for another to commit.
attribute_names = Table(
    "attribute_names",
    metadata,
    required("tenant_id", Integer),
    required("name", Code),
    Index("attribute_names_in_order", "tenant_id", "name"),
)

document_lines = Table(
    "document_lines",
    metadata,
    identity(),
    required("document_id", BigInteger),
    *columns_of(GivenLine),
    required("net", Numeric),
    optional("source_line_id", BigInteger),
    optional("exact_amount", Numeric),
    optional("order_number", Code),
    optional("buyer_reference", Text),
    UniqueConstraint("document_id", "number"),
    CheckConstraint("quantity > 0", name="quantity_is_positive"),
    Index("document_lines_by_source", "source_line_id", postgresql_where=text("source_line_id is not null")),
)

# What has become of one line's quantity for one pending-quantity field. No row means nothing yet.
pools = Table(
    "pools",
    metadata,
    required("line_id", BigInteger),
    required("field", Code),
    required("quantity", Numeric),  # the line's, repeated here for the constraint
    counter("converted", Numeric),
    counter("elsewhere", Numeric),
    counter("held", Numeric),
    counter("billed_amount", Numeric),  # of the non-void target lines, unrounded
    counter("billed_net", Numeric),
    required("was_rebilled", Boolean, default="false"),
    written_in("changed_in"),
    optional("tenant_id", Integer),  # set by each reservation
    PrimaryKeyConstraint("line_id", "field"),
    CheckConstraint("converted + elsewhere <= quantity", name="nothing_is_converted_twice"),
    CheckConstraint("converted >= 0 and elsewhere >= 0 and held >= 0", name="pool_is_not_negative"),
    Index("pools_held", "tenant_id", text("(line_id + 0)"), postgresql_where=text("held > 0")),
)

# The documents with something available, so that finding work never reads history.
open_documents = Table(
    "open_documents",
    metadata,
    required("document_id", BigInteger),
    required("field", Code),
    required("tenant_id", Integer),
    required("kind", Code),
    required("company", Code),
    required("branch", Code),
    required("date", Date),
    PrimaryKeyConstraint("document_id", "field"),
    Index(
        "open_documents_by_branch",
        "tenant_id",
        "kind",
        "field",
        "company",
        "branch",
        "date",
        text("(document_id + 0)"),
    ),
    Index("open_documents_by_date", "tenant_id", "kind", "field", "date", text("(document_id + 0)")),
)

stock = Table(
    "stock",
    metadata,
    required("item", Code),
    required("tenant_id", Integer),
    required("company", Code),
    required("branch", Code),
    required("on_hand", Numeric),
    PrimaryKeyConstraint("item", "tenant_id", "company", "branch"),
    CheckConstraint("on_hand >= 0", name="stock_is_not_negative"),
    # With plain columns, the planner might read all of a branch's stock to find one item.
    Index(
        "stock_by_branch",
        text("(tenant_id + 0)"),
        *(text(f"({name} || '')") for name in ("company", "branch", "item")),
    ),
    postgresql_with={"fillfactor": 50},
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

submissions = Table(
    "submissions",
    metadata,
    user("user_id"),
    required("key", Code),
    required("part", Integer),
    required("terms", LargeBinary),  # a digest of all that the parts must agree on
    required("selection", LargeBinary),  # a digest of this part's own selection
    required("batch_ids", ARRAY(BigInteger)),
    required("receipt", JSONB),
    stamp("created_at"),  # only for whoever looks into a disputed key
    PrimaryKeyConstraint("user_id", "key", "part"),
)

# Lowest first; `lock_most_urgent` gives the reasons. As a column it keeps its value, and so its index entry,
# while chunks count down the pending lines.
_URGENCY = f"""array[
    (not (task in {tuple(map(str, WINDING_DOWN))} and (task <> 'DELETE' or pending_lines > 0)))::int,
    priority, (lease_expires_at is null)::int]"""

batches = Table(
    "batches",
    metadata,
    identity(),
    *columns_of(
        Terms,
        tenant(),
        user("created_by"),
        codes="""number conversion_key action_name source_kind target_kind pending_quantity_field
            company branch submission_key""",
    ),
    optional("matching", JSONB),  # what a select-all still has to look up
    stamp("created_at"),
    counter("version"),
    stamp("updated_at"),
    *(counter(column.name, column.type) for column in columns_of(Counters)),
    *columns_of(
        State,
        required("status", Code, default="'DRAFT'"),
        required("processing_mode", Code, default="'RECORD_LEVEL'"),
        user("modified_by"),
        stamp("last_turn_at"),
        counter("attempt_count"),
        optional("job_run_id", BigInteger),
        counter("lease_token"),
        counter("last_sequence"),
        counter("cursor"),
        counter("chunk_first"),
        counter("chunk_last"),
        counter("suspect_until"),
        required("needs_sorting", Boolean, default="false"),
        required("has_deleted_lines", Boolean, default="false"),
        counter("ended_before_running"),
    ),
    # When it last changed, or infinity while it has work ahead. Unlike updated_at, no chunk rewrites it.
    required("quiet_since", Moment, default="'infinity'"),
    optional("urgency", ARRAY(Integer), Computed(_URGENCY, persisted=True)),
    UniqueConstraint("tenant_id", "number"),
    CheckConstraint("pending_lines >= 0 and failed_lines >= 0", name="counters_are_not_negative"),
    Index("batches_by_tenant", "tenant_id", "id"),
    Index("batches_by_activity", "tenant_id", "quiet_since"),
    Index(
        "batches_due",
        text("(tenant_id + 0)"),
        "urgency",
        "last_turn_at",
        "id",
        "due_at",
        postgresql_where=text("due_at is not null"),
    ),
    postgresql_with={"fillfactor": 50},
)

batch_lines = Table(
    "batch_lines",
    metadata,
    required("line_id", BigInteger),
    required("batch_id", BigInteger),
    required("document_id", BigInteger),
    optional("result_document_id", BigInteger),
    stamp("created_at"),
    optional("completed_at", Moment),
    required("sequence", Integer),
    required("line_number", Integer),
    counter("attempt_count"),
    required("document_number", Code),
    required("item", Code),
    optional("unit", Code),
    required("status", Code),
    required("requested_quantity", Numeric),
    optional("first_quantity", Numeric),  # what it first reserved, once a retry has reserved it anew
    counter("processed_quantity", Numeric),
    optional("reason", Code),
    optional("message", Text),
    PrimaryKeyConstraint("line_id", "batch_id"),
    CheckConstraint("processed_quantity <= requested_quantity", name="only_the_reserved_is_converted"),
    Index("batch_lines_in_order", "batch_id", "sequence"),
    # A chunk rewrites a whole page of lines at once; with room for that, no index has to change.
    postgresql_with={"fillfactor": 45},
)

batch_problems = Table(
    "batch_problems",
    metadata,
    required("batch_id", BigInteger, ForeignKey("batches.id", ondelete="CASCADE")),
    required("reason", Code),
    required("lines", Integer),
    required("example", Text),
    PrimaryKeyConstraint("batch_id", "reason"),
)

# Records that wait to be staged in the background.
picks = Table(
    "picks",
    metadata,
    required("batch_id", BigInteger),
    required("date", Date),
    required("document_id", BigInteger),
    required("part", Integer),
    required("line_count", Integer),
    required("whole", Boolean),
    required("lines", JSONB),  # line id -> quantity, or null for all that is available
    required("document_number", Code),
    required("items", JSONB, default="'{}'"),  # line id -> the item that it had when it was picked
    PrimaryKeyConstraint("batch_id", "date", "document_id", "part"),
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
    PrimaryKeyConstraint("tenant_id", "key"),
    Index("schedules_due", "next_run_at", postgresql_where=text("next_run_at is not null")),
)

job_runs = Table(
    "job_runs",
    metadata,
    identity(),
    tenant(),
    required("kind", Code),
    required("status", Code),
    required("subject", Text),
    optional("batch_id", BigInteger),
    optional("conversion_key", Code),
    optional("company", Code),
    optional("branch", Code),
    required("worker", Text),
    optional("message", Text),
    stamp("started_at"),
    optional("finished_at", Moment),
    Index("job_runs_by_tenant", "tenant_id", "id"),
)

# Only ever added to. It has no primary key, which the planner might read through in place of these indexes.
activity = Table(
    "activity",
    metadata,
    required("id", BigInteger, Identity()),
    required("tenant_id", Integer),
    required("created_at", Moment, default="clock_timestamp()"),
    optional("user_id", BigInteger),
    required("action", Code),
    required("summary", Text),
    optional("reason", Text),
    optional("document_id", BigInteger),
    required("is_listed", Boolean),
    *(optional(name, Code) for name in ("company", "branch", "kind", "conversion_key")),
    optional("batch_id", BigInteger),
    required("role", Code),
    optional("scopes", JSONB),
    Index("activity_by_tenant", "tenant_id", "id", postgresql_where=text("is_listed")),
    Index("activity_by_user", "user_id", "id", postgresql_where=text("is_listed and user_id is not null")),
    Index("activity_by_batch", "batch_id", "id", postgresql_where=text("is_listed and batch_id is not null")),
    Index("activity_by_document", "document_id", postgresql_where=text("document_id is not null")),
)

prints = Table(
    "prints",
    metadata,
    required("token", Code),
    tenant(),
    required("conversion_key", Code),
    required("document_ids", ARRAY(BigInteger)),
    required("name", Text, default="'documents'"),
    counter("typeset"),  # how many of the documents its latest fetch has come to
    stamp("created_at"),
    PrimaryKeyConstraint("token"),
)

# The outbox: written with the change that it tells of, and given a position once that has committed.
events = Table(
    "events",
    metadata,
    identity(),
    required("tenant_id", Integer),
    optional("position", BigInteger),
    required("type", Code),
    optional("company", Code),
    optional("branch", Code),
    required("document_ids", ARRAY(BigInteger)),
    required("data", JSONB),
    stamp("created_at"),
    Index("events_in_order", "tenant_id", "position", unique=True),
)

event_heads = Table(
    "event_heads",
    metadata,
    tenant(),
    counter("position", BigInteger),  # the last one given out
    PrimaryKeyConstraint("tenant_id"),
)

mails = Table(
    "mails",
    metadata,
    identity(),
    required("tenant_id", Integer),
    required("document_id", BigInteger),
    required("batch_id", BigInteger),  # that made the document
    required("is_latest", Boolean, default="true"),  # of its document's mails
    required("token", Code, default="(gen_random_uuid())::text"),  # the unique part of its Message-ID
    *attempts(),
    optional("recipient", Text),
    optional("message_id", Text),
    optional("content", LargeBinary),  # the whole message, made once and the same in every attempt
    counter("handovers"),  # how often the server was given it and did not say no
    optional("sent_at", Moment),
    Index("mails_by_document", "document_id", "id"),
    Index("mails_by_batch", "batch_id", "id"),
    Index(
        "mails_due",
        "tenant_id",
        "next_attempt_at",
        "id",
        postgresql_where=text("next_attempt_at is not null"),
    ),
)

posting_systems = Table(
    "posting_systems",
    metadata,
    tenant(),
    required("name", Code),
    required("companies", ARRAY(Text)),
    counter("position", BigInteger),  # the documents of the events up to here have been listed in `unposted`
    PrimaryKeyConstraint("tenant_id", "name"),
)

postings = Table(
    "postings",
    metadata,
    required("document_id", BigInteger),
    required("system", Code),
    optional("external_id", Text),
    optional("error", Text),
    required("in_progress", Boolean),
    stamp("recorded_at"),
    PrimaryKeyConstraint("document_id", "system"),
)

unposted = Table(
    "unposted",
    metadata,
    required("document_id", BigInteger),
    required("system", Code),
    required("tenant_id", Integer),
    required("kind", Code),
    required("company", Code),
    required("date", Date),
    PrimaryKeyConstraint("document_id", "system"),
    Index("unposted_by_company", "tenant_id", "system", "kind", "company", "date", text("(document_id + 0)")),
    Index("unposted_by_date", "tenant_id", "system", "kind", "date", text("(document_id + 0)")),
)

# Apart from the pools, so that the rows which every chunk rewrites stay small.
outside_counts = Table(
    "outside_counts",
    metadata,
    required("line_id", BigInteger),
    required("field", Code),
    required("system", Code),
    required("quantity", Numeric),
    required("awaited", JSONB),
    PrimaryKeyConstraint("line_id", "field"),
)

webhooks = Table(
    "webhooks",
    metadata,
    identity(),
    tenant(),
    required("url", Text),
    optional("label", Text),
    required("event_types", ARRAY(Text)),
    required("active", Boolean),
    required("secret", Text),
    optional("previous_secret", Text),
    optional("previous_secret_expires_at", Moment),
    required("position", BigInteger),  # events up to here have their deliveries
    optional("throttled_until", Moment),
    stamp("created_at"),
    optional("company", Code),
    Index("webhooks_by_tenant", "tenant_id", "id"),
)

webhook_deliveries = Table(
    "webhook_deliveries",
    metadata,
    identity(),
    required("webhook_id", BigInteger, ForeignKey("webhooks.id", ondelete="CASCADE")),
    required("event_id", BigInteger),
    optional("first_ordinal", Integer),  # of the event's documents that it tells of; null for all
    optional("last_ordinal", Integer),
    # Random, so that a database restored from a backup never repeats one for another event.
    required("message_id", Code, default="('msg_'::text || gen_random_uuid())"),
    *attempts(),
    Index("webhook_deliveries_in_order", "webhook_id", "id"),
    Index(
        "webhook_deliveries_due",
        "webhook_id",
        "next_attempt_at",
        "id",
        postgresql_where=text("next_attempt_at is not null"),
    ),
    Index("webhook_deliveries_ended", "last_attempt_at", postgresql_where=text("next_attempt_at is null")),
)
