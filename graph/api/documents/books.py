"""A period's figures."""

import datetime as dt
from decimal import Decimal
from typing import Annotated, Any

import strawberry

from db.model.books import BookPeriod
from domain.exchange.books.summary import sales_summary
from graph.context import Info
from graph.describe import argument, field
from graph.types.documents.documents import TaxByRate


@strawberry.type
class _Sales:
    invoices: int = field("How many invoices.")
    credit_notes: int = field("How many credit notes.")
    net_amount: Decimal = field("Without tax.")
    tax_amount: Decimal = field("The sum of the documents' tax.")
    collected_tax_amount: Decimal = field("The part of taxAmount that marketplaces collected, and owe.")
    total_amount: Decimal = field("Net plus tax.")
    rounding_amount: Decimal = field("What brought totals to the stated ones.")
    prepaid_amount: Decimal = field("What was already paid when the documents were made.")
    due_amount: Decimal = field("The total plus the rounding, less what was prepaid. No payment is tracked.")


@strawberry.type(description="One day of a SalesSummary.")
class SalesDay(_Sales):
    date: dt.date = field("The documents' date.")


@strawberry.type(description="Invoices less credit notes, without void, draft or cancelled ones.")
class SalesSummary(_Sales):
    currency: str = field("An ISO 4217 code. Amounts are never converted.")
    tax_by_rate: list[TaxByRate] = field(
        "By rate, lowest first, and then by country. All taxes without a rate make one last entry. "
        "A document with several rates of its own has its net under each."
    )
    days: list[SalesDay] = field("Those that have a document, earliest first.")
    without_exchange_rate: int = field("How many documents lack a rate into the currency of the books.")


def _sales_summary(
    info: Info,
    company: Annotated[str, argument("The company's code.")],
    date_from: Annotated[dt.date, argument("The first day.")],
    date_to: Annotated[dt.date, argument("The last day.")],
) -> Any:
    return sales_summary(info.context, info.context.reach, BookPeriod(company, date_from, date_to))


@strawberry.type
class Query:
    sales_summary: list[SalesSummary] = field(
        "A period's sales by document date, in the branches that you may see. One entry for each currency.",
        _sales_summary,
    )
