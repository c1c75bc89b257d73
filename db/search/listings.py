"""Documents and lines, a page at a time."""

from collections.abc import Sequence
from dataclasses import dataclass
from decimal import Decimal
from enum import auto
from typing import Any

from sqlalchemy import (
    BigInteger,
    ColumnElement,
    FromClause,
    any_,
    func,
    literal,
    select,
    true,
)
from sqlalchemy.dialects.postgresql import ARRAY

from db import tables
from db.core import scope
from db.core.paging import Listing
from db.core.plans import looked_up, only_filtering, unindexed
from db.core.statement import Compiled, Statement, written_out
from db.documents import conditions, document_lines, documents, pools
from db.model.access import Reach
from db.model.codes import Code
from db.model.conditions import Condition
from db.model.documents import ZERO, Document, Line
from db.search.finding import Found

_document, _line = tables.documents.c, tables.document_lines.c
_DOCUMENT_COLUMNS = written_out(documents.row_columns)
_LINE_COLUMNS = written_out(document_lines.line_columns)
_ACCOUNT = func.coalesce(conditions.shown_account_name, _document.account.collate("default"), "")
_ROUTE = func.coalesce(conditions.known_column("attributes.route"), "")
_DELIVERED = func.coalesce(_document.delivery_date, _document.date)


class SortField(Code):
    DATE = auto()
    NUMBER = auto()
    ACCOUNT = auto()
    NET_AMOUNT = auto()
    ROUTE = auto()
    DELIVERY_DATE = auto()


@dataclass(frozen=True, slots=True)
class Order:
    field: SortField = SortField.DATE
    descending: bool = False


def _sort_keys(found: Found, order: Order) -> list[ColumnElement[Any]]:
    leading: dict[SortField, list[ColumnElement[Any]]] = {
        SortField.DATE: [found.date],
        SortField.NUMBER: [_document.number],
        SortField.ACCOUNT: [_ACCOUNT],
        SortField.NET_AMOUNT: [_document.net],
        SortField.ROUTE: [_ROUTE, _DELIVERED],
        SortField.DELIVERY_DATE: [_DELIVERED, _ROUTE],
    }
    return [*leading[order.field], found.id]


def document_list(found: Found, order: Order) -> Listing[Document]:
    query = found.select(_DOCUMENT_COLUMNS)
    return Listing(query, Document, _sort_keys(found, order), found.reach.values, order.descending)


def made_by_batches(reach: Reach) -> Listing[Document]:
    return Listing(documents.visible(), Document, [_document.id], reach.values, parent=_document.batch_id)


def line_list(
    found: Found, field: str | None, where: Sequence[Condition], search: str | None, order: Order
) -> Listing[Line]:
    lines: FromClause = tables.documents.join(
        tables.document_lines, looked_up(_line.document_id, _document.id)
    )
    query = select(_LINE_COLUMNS).where(
        found.where,
        only_filtering(conditions.all_hold(where, conditions.LINE_FIELDS)),
        conditions.mentions(search, _line.item, _line.description) if search else true(),
    )
    if field is not None:
        lines, query = pools.with_pool(lines), query.where(pools.available > 0)
    keys = [*_sort_keys(found, order), _line.number]
    return Listing(
        query.select_from(lines), Line, keys, found.reach.values | {"field": field}, order.descending
    )


@dataclass(slots=True)
class AccountName:
    id: int  # of the document
    name: str | None


_ACCOUNT_NAMES = Compiled(
    select(_document.id, conditions.shown_account_name).where(_document.id == any_(scope.ids))
)


def account_names(document_ids: Sequence[int]) -> Statement[AccountName]:
    return _ACCOUNT_NAMES(ids=document_ids).returning(AccountName)


@dataclass(slots=True)
class HeldRow(Line):
    held: Decimal = ZERO
    field: str = ""


def held_list(reach: Reach, kind: str, field: str | None, line_ids: Sequence[int] | None) -> Listing[HeldRow]:
    pool = tables.pools.c
    query = (
        select(_LINE_COLUMNS, pool.held, pool.field)
        .select_from(document_lines.with_document.join(tables.pools, looked_up(_line.id, pool.line_id)))
        .where(pool.held > pools.ZERO)
        .where(only_filtering(_document.kind == kind, pool.field == pools.field), scope.sees_document)
    )
    leading = (
        pool.tenant_id == scope.tenant_id
        if line_ids is None
        else pool.line_id == any_(literal(list(line_ids), ARRAY(BigInteger)))
    )
    return Listing(query.where(leading), HeldRow, [unindexed(pool.line_id)], reach.values | {"field": field})
