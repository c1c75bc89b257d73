"""Filters, criteria and filter rules as SQL."""

import datetime as dt
import re
from collections.abc import Iterable, Mapping, Sequence
from decimal import Decimal
from typing import Any

from sqlalchemy import (
    ColumnElement,
    FromClause,
    Numeric,
    Text,
    and_,
    case,
    cast,
    func,
    literal,
    literal_column,
    not_,
    or_,
    select,
    true,
)
from sqlalchemy.dialects.postgresql import ARRAY

from db.documents.documents import own_account
from db.documents.relative_days import days_ahead
from db.model import relative_days
from db.model.codes import DocumentStatus, Operator
from db.model.conditions import ATTRIBUTE, NUMBER, Condition, Match, Period
from db.model.kinds import BOUGHT
from db.model.tidying import tidy
from db.tables import accounts, document_lines, documents, postings

Fields = Mapping[str, ColumnElement[Any]]


def _stated(detail: str) -> ColumnElement[Any]:
    return documents.c.buyer.op("->>", return_type=Text)(literal_column(f"'{detail}'")).self_group()


def _of_buyer(detail: str) -> ColumnElement[Any]:
    """What a document leaves out is its account's. Accounts are customers, so a supplier has none."""
    own = select(accounts.c[detail]).where(own_account, *(documents.c.kind != kind for kind in BOUGHT))
    return func.coalesce(_stated(detail), own.correlate(documents).scalar_subquery())


account_name, shown_account_name = _stated("name"), _of_buyer("name")

DOCUMENT_FIELDS: Fields = {
    "number": documents.c.number,
    "status": documents.c.status,
    "company": documents.c.company,
    "branch": documents.c.branch,
    "date": documents.c.date,
    "account": documents.c.account,
    "accountName": account_name,
    "buyerReference": documents.c.buyer_reference,
    "currency": documents.c.currency,
    "deliveryDate": documents.c.delivery_date,
    "prepaid": cast(documents.c.prepaid, Text),
    "accountCountry": _of_buyer("country"),
    "shipToCountry": documents.c.ship_to_country,
    "netAmount": documents.c.net,
    "taxAmount": documents.c.tax,
    "totalAmount": documents.c.net + documents.c.tax,
    "importId": documents.c.import_id,
}
LINE_FIELDS: Fields = {
    "item": document_lines.c.item,
    "description": document_lines.c.description,
    "unit": document_lines.c.unit,
    "quantity": document_lines.c.quantity,
    "unitPrice": document_lines.c.unit_price,
    "netAmount": document_lines.c.net,
}


def column(name: str, fields: Fields = DOCUMENT_FIELDS) -> ColumnElement[Any] | None:
    if fields is DOCUMENT_FIELDS and (attribute := ATTRIBUTE.fullmatch(name)):
        return func.nullif(documents.c.attributes.op("->>")(literal(attribute[1], Text)), "", type_=Text)
    return fields.get(name)


def known_column(name: str, fields: Fields = DOCUMENT_FIELDS) -> ColumnElement[Any]:
    found = column(name, fields)
    if found is None:
        raise LookupError(f"unknown field {name!r}")
    return found


def all_hold(conditions: Iterable[Condition], fields: Fields = DOCUMENT_FIELDS) -> ColumnElement[bool]:
    return and_(true(), *(holds(condition, fields) for condition in conditions))


def holds(
    condition: Condition, fields: Fields = DOCUMENT_FIELDS, now: dt.datetime | None = None
) -> ColumnElement[bool]:
    value = known_column(condition.field, fields)
    kind = value.type.python_type
    if kind is dt.date:
        return _holds_for_date(condition, value, now)
    given: list[Any] = [kind(text) for text in condition.values]
    if condition.field in ("item", "account"):
        given = [*map(tidy, given), *given]  # an account that contradicts its namesake keeps its spelling
    return _passes(condition, value, given)


def _holds_for_date(
    condition: Condition, date: ColumnElement[Any], now: dt.datetime | None
) -> ColumnElement[bool]:
    fixed = [dt.date.fromisoformat(text) for text in relative_days.fixed_dates(condition)]
    offsets = relative_days.offsets(condition)
    tests = [_passes(condition, date, fixed)] if fixed or not offsets else []
    tests += [_passes(condition, days_ahead(date, now), offsets)] if offsets else []
    return and_(*tests) if condition.operator is Operator.NOT_IN else or_(*tests)


def _passes(condition: Condition, value: ColumnElement[Any], given: list[Any]) -> ColumnElement[bool]:
    match condition.operator:
        case Operator.IN:
            return _among(value, given)
        case Operator.NOT_IN:
            return or_(value.is_(None), not_(_among(value, given).self_group()))
        case Operator.IS_SET:
            return value.is_not(None)
        case Operator.IS_EMPTY:
            return value.is_(None)
        case Operator.AT_LEAST | Operator.AT_MOST:
            bound = given[0]
            if condition.field.startswith("attributes.") and re.fullmatch(NUMBER, bound):
                # Attributes have no type, and as text 9 would come after 10.
                value, bound = case((value.regexp_match(NUMBER), cast(value, Numeric))), Decimal(bound)
            at_least = condition.operator is Operator.AT_LEAST
            return value >= literal(bound) if at_least else value <= literal(bound)


def holds_leniently(rule: Condition, now: dt.datetime | None = None) -> ColumnElement[bool]:
    return or_(known_column(rule.field).is_(None), holds(rule, now=now))


def matches(match: Match) -> ColumnElement[bool]:
    """All of the match but its numbers and dates, which an index can serve."""
    wanted, c = match.filter, documents.c
    parts = [*(holds(condition, now=match.now) for condition in wanted.where), placed(match, documents)]
    parts += [holds_leniently(rule, match.now) for rule in match.lenient]
    if match.batch_id is not None:
        parts.append(c.batch_id == match.batch_id)
    if wanted.search:
        parts.append(mentions(wanted.search, c.number, c.account, shown_account_name, c.buyer_reference))
    if wanted.not_posted_to:
        parts += [c.batch_id.is_not(None), c.status != DocumentStatus.VOID]
        parts.append(of_posting(postings.c.external_id, wanted.not_posted_to).is_(None))
    if match.due:
        parts.append(is_due(match.due))
    if match.excluded_ids:
        parts.append(not_(_among(c.id, match.excluded_ids).self_group()))
    if match.newest_id is not None:
        parts.append(c.id <= match.newest_id)
    return and_(*parts)


def is_due(due: Sequence[Period]) -> ColumnElement[bool]:
    day = documents.c.delivery_date
    return or_(day.is_(None), dated(Match(periods=tuple(due)), day))


def of_posting(value: ColumnElement[Any], system: str) -> ColumnElement[Any]:
    own = and_(postings.c.document_id == documents.c.id, postings.c.system.is_not_distinct_from(system))
    return select(value).where(own).correlate_except(postings).scalar_subquery()


def placed(match: Match, table: FromClause) -> ColumnElement[bool]:
    wanted = {table.c.company: match.filter.company, table.c.branch: match.filter.branch}
    return and_(true(), *(column == value for column, value in wanted.items() if value is not None))


def dated(match: Match, date: ColumnElement[Any]) -> ColumnElement[bool]:
    """The match's dates, put on the copy of the document's date that has the index."""
    parts = []
    if match.filter.date_from:
        parts.append(date >= match.filter.date_from)
    if match.filter.date_to:
        parts.append(date <= match.filter.date_to)
    for periods in filter(None, (match.periods, match.latest)):
        parts.append(date.between(min(p.first for p in periods), max(p.last for p in periods)))
        each = (
            and_(_among(documents.c.company, p.companies), date.between(p.first, p.last)) for p in periods
        )
        parts += [or_(*each)] if len(periods) > 1 else []
    return and_(true(), *parts)


def mentions(search: str, *texts: ColumnElement[Any]) -> ColumnElement[bool]:
    # Codes are stored in the "C" collation, which knows the case of ASCII letters only.
    return or_(*(text.collate("default").icontains(search.strip(), autoescape=True) for text in texts))


def _among(value: ColumnElement[Any], given: Iterable[Any]) -> ColumnElement[bool]:
    element = Text() if value.type.python_type is str else value.type
    # As a subquery it is hashed. A prepared `= any(…)` would walk the whole list for every row.
    return value.in_(select(func.unnest(literal(list(given), ARRAY(element)))))
