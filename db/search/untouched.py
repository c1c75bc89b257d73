"""Adding up the stored amounts of many documents at once, for a preview."""

from dataclasses import dataclass
from decimal import Decimal
from typing import Any

from sqlalchemy import ColumnElement, Text, and_, any_, cast, func, literal, literal_column, or_, select, true
from sqlalchemy.dialects.postgresql import JSONB

from db import tables
from db.core import scope
from db.core.plans import looked_up
from db.core.statement import Compiled, Statement
from db.documents import conditions, pools
from db.documents.document_lines import is_negative
from db.documents.documents import own_account
from db.model.codes import InvoiceFormat, TaxCategory
from db.search.finding import Found

_document, _line, _account = tables.documents.c, tables.document_lines.c, tables.accounts.c
_pool = tables.pools.c


@dataclass(slots=True)
class Group:
    """Documents that are alike in the first five fields."""

    company: str
    currency: str
    is_plain: bool  # see `groups`
    states_rates: bool  # on every line and adjustment; in the other plain ones, nothing states a rate
    names_buyer: bool  # for certain
    ids: list[int]
    lines: int
    quantity: Decimal
    net: Decimal
    tax: Decimal
    untaxed_nets: list[Decimal] | None  # each document's, where it is plain and states no rate


def groups(found: Found, field: str, unusual: tuple[TaxCategory, ...]) -> Statement[Group]:
    """A document is plain if all of this holds:

    - Nothing of it is converted or held, and neither a line nor its total is below zero.
    - None of its tax is in an `unusual` category, and its account gives no category or e-invoice format.
    - It states every rate, or else none, and then has no adjustment and no tax in its prices.
    """
    lines = (
        select(
            func.sum(_line.quantity).label("quantity"),
            func.count(_line.tax_percent).label("rated"),
            func.bool_or(is_negative).label("has_negative"),
            func.array_agg(_line.id).label("ids"),
        )
        .where(_line.document_id == _document.id)
        .lateral("lines")
    )
    touched = select(true()).where(
        _pool.line_id == any_(lines.c.ids),
        _pool.field.is_not_distinct_from(pools.field),
        or_(_pool.converted + _pool.elsewhere + _pool.held > pools.ZERO, _pool.was_rebilled),
    )
    states_rates = and_(
        lines.c.rated == _document.line_count,
        ~_has(_document.adjustments, "$[*].shares[*] ? (@.tax_percent == null)"),
    )
    states_none = and_(
        lines.c.rated == 0, ~_has(_document.adjustments, "$[*]"), ~_document.prices_include_tax
    )
    is_plain = and_(
        lines.c.has_negative.is_not(True),
        touched.limit(1).correlate(lines).scalar_subquery().is_(None),
        _document.net + _document.tax >= pools.ZERO,
        *(~_document.tax_by_rate.contains(_json(f'[{{"category": "{each}"}}]')) for each in unusual),
        _account.tax_category.is_(None),
        func.coalesce(_account.invoice_format == InvoiceFormat.PDF, True),
        or_(states_rates, states_none),
    )
    takes_accounts_name = _account.name.is_not(None) & (
        func.jsonb_strip_nulls(_document.buyer) == _json("{}")
    )
    each = (
        found.select(
            _document.company,
            _document.currency,
            is_plain.label("is_plain"),
            states_rates.label("states_rates"),
            or_(conditions.account_name.is_not(None), takes_accounts_name).label("names_buyer"),
            _document.id,
            _document.line_count,
            lines.c.quantity,
            _document.net,
            _document.tax,
        )
        .join(lines, true())
        .outerjoin(tables.accounts, own_account)
        .offset(literal_column("0"))  # so that each test is worked out once
        .subquery()
        .c
    )
    alike = each.company, each.currency, each.is_plain, each.states_rates, each.names_buyer
    query = select(
        *alike,
        func.array_agg(each.id),
        *map(func.sum, (each.line_count, each.quantity, each.net, each.tax)),
        func.array_agg(each.net).filter(each.is_plain, ~each.states_rates),
    )
    return Compiled(query.group_by(*alike))(**found.reach.values, field=field).returning(Group)


def _has(value: ColumnElement[Any], path: str) -> ColumnElement[bool]:
    return value.bool_op("@?")(literal_column(f"'{path}'"))


def _json(text: str) -> ColumnElement[Any]:
    return cast(literal(text, Text), JSONB)


def short_of_stock(found: Found) -> Statement[int]:
    """The documents with an item of which all of them together order more than their branch has."""
    stock, wanted = tables.stock.c, (_line.item, _document.company, _document.branch)
    on_hand = select(stock.on_hand).where(
        stock.tenant_id == scope.tenant_id,
        *(own == other for own, other in zip((stock.item, stock.company, stock.branch), wanted, strict=True)),
    )
    short = (
        found.select(func.array_agg(_document.id).label("ids"))
        .join(tables.document_lines, looked_up(_line.document_id, _document.id))
        .where(_line.stocked)
        .group_by(*wanted)
        .having(func.sum(_line.quantity) > pools.or_zero(on_hand.scalar_subquery()))
        .subquery()
    )
    return Compiled(select(func.unnest(short.c.ids)).distinct())(**found.reach.values).returning(int)
