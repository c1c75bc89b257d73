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


def of_period(reach: Reach, period: BookPeriod, kind: str, *, with_void: bool = False) -> finding.Found:
    wanted = DocumentFilter(period.company, date_from=period.date_from, date_to=period.date_to)
    stands = true() if with_void else and_(*(_document.status != each for each in NOT_ISSUED))
    return finding.of_kind(reach, kind, Match(wanted), stands)


@dataclass(slots=True)
class Sums(Sales):
    """Of one currency, and either of one date or of one rate."""

    currency: str
    date: dt.date | None
    percent: Decimal | None
    category: TaxCategory | None
    name: str | None
    taxed_amount: Decimal


def sums(reach: Reach, period: BookPeriod) -> Statement[Sums]:
    """In one statement, so that the dates and the rates add up to the same while batches run."""
    read = _document["currency", "date", "net", "rounding", "prepaid", "tax", "tax_by_rate"]
    booked = union_all(
        *(
            of_period(reach, period, kind).select(*read, literal_column(str(traits(kind).sign)).label("sign"))
            for kind in BOOKED
        )
    ).subquery("booked")
    taxes = (
        func.jsonb_array_elements(booked.c.tax_by_rate)
        .table_valued(column("tax", JSONB), with_ordinality="position")
        .render_derived("taxes")
    )

    def of_tax(key: str) -> ColumnElement[Any]:
        return taxes.c.tax.op("->>", return_type=Text)(literal_column(f"'{key}'"))

    def once(value: Any) -> ColumnElement[Any]:
        """A document has a row for each of its rates, and counts with the first."""
        return func.coalesce(func.sum(value).filter(taxes.c.position == 1), 0)

    sign = booked.c.sign
    rate = {
        "percent": cast(of_tax("percent"), Numeric),
        "category": of_tax("category"),
        "name": of_tax("name"),
    }
    payable = booked.c.net + booked.c.tax + booked.c.rounding
    query = (
        select(
            *columns(
                Sums,
                booked,
                invoices=once(cast(sign > 0, Integer)),
                credit_notes=once(cast(sign < 0, Integer)),
                net_amount=once(sign * booked.c.net),
                tax_amount=func.sum(sign * cast(of_tax("tax_amount"), Numeric)),
                rounding_amount=once(sign * booked.c.rounding),
                prepaid_amount=once(case((booked.c.prepaid, sign * payable))),
                taxed_amount=func.sum(sign * cast(of_tax("net_amount"), Numeric)),
                **rate,
            )
        )
        .select_from(booked.join(taxes, true()))
        .group_by(booked.c.currency, func.grouping_sets(tuple_(booked.c.date), tuple_(*rate.values())))
        .order_by(booked.c.currency, booked.c.date, *rate.values())
    )
    return Compiled(query)(**reach.values).returning(Sums)
