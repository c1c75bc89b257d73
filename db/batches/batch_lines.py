"""Batch lines, as the engine reads and writes them."""

from collections.abc import Sequence
from dataclasses import dataclass
from decimal import Decimal
from functools import cache
from typing import Any, NamedTuple, TypeVar

from sqlalchemy import BigInteger, ColumnElement, FromClause, Integer, Text, any_, func, select

from db.core import scope
from db.core.plans import looked_up
from db.core.rows import columns
from db.core.statement import Compiled, Rows, Statement, sql
from db.documents import pools
from db.documents.sources import RUN_TOGETHER
from db.documents.stock import Store
from db.model.batches import BatchRow, HeldLine
from db.model.codes import LineStatus
from db.tables import batch_lines, document_lines, documents


class NewLine(NamedTuple):
    sequence: int
    line_id: int
    document_id: int
    document_number: str
    line_number: int
    item: str
    unit: str | None
    requested_quantity: Decimal
    status: str
    reason: str | None
    message: str | None


def insert(batch_id: int, lines: Sequence[NewLine]) -> Statement[Any]:
    return sql(
        f"""insert into batch_lines ({", ".join(NewLine._fields)}, batch_id, completed_at)
        select *, $batch, case when status <> 'PENDING' then now() end from $lines l""",
        batch=batch_id,
        lines=Rows(NewLine, lines),
    )


def _is_line(line_id: str, batch_id: str) -> str:
    """Finds `bl` by its whole primary key, in a form that the index by batch cannot serve."""
    return f"(bl.line_id, bl.batch_id) between ({line_id}, {batch_id}) and ({line_id}, {batch_id})"


_IS_GIVEN_LINE = _is_line("given.line_id", "$batch::bigint")


@dataclass(slots=True)
class Joined:
    line_id: int
    batch_id: int
    requested_quantity: Decimal


def already_in(batch_ids: Sequence[int], line_ids: Sequence[int]) -> Statement[Joined]:
    return sql(
        f"""select bl.line_id, bl.batch_id, bl.requested_quantity
        from unnest($lines::bigint[]) l(id) cross join unnest($batches::bigint[]) b(id),
            lateral (select * from batch_lines bl where {_is_line("l.id", "b.id")} offset 0) bl""",
        lines=line_ids,
        batches=batch_ids,
    ).returning(Joined)


def lower(batch_id: int, releases: Sequence[pools.Shift]) -> Statement[Any]:
    return sql(
        f"""update batch_lines bl set requested_quantity = bl.requested_quantity - given.released
        from $releases given where {_IS_GIVEN_LINE}""",
        batch=batch_id,
        releases=Rows(pools.Shift, releases),
    )


def sort(batch_id: int, *, by_account: bool) -> Statement[Any]:
    """Renumber the lines oldest record first. With `by_account`, an account's records follow its oldest."""
    return sql(
        f"""update batch_lines bl set sequence = given.sequence from (
            select line_id, row_number() over (order by leader, age) as sequence from (
                select line_id, age, min(age) over (partition by {RUN_TOGETHER}) as leader from (
                    select bl.line_id, bl.document_id, d.account,
                        row_number() over (order by d.date, bl.document_id, bl.line_number) as age
                    from batch_lines bl left join documents d on d.id = any(array[bl.document_id])
                    where bl.batch_id = $batch) aged) led) given
        where {_IS_GIVEN_LINE} and bl.sequence <> given.sequence""",
        by_account=by_account,
        batch=batch_id,
    )


@dataclass(slots=True)
class Span:
    """The sequences that one record's lines have in a batch, as `ahead` finds them."""

    document_id: int
    first: int
    last: int
    line_count: int
    account: str | None
    is_deleted: bool


def ahead(batch_id: int, status: LineStatus, after: int, limit: int) -> Statement[Span]:
    """The next `limit` lines with that status, by record. The limit may cut the last record short."""
    return sql(
        """select spans.*, d.account, d.id is null from (
            select document_id, min(sequence) as first, max(sequence), count(*) from (
                select document_id, sequence from batch_lines
                where batch_id = $batch and sequence > $after and status = $status
                order by sequence limit $limit) lines
            group by document_id) spans
        left join documents d on d.id = any(array[spans.document_id]) order by first""",
        batch=batch_id,
        after=after,
        status=status,
        limit=limit,
    ).returning(Span)


def scarce_items(batch_id: int, store: Store, spans: Sequence[Span]) -> Statement[tuple[str, Decimal | None]]:
    """The stock of each item that does not cover the spans' pending lines. None where it has no record."""
    return sql(
        """select wanted.item, s.on_hand from (
            select item, sum(requested_quantity) as quantity from batch_lines
            where batch_id = $batch and sequence between $first and $last and status = 'PENDING'
            group by item) wanted
        left join stock s on s.item = any(array[wanted.item])
            and (s.tenant_id, s.company, s.branch) = ($tenant_id, $company, $branch)
        where s.on_hand is null or s.on_hand < wanted.quantity""",
        **store._asdict(),
        batch=batch_id,
        first=spans[0].first,
        last=max(span.last for span in spans),
    )


@dataclass(slots=True)
class FailedLine(HeldLine):
    source_exists: bool
    reason: str
    first_quantity: Decimal
    is_unchanged: bool  # the source still has the branch, item and unit that were reserved
    line_quantity: Decimal
    pending: Decimal
    available: Decimal


Line = TypeVar("Line", bound=HeldLine)


def within(shape: type[Line], batch: BatchRow, status: LineStatus, spans: Sequence[Span]) -> Statement[Line]:
    """The lines of these spans that have that status, in order. Lock their documents first."""
    key: Any = shape
    return _within(key)(
        batch=batch.id,
        branch=batch.branch,
        field=batch.pending_quantity_field,
        status=status,
        first=spans[0].first,
        last=max(span.last for span in spans),
        ids=[span.document_id for span in spans],
    ).returning(shape)


@cache
def _within(shape: Any) -> Compiled:
    line, source = batch_lines.c, document_lines.c
    branch = select(documents.c.branch).where(documents.c.id == line.document_id).scalar_subquery()
    computed: dict[str, ColumnElement[Any]] = {
        "source_exists": source.id.is_not(None),
        "pending": pools.pending,
        "available": pools.available,
        "line_quantity": source.quantity,
        "first_quantity": func.coalesce(line.first_quantity, line.requested_quantity),
        "is_unchanged": (source.item == line.item)
        & source.unit.is_not_distinct_from(line.unit)
        & (branch == scope.parameter("branch", Text)),
    }
    joined: FromClause = batch_lines
    if shape is not HeldLine:
        joined = pools.with_pool(batch_lines.outerjoin(document_lines, looked_up(source.id, line.line_id)))
    return Compiled(
        select(*columns(shape, batch_lines, **computed))
        .select_from(joined)
        .where(
            line.batch_id == scope.parameter("batch", BigInteger),
            line.sequence.between(scope.parameter("first", Integer), scope.parameter("last", Integer)),
            line.status == scope.parameter("status", Text),
            line.document_id == any_(scope.ids),
        )
        .order_by(line.sequence)
    )


class Outcome(NamedTuple):
    line_id: int
    status: str
    attempt_count: int
    reason: str | None = None
    message: str | None = None
    processed_quantity: Decimal = Decimal(0)
    result_document_id: int | None = None


def record(batch_id: int, outcomes: Sequence[Outcome]) -> Statement[Any]:
    return sql(
        f"""update batch_lines bl set status = given.status, attempt_count = given.attempt_count,
            reason = given.reason, message = given.message, processed_quantity = given.processed_quantity,
            result_document_id = given.result_document_id,
            completed_at = case when given.status <> 'PENDING' then now() end
        from $outcomes given where {_IS_GIVEN_LINE}""",
        batch=batch_id,
        outcomes=Rows(Outcome, outcomes),
    )


def reopen(batch_id: int, holds: Sequence[pools.Hold]) -> Statement[Any]:
    return sql(
        f"""update batch_lines bl set status = 'PENDING', attempt_count = 0, reason = null, message = null,
            completed_at = null, requested_quantity = given.quantity,
            first_quantity = coalesce(bl.first_quantity, bl.requested_quantity)
        from $holds given where {_IS_GIVEN_LINE}""",
        batch=batch_id,
        holds=Rows(pools.Hold, holds),
    )


def delete(batch_id: int, line_id: int) -> Statement[tuple[str, Decimal]]:
    """Returns the line's status and reserved quantity."""
    return sql(
        """delete from batch_lines where line_id = $line and batch_id + 0 = $batch
        returning status, requested_quantity""",
        line=line_id,
        batch=batch_id,
    )


def delete_some(batch_id: int, limit: int) -> Statement[bool]:
    """Delete the batch's next `limit` sequences. Returns whether there were any."""
    return sql(
        """with gone as (delete from batch_lines where batch_id = $batch
            and sequence < (select min(sequence) from batch_lines where batch_id = $batch) + $limit::int
            returning 1)
        select count(*) > 0 from gone""",
        batch=batch_id,
        limit=limit,
    ).returning(bool)
