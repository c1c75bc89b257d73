"""Sets of documents: those of a kind, and those that a conversion can take."""

import datetime as dt
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

from sqlalchemy import (
    BigInteger,
    ColumnElement,
    Select,
    Text,
    and_,
    any_,
    func,
    literal,
    select,
)
from sqlalchemy.dialects.postgresql import ARRAY
from sqlalchemy.sql import ClauseElement

from db import tables
from db.core import scope
from db.core.plans import looked_up, only_filtering, unindexed
from db.core.statement import Compiled, Statement
from db.documents import conditions, documents, open_documents, originals, sources
from db.model.access import Reach
from db.model.codes import DocumentStatus
from db.model.conditions import DocumentFilter, Match
from db.model.conversions import ConversionRow
from db.model.kinds import CREDIT_NOTE, traits

_document, _open = tables.documents.c, tables.open_documents.c


@dataclass(frozen=True)
class Found:
    """A set of documents: the conditions, and the columns that an index has in order of date."""

    reach: Reach
    where: ColumnElement[bool]
    date: ColumnElement[Any]
    id: ColumnElement[Any]

    def select(self, *chosen: Any) -> Select[Any]:
        return select(*chosen).select_from(tables.documents).where(self.where)

    def compile(self, query: ClauseElement, **values: Any) -> Statement[Any]:
        """A query that is built on `select`."""
        return Compiled(query)(**self.reach.values, **values)


def of_kind(reach: Reach, kind: str, match: Match, *more: ColumnElement[bool]) -> Found:
    by_date = and_(
        _document.tenant_id == scope.tenant_id,
        _document.kind == kind,
        conditions.dated(match, _document.date),
    )
    where = and_(_leading(match, by_date), _filtering(match, *more))
    return Found(reach, where, _document.date, unindexed(_document.id))


def of_kind_among(
    reach: Reach, kind: str, match: Match, few: Select[Any], *more: ColumnElement[bool]
) -> Found:
    """Finds them by their ids, which `few` selects, whatever else the kind has."""
    tests = _document.kind == kind, conditions.dated(match, _document.date), *more
    where = and_(_document.id == any_(func.array(few.scalar_subquery())), _filtering(match, *tests))
    return Found(reach, where, _document.date, _document.id)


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
    tests = [sources.convertible(conversion.criteria)]
    if match.latest:  # they are to be converted, not just listed
        tests.append(~_open.is_unsigned)
    if match.latest and conversion.target_kind == CREDIT_NOTE:
        tests.append(~originals.waits_for_invoice)
    where = and_(_leading(match, by_date), looked_up(second, first), _filtering(match, *tests))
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


def ids(found: Found) -> Statement[list[int]]:
    """As one array, which takes a fraction of the memory of as many rows."""
    query = select(func.array(found.select(_document.id).scalar_subquery()))
    return found.compile(query).returning(list[int])


def among(found: Found, ids: Sequence[int]) -> Statement[int]:
    query = found.select(_document.id).where(_document.id == any_(scope.ids))
    return found.compile(query, ids=ids).returning(int)


def sizes_in_batch(found: Found, batch_id: int) -> Statement[documents.Sized]:
    query = (
        found.select(_document.id, _document.line_count)
        .where(_document.batch_id == batch_id)
        .order_by(_document.id)
    )
    return found.compile(query).returning(documents.Sized)


class Dated(NamedTuple):
    number: str
    date: dt.date


def dated_after(reach: Reach, company: str, kind: str, day: dt.date) -> Statement[Dated]:
    """The made document with the latest date. Reads only what is dated after that day: usually nothing."""
    later = Match(DocumentFilter(company, date_from=day + dt.timedelta(days=1)))
    stands = _document.batch_id.is_not(None), _document.status != DocumentStatus.VOID
    found = of_kind(reach, kind, later, *stands)
    query = found.select(_document.number, _document.date).order_by(found.date.desc(), found.id.desc())
    return found.compile(query.limit(1)).returning(Dated)
