"""Batches: locking and writing."""

import datetime as dt
from collections.abc import Sequence
from dataclasses import asdict, dataclass, fields
from decimal import Decimal
from typing import Any, NamedTuple

from db.core.database import Transaction
from db.core.statement import PROVISOS_HOLD, Rows, Statement, sql, together
from db.model.batches import BatchRow, Counters, State, Terms
from db.model.codes import BatchStatus
from db.model.conditions import Match

_ROW = ", ".join("clock_timestamp()" if f.name == "now" else f"b.{f.name}" for f in fields(BatchRow))
_STATE = [field.name for field in fields(State)]
_TERMS = [field.name for field in fields(Terms)]
_COUNTERS = [field.name for field in fields(Counters)]
_IS_WAITING = "b.due_at <= now() and (b.lease_expires_at is null or b.lease_expires_at <= now())"
_CHANGED = "version = version + 1, updated_at = clock_timestamp()"


def by_id(batch_id: int) -> Statement[BatchRow]:
    return sql(f"select {_ROW} from batches b where id = $id", id=batch_id).returning(BatchRow)


def lock(*ids: int) -> Statement[BatchRow]:
    return sql(
        f"select {_ROW} from batches b where id = any($ids) order by id for no key update", ids=ids
    ).returning(BatchRow)


def lock_most_urgent() -> Statement[BatchRow]:
    """The due batch that a worker should take next.

    The tenant that has waited longest goes first, so that none can crowd out another. Within a tenant:

    1. A batch that is releasing its lines, since other submissions may be waiting for them.
    2. The lowest priority number.
    3. A batch whose worker died, since it has already lost a whole lease.
    4. The one that has waited longest.

    The index has that order, so this reads one batch for each tenant that has work, however many are due.
    """
    return sql(
        f"""with recursive busy as (
            select 0 as id
            union all
            select (select tenant_id + 0 from batches where due_at is not null and tenant_id + 0 > busy.id
                order by 1 limit 1)
            from busy where id is not null)
        select first.* from (
            select id, (select last_turn_at from tenants where id = busy.id) from busy where id > 0
            order by last_turn_at) t,
            lateral (select {_ROW} from batches b where b.tenant_id + 0 = t.id and {_IS_WAITING}
                order by b.urgency, b.last_turn_at, b.id limit 1 for no key update skip locked) first
        order by t.last_turn_at limit 1"""
    ).returning(BatchRow)


def is_any_waiting() -> Statement[bool]:
    return sql(f"select exists (select from batches b where {_IS_WAITING})").returning(bool)


def shares_its_series(batch_id: int) -> Statement[bool]:
    """Whether another worker makes the same kind for the company. It looks at one priority alone."""
    return sql(
        """select exists (select from batches own, batches b
            where own.id = $id and b.tenant_id + 0 = own.tenant_id and b.urgency = own.urgency
                and b.due_at is not null and b.id <> own.id and b.lease_expires_at > now()
                and (b.company, b.target_kind) = (own.company, own.target_kind))""",
        id=batch_id,
    ).returning(bool)


def lock_open_drafts(tenant_id: int, unchanged_for: dt.timedelta) -> Statement[BatchRow]:
    return sql(
        f"""select {_ROW} from batches b where tenant_id = $tenant and quiet_since = 'infinity'
            and status = 'DRAFT'
            and updated_at < now() - $age::interval
        order by id for no key update""",
        tenant=tenant_id,
        age=unchanged_for,
    ).returning(BatchRow)


def create(terms: Terms, matching: Match | None) -> Statement[BatchRow]:
    return sql(
        f"""insert into batches as b ({", ".join(_TERMS)}, modified_by, matching)
        values ({", ".join(f"${name}" for name in _TERMS)}, $created_by, $matching) returning {_ROW}""",
        **vars(terms),
        matching=matching,
    ).returning(BatchRow)


class Numbered(NamedTuple):
    id: int
    number: str


def set_numbers(numbered: Sequence[Numbered]) -> Statement[Any]:
    return sql(
        "update batches b set number = given.number from $numbered given where b.id = any(array[given.id])",
        numbered=Rows(Numbered, numbered),
    )


_SAVE = f"""update batches b set {", ".join(f"{name} = ${name}" for name in _STATE)}, version = version + 1,
    quiet_since = case when $completed_at::timestamptz is null or $task::text is not null then 'infinity'
        else clock_timestamp() end,
    updated_at = case when $moved then clock_timestamp() else updated_at end where id = $id
    returning {_ROW}"""


async def save(tx: Transaction, batch: BatchRow, *others: Statement[Any], moved: bool = True) -> BatchRow:
    """Write and announce the state of a locked batch. Only if it has `moved` does updated_at change."""
    tx.changed_batches.add((batch.tenant_id, batch.id))
    state = {name: getattr(batch, name) for name in _STATE}
    return await tx.one(together(sql(_SAVE, **state, moved=moved, id=batch.id).returning(BatchRow), *others))


@dataclass(slots=True)
class Tally:
    """Differences to a batch's counters."""

    pending_lines: int = 0
    succeeded_lines: int = 0
    failed_lines: int = 0
    skipped_lines: int = 0
    cancelled_lines: int = 0
    short_lines: int = 0
    requested_quantity: Decimal = Decimal(0)
    processed_quantity: Decimal = Decimal(0)


@dataclass(slots=True)
class Progress:
    status: BatchStatus
    pending_lines: int


@dataclass(frozen=True, slots=True)
class Position:
    """Where a worker stands in a batch: the end of what is done, and the chunk now in hand."""

    cursor: int
    chunk_first: int = 0
    chunk_last: int = 0


_COUNT = f"""update batches set {", ".join(f"{name} = {name} + ${name}" for name in _COUNTERS)}, {_CHANGED},
        cursor = coalesce($cursor, cursor), chunk_first = coalesce($chunk_first, chunk_first),
        chunk_last = coalesce($chunk_last, chunk_last)
    where id = $id and lease_token = coalesce($token, lease_token) and {PROVISOS_HOLD}
    returning status, pending_lines"""


def count(
    batch_id: int, tally: Tally, token: int | None = None, position: Position | None = None
) -> Statement[Progress]:
    """Move the counters. Given a lease `token`, it changes and returns nothing once that lease is lost."""
    return sql(
        _COUNT,
        **{name: getattr(tally, name) for name in _COUNTERS},
        cursor=position and position.cursor,
        chunk_first=position and position.chunk_first,
        chunk_last=position and position.chunk_last,
        id=batch_id,
        token=token,
    ).returning(Progress)


# The counters of the batch `b`, from its lines.
COUNTED = """(select count(*) filter (where status = 'PENDING'), count(*) filter (where status = 'SUCCEEDED'),
    count(*) filter (where status = 'FAILED'), count(*) filter (where status = 'SKIPPED'),
    count(*) filter (where status = 'CANCELLED'), count(*) filter (where reason = 'PARTLY_CONVERTED'),
    coalesce(sum(requested_quantity), 0), coalesce(sum(processed_quantity), 0)
    from batch_lines where batch_id = b.id)"""


def recount(batch_id: int) -> Statement[BatchRow]:
    return sql(
        f"""update batches b set ({", ".join(_COUNTERS)}) = {COUNTED}, has_deleted_lines = false
        where id = $id returning {_ROW}""",
        id=batch_id,
    ).returning(BatchRow)


def set_position(batch_id: int, token: int, position: Position) -> Statement[BatchStatus]:
    """Returns nothing if the lease is lost."""
    return sql(
        """update batches set cursor = $cursor, chunk_first = $chunk_first, chunk_last = $chunk_last
        where id = $id and lease_token = $token returning status""",
        **asdict(position),
        id=batch_id,
        token=token,
    ).returning(BatchStatus)


def renew_lease(batch_id: int, token: int, duration: dt.timedelta) -> Statement[Any]:
    return sql(
        """update batches set lease_expires_at = clock_timestamp() + $duration::interval
        where id = $id and lease_token = $token and lease_owner is not null""",
        duration=duration,
        id=batch_id,
        token=token,
    )


def postpone(batch_id: int, token: int, delay: dt.timedelta) -> Statement[Any]:
    return sql(
        """update batches set due_at = clock_timestamp() + $delay::interval
        where id = $id and lease_token = $token""",
        delay=delay,
        id=batch_id,
        token=token,
    )


def release_lease(batch_id: int, token: int) -> Statement[Any]:
    return sql(
        """update batches set lease_owner = null, lease_expires_at = null, lease_token = lease_token + 1,
            chunk_first = 0, chunk_last = 0, last_turn_at = clock_timestamp(), version = version + 1
        where id = $id and lease_token = $token returning id""",
        id=batch_id,
        token=token,
    )


@dataclass(slots=True)
class Lookup:
    matching: Match | None
    is_done: bool


def lookup(batch_id: int) -> Statement[Lookup]:
    """What a select-all has to find. A hand-picked batch has no `matching`."""
    return sql(
        "select matching, matching ? 'done' is true from batches where id = $id", id=batch_id
    ).returning(Lookup)


def end_lookup(*ids: int) -> Statement[Any]:
    """The marker reads back as an empty Match, so the batch still shows as a select-all."""
    return sql("""update batches set matching = '{"done": true}' where id = any($ids)""", ids=ids)


def delete(batch_id: int) -> Statement[Any]:
    return sql("delete from batches where id = $id", id=batch_id)


def any_of_conversion(tenant_id: int, conversion_key: str) -> Statement[bool]:
    return sql(
        "select exists (select from batches where tenant_id = $tenant and conversion_key = $key)",
        tenant=tenant_id,
        key=conversion_key,
    ).returning(bool)
