"""Lists of documents and lines: what there is, and what can be converted."""

from collections.abc import Sequence
from dataclasses import dataclass
from decimal import Decimal
from enum import auto
from typing import Any

from sqlalchemy import (
    BigInteger,
    ColumnElement,
    FromClause,
    Select,
    Text,
    and_,
    any_,
    cast,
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
from db.core.rows import columns
from db.core.statement import Compiled, Statement
from db.documents import conditions, document_lines, documents, open_documents, pools, sources
from db.model.access import Reach
from db.model.codes import Code
from db.model.conditions import Condition, Match
from db.model.conversions import ConversionRow
from db.model.documents import ZERO, Document, Line
from db.model.kinds import traits

_document, _line, _open = tables.documents.c, tables.document_lines.c, tables.open_documents.c


class SortField(Code):
    DATE = auto()
    NUMBER = auto()
    ACCOUNT = auto()
    NET_AMOUNT = auto()


@dataclass(frozen=True, slots=True)
class Order:
    field: SortField = SortField.DATE
    descending: bool = False


@dataclass(frozen=True)
class Found:
    """A set of documents: the conditions, and the columns that an index has in order of date."""

    reach: Reach
    where: ColumnElement[bool]
    date: ColumnElement[Any]
    id: ColumnElement[Any]

    def select(self, *chosen: Any) -> Select[Any]:
        return select(*chosen).select_from(tables.documents).where(self.where)

    def sort_keys(self, order: Order) -> list[ColumnElement[Any]]:
        leading: dict[SortField, ColumnElement[Any]] = {
            SortField.DATE: self.date,
            SortField.NUMBER: _document.number,
            SortField.ACCOUNT: func.coalesce(
                conditions.shown_account_name, _document.account.collate("default"), ""
            ),
            SortField.NET_AMOUNT: _document.net,
        }
        return [leading[order.field], self.id]


def of_kind(reach: Reach, kind: str, match: Match, *more: ColumnElement[bool]) -> Found:
    by_date = and_(
        _document.tenant_id == scope.tenant_id,
        _document.kind == kind,
        conditions.dated(match, _document.date),
    )
    where = and_(_leading(match, by_date), _filtering(match, *more))
    return Found(reach, where, _document.date, unindexed(_document.id))


def sources_of(reach: Reach, conversion: ConversionRow, match: Match) -> Found:
    """What meets the criteria and, unless the conversion only prints, has something available."""
    if conversion.pending_quantity_field is None:
        return of_kind(reach, conversion.source_kind, match, conditions.all_hold(conversion.criteria))
    if traits(conversion.source_kind).is_booked:  # these are not in open_documents
        is_open = open_documents.has_available(_document.id, literal(conversion.pending_quantity_field))
        return of_kind(
            reach, conversion.source_kind, match, sources.convertible(conversion.criteria), is_open
        )
    by_date = and_(
        _open.tenant_id == scope.tenant_id,
        _open.kind == conversion.source_kind,
        _open.field == conversion.pending_quantity_field,
        conditions.placed(match, tables.open_documents),
        conditions.dated(match, _open.date),
    )
    first, second = (
        (_document.id, _open.document_id)
        if match.filter.numbers is not None
        else (_open.document_id, _document.id)
    )
    where = and_(
        _leading(match, by_date),
        looked_up(second, first),
        _filtering(match, sources.convertible(conversion.criteria)),
    )
    return Found(reach, where, _open.date, unindexed(_open.document_id))


def picked_sources(reach: Reach, conversion: ConversionRow, match: Match, picked: Sequence[int]) -> Found:
    """Those of the picked documents that meet the criteria and have one of the match's dates."""
    tests = (
        _document.kind == conversion.source_kind,
        conditions.dated(match, _document.date),
        sources.convertible(conversion.criteria),
    )
    # The planner cannot count a subquery's ids. If it saw how many they are, it might read the whole table.
    listed = func.array(select(func.unnest(literal(list(picked), ARRAY(BigInteger)))).scalar_subquery())
    where = and_(_document.id == any_(listed), _filtering(match, *tests))
    return Found(reach, where, _document.date, _document.id)


def _leading(match: Match, by_date: ColumnElement[bool]) -> ColumnElement[bool]:
    """What finds the rows: a list of numbers if there is one, and else the index by date."""
    if match.filter.numbers is None:
        return by_date
    return and_(
        _document.number == any_(literal(list(match.filter.numbers), ARRAY(Text))), only_filtering(by_date)
    )


def _filtering(match: Match, *more: ColumnElement[bool]) -> ColumnElement[bool]:
    return only_filtering(scope.sees_document, conditions.matches(match), *more)


def document_list(found: Found, order: Order) -> Listing[Document]:
    query = found.select(*documents.row_columns)
    return Listing(query, Document, found.sort_keys(order), found.reach.values, order.descending)


def made_by_batches(reach: Reach) -> Listing[Document]:
    return Listing(documents.visible(), Document, [_document.id], reach.values, parent=_document.batch_id)


def line_list(
    found: Found, field: str | None, where: Sequence[Condition], search: str | None, order: Order
) -> Listing[Line]:
    lines: FromClause = tables.documents.join(
        tables.document_lines, looked_up(_line.document_id, _document.id)
    )
    query = select(*document_lines.line_columns).where(
        found.where,
        only_filtering(conditions.all_hold(where, conditions.LINE_FIELDS)),
        conditions.mentions(search, _line.item, _line.description) if search else true(),
    )
    if field is not None:
        lines, query = pools.with_pool(lines), query.where(pools.available > 0)
    keys = [*found.sort_keys(order), _line.number]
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
        select(*columns(HeldRow, tables.document_lines, held=pool.held, field=pool.field))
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


@dataclass(slots=True)
class PlaceCount:
    company: str
    branch: str
    records: int
    older_records: int


def count_by_place(found: Found, older_up_to: int) -> Statement[PlaceCount]:
    place = (_document.company, _document.branch)
    query = (
        found.select(*place, func.count(), func.count().filter(_document.id <= older_up_to))
        .group_by(*place)
        .order_by(*place)
    )
    return Compiled(query)(**found.reach.values).returning(PlaceCount)


@dataclass(slots=True)
class ValueCount:
    value: str
    label: str | None
    records: int


def count_by_value(found: Found, field: str, search: str | None, limit: int) -> Statement[ValueCount]:
    """The values in `field`, most frequent first."""
    label = conditions.shown_account_name if field == "account" else literal("")
    pairs = found.select(
        cast(conditions.known_column(field), Text).label("value"), label.label("label")
    ).subquery()
    query = (
        select(pairs.c.value, func.nullif(func.max(pairs.c.label), ""), func.count())
        .where(pairs.c.value.is_not(None), conditions.mentions(search, *pairs.c) if search else true())
        .group_by(pairs.c.value)
        .order_by(func.count().desc(), pairs.c.value)
        .limit(limit)
    )
    return Compiled(query)(**found.reach.values).returning(ValueCount)


def count_by_rule(found: Found, rules: Sequence[Condition]) -> Statement[Sequence[int]]:
    counts = (func.count().filter(conditions.holds(rule)) for rule in rules)
    return Compiled(found.select(*counts))(**found.reach.values)


def count_admitted(
    found: Found, rules: Sequence[Condition], lenient: Sequence[Condition]
) -> Statement[Sequence[int]]:
    """How many pass all the rules. Then for each: how many pass it, and how many of those lack its field."""
    tests = [(conditions.holds_leniently if rule in lenient else conditions.holds)(rule) for rule in rules]
    counts = [func.count().filter(and_(true(), *tests))]
    for rule, test in zip(rules, tests, strict=True):
        is_empty = conditions.known_column(rule.field).is_(None)
        counts += [func.count().filter(test), func.count().filter(test, is_empty)]
    return Compiled(found.select(*counts))(**found.reach.values)


def ids(found: Found) -> Statement[int]:
    return Compiled(found.select(_document.id))(**found.reach.values).returning(int)


def among(found: Found, ids: Sequence[int]) -> Statement[int]:
    query = found.select(_document.id).where(_document.id == any_(scope.ids))
    return Compiled(query)(**found.reach.values, ids=ids).returning(int)


def sizes_in_batch(found: Found, batch_id: int) -> Statement[documents.Sized]:
    query = (
        found.select(_document.id, _document.line_count)
        .where(_document.batch_id == batch_id)
        .order_by(_document.id)
    )
    return Compiled(query)(**found.reach.values).returning(documents.Sized)
