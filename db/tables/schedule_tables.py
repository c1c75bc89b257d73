"""What schedules that follow a conversion still have to do."""

from sqlalchemy import BigInteger, Boolean, Column, Date, Identity, Integer, PrimaryKeyConstraint, Table

from db.tables.columns import Code, metadata, required

# With a foreign key, the end of a batch would wait for a schedule's lock, against the order of locks.
waiting_runs = Table(
    "waiting_runs",
    metadata,
    Column("id", BigInteger, Identity()),
    required("tenant_id", Integer),
    required("schedule_key", Code),
    required("after", Code),
    # The batch that has ended. It may be deleted before the run, and its documents stay.
    required("batch_id", BigInteger),
    required("batch_number", Code),
    required("company", Code),
    required("branch", Code),
    required("document_date", Date),
    required("has_failed", Boolean, default="false"),
    PrimaryKeyConstraint("tenant_id", "schedule_key", "id"),
)
