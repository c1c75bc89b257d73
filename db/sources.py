"""Source documents and their lines, as submitting and converting read them."""

import datetime as dt
from collections.abc import Sequence
from dataclasses import dataclass
from decimal import Decimal
from functools import cache, lru_cache
from typing import Any, TypeVar

from sqlalchemy import BigInteger, ColumnElement, Text, and_, any_, func, select, union_all
from sqlalchemy.dialects.postgresql import ARRAY

from db import pools, previews, scope
from db.codes import DocumentStatus
from db.conditions import Condition, all_hold
from db.rows import Json, columns
from db.scope import Reach
from db.statement import Compiled, Statement
from db.tables import document_lines, documents

Criteria = tuple[Condition, ...]


@dataclass(slots=True)
class SourceHead:
    id: int
    number: str
    status: str
    company: str
    branch: str
    date: dt.date
    currency: str
    line_count: int
    meets_criteria: bool


@dataclass(slots=True)
class Source(SourceHead):
    account: str | None
    account_name: str | None
    account_address: str | None
    account_tax_id: str | None
    buyer_reference: str | None
    payment_days: int | None
    attributes: Json
    is_repriced: bool  # since the batch's preview


@dataclass(slots=True)
class OpenLine:
    id: int
    document_id: int
    number: int
    item: str
    unit: str | None
    quantity: Decimal
    pending: Decimal
    available: Decimal


@dataclass(slots=True)
class PricedLine(OpenLine):
    unit_price: Decimal
    discount_percent: Decimal
    stocked: bool
    billed_amount: Decimal
    billed_net: Decimal


Head = TypeVar("Head", bound=SourceHead)
Line = TypeVar("Line", bound=OpenLine)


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
) -> Statement[Head]:
    key: Any = shape
    return _heads(key, criteria, lock)(**reach.values, kind=kind, ids=ids, previewed=previewed).returning(
        shape
    )


@lru_cache(maxsize=256)
def _heads(shape: Any, criteria: Criteria, lock: bool) -> Compiled:
    computed = {
        "meets_criteria": func.coalesce(convertible(criteria), False),
        "is_repriced": previews.is_unseen(documents.c.repriced_in),
    }
    query = (
        select(*columns(shape, documents, **computed))
        .where(documents.c.id == any_(scope.ids), scope.sees_document)
        .where(documents.c.kind.is_not_distinct_from(scope.parameter("kind", Text)))
        .order_by(documents.c.id)
    )
    return Compiled(query.with_for_update() if lock else query)


def lines(
    shape: type[Line], field: str, document_ids: Sequence[int], line_ids: Sequence[int]
) -> Statement[Line]:
    """Every line of the documents, and the further lines named."""
    key: Any = shape
    return _lines(key)(field=field, ids=document_ids, line_ids=line_ids).returning(shape)


@cache
def _lines(shape: Any) -> Compiled:
    chosen = columns(shape, document_lines, pending=pools.pending, available=pools.available, **pools.billed)
    query = select(*chosen).select_from(pools.with_pool(document_lines))
    named = document_lines.c.id == any_(scope.parameter("line_ids", ARRAY(BigInteger)))
    return Compiled(
        union_all(query.where(document_lines.c.document_id == any_(scope.ids)), query.where(named))
    )
