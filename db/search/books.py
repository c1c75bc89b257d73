"""The invoices and credit notes of a period. The index by date finds them, so no other period is read."""

import datetime as dt
from dataclasses import dataclass
from decimal import Decimal
from typing import Any

from sqlalchemy import (
    ColumnElement,
    Integer,
    Numeric,
    Text,
    and_,
    case,
    cast,
    column,
    func,
    literal_column,
    null,
    select,
    true,
    tuple_,
    union_all,
)
from sqlalchemy.dialects.postgresql import JSONB

from db import tables
from db.core.rows import columns
from db.core.statement import Compiled, Statement
from db.model.access import Reach
from db.model.books import BookPeriod, Sales
from db.model.codes import NOT_ISSUED, TaxCategory
from db.model.conditions import DocumentFilter, Match
from db.model.kinds import BOOKED, traits
from db.search import finding

_document = tables.documents.c
_EFFECTIVE_BEFORE: ColumnElement[Any] = literal_column("'$[0 to $last] ? (@.is_effective == true)'")


def of_period(reach: Reach, period: BookPeriod, kind: str, *, with_void: bool = False) -> finding.Found:
    wanted = DocumentFilter(period.company, date_from=period.date_from, date_to=period.date_to)
    stands = true() if with_void else and_(*(_document.status != each for each in NOT_ISSUED))
    return finding.of_kind(reach, kind, Match(wanted), stands)


@dataclass(slots=True)
class Sums(Sales):
    """Of one currency, and either of one date or of one rate. Taxes that have no rate count as one rate."""

    currency: str
    date: dt.date | None
    percent: Decimal | None
    category: TaxCategory | None
    name: str | None
    country: str | None
    collected_by: str | None
    taxed_amount: Decimal
    # Of the documents without an exchange rate, how many have a seller with another currency, or with none.
    seller_has_other: int
    seller_has_none: int


def sums(reach: Reach, period: BookPeriod) -> Statement[Sums]:
    """In one statement, so that the dates and the rates add up to the same while batches run."""
    read = _document["currency", "date", "net", "rounding", "tax_by_rate"]
    payable = _document.net + _document.tax + _document.rounding
    worked_out = (
        case((_document.prepaid, payable), else_=_document.paid_amount).label("paid"),
        _document.exchange_rate.is_(None).label("lacks_rate"),
        _text(_document.seller, "currency").label("seller_currency"),
    )
    booked = union_all(
        *(
            of_period(reach, period, kind).select(
                *read, *worked_out, literal_column(str(traits(kind).sign)).label("sign")
            )
            for kind in BOOKED
        )
    ).subquery("booked")
    taxes = (
        func.jsonb_array_elements(booked.c.tax_by_rate)
        .table_valued(column("tax", JSONB), with_ordinality="position")
        .render_derived("taxes")
    )

    def signed(key: str) -> ColumnElement[Any]:
        return booked.c.sign * cast(_text(taxes.c.tax, key), Numeric)

    def added(value: Any, wanted: ColumnElement[bool]) -> ColumnElement[Any]:
        return func.coalesce(func.sum(value).filter(wanted), 0)

    def once(value: Any) -> ColumnElement[Any]:
        """A document has a row for each of its rates, and counts with the first."""
        return added(value, taxes.c.position == 1)

    def count(*tests: ColumnElement[bool]) -> ColumnElement[Any]:
        return once(cast(and_(*tests), Integer))

    sign, seller_currency = booked.c.sign, booked.c.seller_currency
    is_effective = _text(taxes.c.tax, "is_effective") == literal_column("'true'")
    told = {key: _text(taxes.c.tax, key) for key in ("category", "name", "country", "collected_by")}
    percent = case((is_effective, null()), else_=cast(_text(taxes.c.tax, "percent"), Numeric))
    rate = [percent, *(case((is_effective, null()), else_=value) for value in told.values())]
    follows_effective = func.jsonb_path_exists(
        booked.c.tax_by_rate, _EFFECTIVE_BEFORE, func.jsonb_build_object("last", taxes.c.position - 2)
    )
    query = (
        select(
            *columns(
                Sums,
                booked,
                invoices=count(sign > 0),
                credit_notes=count(sign < 0),
                net_amount=once(sign * booked.c.net),
                tax_amount=func.sum(signed("tax_amount")),
                rounding_amount=once(sign * booked.c.rounding),
                prepaid_amount=once(sign * booked.c.paid),
                collected_tax_amount=added(signed("tax_amount"), told["collected_by"].is_not(None)),
                percent=percent,
                **{key: _agreed(value) for key, value in told.items()},
                taxed_amount=added(signed("net_amount"), (is_effective & follows_effective).is_not(true())),
                seller_has_other=count(booked.c.lacks_rate, seller_currency != booked.c.currency),
                seller_has_none=count(booked.c.lacks_rate, seller_currency.is_(None)),
            )
        )
        .select_from(booked.join(taxes, true()))
        .group_by(booked.c.currency, func.grouping_sets(tuple_(booked.c.date), tuple_(*rate)))
        .order_by(booked.c.currency, booked.c.date, *rate)
    )
    return Compiled(query)(**reach.values).returning(Sums)


def _text(json: ColumnElement[Any], key: str) -> ColumnElement[Any]:
    return json.op("->>", return_type=Text)(literal_column(f"'{key}'")).self_group()


def _agreed(value: ColumnElement[Any]) -> ColumnElement[Any]:
    """The value that all of a group have."""
    is_shared = and_(func.count(value) == func.count(), func.min(value) == func.max(value))
    return case((is_shared, func.min(value)))
