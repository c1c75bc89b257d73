"""Batches, their lines, and the record of background work."""

from sqlalchemy import (
    BigInteger,
    Boolean,
    CheckConstraint,
    Computed,
    Date,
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

from db.model.batches import Counters, State, Terms
from db.model.codes import WINDING_DOWN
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
