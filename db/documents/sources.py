"""Source documents and their lines, as submitting and converting read them."""

from collections.abc import Sequence
from functools import cache, lru_cache
from typing import Any, NamedTuple, TypeVar

from sqlalchemy import (
    BigInteger,
    ColumnElement,
    Text,
    and_,
    any_,
    exists,
    func,
    literal_column,
    select,
    tuple_,
    union_all,
)
from sqlalchemy.dialects.postgresql import ARRAY

from db import tables
from db.core import scope
from db.core.rows import columns
from db.core.statement import Compiled, Statement, sql
from db.documents import pools, previews
from db.documents.conditions import all_hold
from db.documents.document_lines import is_negative
from db.documents.documents import company_as, own_account
from db.model.access import Reach
from db.model.codes import DocumentStatus, LineStatus
from db.model.conditions import Condition
from db.model.setup import CompanyRow
from db.model.sources import OpenLine, Source, SourceHead, SourceLine
from db.setup import item_rates
from db.tables import accounts, batch_lines, document_lines, documents

Criteria = tuple[Condition, ...]


Head = TypeVar("Head", SourceHead, Source)
Shape = TypeVar("Shape", bound=OpenLine | SourceLine)


def convertible(criteria: Criteria) -> ColumnElement[bool]:
    """Whatever the criteria say, a void document is never converted."""
    return and_(documents.c.status != DocumentStatus.VOID, all_hold(criteria))


def heads(
    shape: type[Head],
    reach: Reach,
    kind: str,
    criteria: Criteria,
    ids: Sequence[int],
    *,
    lock: bool,
    previewed: str | None = None,
    target_kind: str | None = None,
) -> Statement[Head]:
    key: Any = shape
    return _heads(key, criteria, lock)(
        **reach.values, kind=kind, ids=ids, previewed=previewed, target_kind=target_kind
    ).returning(shape)


@lru_cache(maxsize=256)
def _heads(shape: Any, criteria: Criteria, lock: bool) -> Compiled:
    series, companies = tables.series.c, tables.companies.c
    is_french = exists().where(
        companies.tenant_id == series.tenant_id, companies.code == series.company, companies.country == "FR"
    )
    target_series = select(func.row_to_json(tables.series.table_valued())).where(
        series.tenant_id == documents.c.tenant_id,
        series.company == documents.c.company,
        series.kind == scope.parameter("target_kind", Text),
        series.moved_in_year.is_not(None) | is_french,
    )
    computed: dict[str, ColumnElement[Any]] = {
        "meets_criteria": func.coalesce(convertible(criteria), False),
        "is_repriced": previews.is_unseen(documents.c.repriced_in),
        "issuer": company_as(CompanyRow),
        "customer": select(func.row_to_json(accounts.table_valued())).where(own_account).scalar_subquery(),
        "has_item_rates": item_rates.company_has_some,
        "target_series": target_series.scalar_subquery(),
    }
    query = (
        select(*columns(shape, documents, **computed))
        .where(documents.c.id == any_(scope.ids), scope.sees_document)
        .where(documents.c.kind.is_not_distinct_from(scope.parameter("kind", Text)))
        .order_by(documents.c.id)
    )
    return Compiled(query.with_for_update() if lock else query)


def lines(
    shape: type[Shape],
    field: str,
    document_ids: Sequence[int],
    line_ids: Sequence[int] = (),
    batch_id: int = 0,
) -> Statement[Shape]:
    """Every line of the documents, and the further lines named."""
    key: Any = shape
    reading = _lines(key, of_documents=bool(document_ids or not line_ids), named=bool(line_ids))
    return reading(field=field, ids=document_ids, line_ids=line_ids, batch=batch_id).returning(shape)


@cache
def _lines(shape: Any, *, of_documents: bool, named: bool) -> Compiled:
    claim, pool, joined = batch_lines.c, tables.pools.c, pools.with_pool(document_lines)
    if shape is SourceLine:
        # As a range over the whole primary key, which the index by batch cannot serve.
        key = tuple_(document_lines.c.id, scope.parameter("batch", BigInteger))
        is_own = tuple_(claim.line_id, claim.batch_id).between(key, key)
        joined = joined.outerjoin(batch_lines, is_own & (claim.status == LineStatus.PENDING))
    computed = {
        "pending": pools.pending,
        "available": pools.available,
        "held": pools.held,
        "is_negative": is_negative,
        "elsewhere": pools.or_zero(pool.elsewhere),
        "dropped": pools.dropped,
        "has_parts": func.coalesce(
            (pool.converted + pool.taken_back > pools.ZERO) | pool.was_rebilled, False
        ),
        "taken_back": func.coalesce(pool.taken_back, literal_column("0")),
        "reserved": claim.requested_quantity,
        "attempt_count": claim.attempt_count,
    }
    query = select(*columns(shape, document_lines, **computed, **pools.billed)).select_from(joined)
    ways = [
        (of_documents, document_lines.c.document_id == any_(scope.ids)),
        (named, document_lines.c.id == any_(scope.parameter("line_ids", ARRAY(BigInteger)))),
    ]
    return Compiled(union_all(*(query.where(test) for is_asked, test in ways if is_asked)))


# Records that agree in this run one after another, in the place of the oldest.
RUN_TOGETHER = "account, case when not $by_account or account is null then document_id end"


class BranchRecords(NamedTuple):
    company: str
    branch: str
    ids: list[int]
    line_counts: list[int]


def in_running_order(ids: Sequence[int], *, by_account: bool) -> Statement[BranchRecords]:
    """As `batch_lines.sort` would order them in the batch of each branch."""
    return sql(
        f"""select company, branch, array_agg(document_id order by leader, age),
            array_agg(line_count order by leader, age)
        from (select *, min(age) over (partition by company, branch, {RUN_TOGETHER}) as leader from (
            select *, row_number() over (order by date, document_id) as age
            from unnest($ids::bigint[]) given(document_id), lateral (
                select company, branch, account, date, line_count from documents
                where id = document_id offset 0) d) aged) led
        group by company, branch order by min(age)""",
        ids=ids,
        by_account=by_account,
    ).returning(BranchRecords)
