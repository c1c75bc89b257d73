"""A batch (the terms fixed at submission, its counters and the state that changes) and its lines."""

import datetime as dt
from dataclasses import dataclass
from decimal import Decimal

from db.model.codes import BatchStatus, LineStatus, ProcessingMode, Reason, Task
from db.model.documents import ZERO
from db.model.fields import Json

CONFIRMED = "confirmations"  # in the payload of a batch whose records each have one
DROPS_FROM_MADE = "dropsFromMadeDocuments"  # likewise, where that may change stock and their own sources


@dataclass
class Terms:
    tenant_id: int
    number: str
    label: str
    conversion_key: str
    action_name: str | None
    source_kind: str
    target_kind: str
    pending_quantity_field: str
    company: str | None
    branch: str | None
    submission_key: str
    options: Json
    payload: Json
    document_date: dt.date
    priority: int
    chunk_size: int
    max_attempts: int
    max_line_attempts: int
    run_at: dt.datetime | None
    created_by: int
    reached_branches: list[str] | None  # those of its company that its submitter sees, if not all


@dataclass
class Counters:
    """Only ever moved by a `Tally` of differences, or recounted."""

    pending_lines: int
    succeeded_lines: int
    failed_lines: int
    skipped_lines: int
    cancelled_lines: int
    short_lines: int
    requested_quantity: Decimal
    processed_quantity: Decimal

    @property
    def ended_lines(self) -> int:
        return self.succeeded_lines + self.failed_lines + self.skipped_lines + self.cancelled_lines

    @property
    def total_lines(self) -> int:
        return self.pending_lines + self.ended_lines


@dataclass
class Voiding:
    """How far the voiding of a finished batch's documents has come."""

    holds_sources: bool
    after_id: int = 0
    refusals: int = 0
    message: str | None = None
    voided: int = 0  # by this request and earlier ones
    user_id: int | None = None
    reason: str | None = None


@dataclass
class State:
    status: BatchStatus
    processing_mode: ProcessingMode
    modified_by: int
    error_message: str | None
    failure: Reason | None  # why the batch as a whole could not run
    task: Task | None
    due_at: dt.datetime | None  # when a worker may take up the task
    last_turn_at: dt.datetime
    attempt_count: int
    next_attempt_at: dt.datetime | None
    job_run_id: int | None
    lease_owner: str | None
    lease_expires_at: dt.datetime | None
    lease_token: int  # grows whenever the lease changes hands
    last_sequence: int
    cursor: int  # where to look for pending lines first; only a hint
    chunk_first: int  # the sequences of the chunk in hand, or zero
    chunk_last: int
    suspect_until: int  # up to this sequence records run singly, since a worker died on one of them
    retry_after: int | None  # a retry still has failed lines to reserve, past this sequence
    voiding: Voiding | None
    previewed: str | None  # the snapshot of the preview that it keeps to
    needs_sorting: bool  # its lines did not arrive in the order in which they must run
    has_deleted_lines: bool  # the counters include lines that are gone
    running_since: dt.datetime | None
    ended_before_running: int
    queued_at: dt.datetime | None
    started_at: dt.datetime | None
    completed_at: dt.datetime | None


@dataclass
class BatchRow(State, Counters, Terms):
    id: int
    version: int
    created_at: dt.datetime
    updated_at: dt.datetime
    now: dt.datetime  # the database's clock when the row was read

    @property
    def is_finished(self) -> bool:
        return self.completed_at is not None

    @property
    def is_confirmed(self) -> bool:
        return CONFIRMED in self.payload

    @property
    def drops_from_made(self) -> bool:
        return DROPS_FROM_MADE in self.payload

    @property
    def is_voided(self) -> bool:
        """Not while that is under way, nor if all of its documents had to stay."""
        job = self.voiding
        return job is not None and self.task is not Task.VOID and (job.voided > 0 or job.refusals == 0)

    @property
    def share_key(self) -> tuple[int, int]:
        """Equal for two reads of the same state."""
        return self.id, self.version


@dataclass(slots=True)
class HeldLine:
    """A pending line of a batch."""

    line_id: int
    document_id: int
    document_number: str
    line_number: int
    item: str
    requested_quantity: Decimal
    attempt_count: int


@dataclass(slots=True)
class LineResult:
    """What becomes of a pending line. With the status PENDING it only loses an attempt."""

    line: HeldLine
    status: LineStatus
    reason: Reason | None = None
    message: str | None = None
    processed: Decimal = ZERO
    result_document_id: int | None = None
    exact_amount: Decimal = ZERO  # these two are the target line's
    amount: Decimal = ZERO


@dataclass(frozen=True, slots=True)
class Worker:
    name: str
    lease: dt.timedelta
    backoff: dt.timedelta  # the wait after a batch's first failed attempt

    @property
    def action_seconds(self) -> float:
        """An action must return before the database ends its idle transaction, after one lease."""
        return self.lease.total_seconds() * 2 / 3
