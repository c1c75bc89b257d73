"""Filters, criteria and filter rules as SQL."""

import datetime as dt
import re
from collections.abc import Iterable, Mapping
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
from db.model.codes import DocumentStatus, Operator
from db.model.conditions import ATTRIBUTE, NUMBER, Condition, Match
from db.model.kinds import BOUGHT
from db.model.tidying import tidy
from db.tables import accounts, document_lines, documents, postings

Fields = Mapping[str, ColumnElement[Any]]

account_name = documents.c.buyer.op("->>", return_type=Text)(literal_column("'name'")).self_group()
# A document that names nobody goes by its account's name. Accounts are customers, so a supplier has none.
shown_account_name = func.coalesce(
    account_name,
    select(accounts.c.name)
    .where(own_account, *(documents.c.kind != kind for kind in BOUGHT))
    .correlate(documents)
    .scalar_subquery(),
)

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


def holds(condition: Condition, fields: Fields = DOCUMENT_FIELDS) -> ColumnElement[bool]:
    value = known_column(condition.field, fields)
    kind = value.type.python_type
    given: list[Any] = [
        dt.date.fromisoformat(text) if kind is dt.date else kind(text) for text in condition.values
    ]
    if condition.field in ("item", "account"):
        given = [*map(tidy, given), *given]  # an account that contradicts its namesake keeps its spelling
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


def holds_leniently(rule: Condition) -> ColumnElement[bool]:
    return or_(known_column(rule.field).is_(None), holds(rule))


def matches(match: Match) -> ColumnElement[bool]:
    """All of the match but its numbers and dates, which an index can serve."""
    wanted, c = match.filter, documents.c
    parts = [all_hold(wanted.where), placed(match, documents)]
    parts += [holds_leniently(rule) for rule in match.lenient]
    if wanted.search:
        parts.append(mentions(wanted.search, c.number, c.account, shown_account_name, c.buyer_reference))
    if wanted.not_posted_to:
        parts += [c.batch_id.is_not(None), c.status != DocumentStatus.VOID]
        parts.append(of_posting(postings.c.external_id, wanted.not_posted_to).is_(None))
    if match.excluded_ids:
        parts.append(not_(_among(c.id, match.excluded_ids).self_group()))
    if match.newest_id is not None:
        parts.append(c.id <= match.newest_id)
    return and_(*parts)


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
