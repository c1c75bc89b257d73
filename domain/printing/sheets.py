"""What a report says about a document, as plain text for the template to arrange."""

import datetime as dt
from collections.abc import Callable, Sequence
from dataclasses import replace
from decimal import Decimal
from heapq import nlargest
from typing import Any, NamedTuple

from db.model.codes import DocumentStatus
from db.model.documents import NOBODY, Document, Line, Party
from db.model.kinds import traits
from domain.documents.currencies import MINOR_UNITS
from domain.printing.reports import INVOICE

Sheet = dict[str, Any]  # JSON, as report.typ reads it.

_MARKED_STATUSES = (DocumentStatus.DRAFT, DocumentStatus.CANCELLED, DocumentStatus.VOID)


class _Column(NamedTuple):
    heading: str
    role: str  # A "figure" never wraps, a "label" may, and "prose" takes the width that is left.
    cell: Callable[[Line], str | None]


def compose(report: str, document: Document) -> Sheet:
    priced = report == INVOICE
    sources = {line.source_document_number for line in document.lines}
    shared_source = next(iter(sources)) if len(sources) == 1 else None
    columns = _columns(document, priced=priced, with_source=len(sources) > 1)
    company: Party = document.seller or NOBODY
    parties = replace(company, name=company.name or document.company), document.buyer
    seller, buyer = reversed(parties) if traits(document.kind).is_bought else parties
    return {
        "title": traits(document.kind).title,
        "number": document.number,
        "mark": document.status if document.status in _MARKED_STATUSES else None,
        "parties": [_party("Seller", seller), _party("Buyer", buyer)],
        "facts": _facts(document, priced=priced, source=shared_source),
        "columns": [{"heading": column.heading, "role": column.role} for column in columns],
        "rows": [[column.cell(line) or "" for column in columns] for line in document.lines],
        "summary": _summary(document) if priced else None,
    }


def longest_cells(rows: Sequence[Sequence[str]]) -> list[list[str]]:
    """For each column, the few cells that decide its width."""
    return [nlargest(3, dict.fromkeys(cells), key=len) for cells in zip(*rows, strict=True)]


def _party(role: str, party: Party) -> dict[str, str]:
    details = [party.address, party.tax_id and f"Tax ID: {party.tax_id}"]
    return {"role": role, "name": party.name or "", "details": "\n".join(filter(None, details))}


def _facts(document: Document, *, priced: bool, source: str | None) -> list[list[str]]:
    facts = {"Date": _day(document.date)}
    if priced and document.due_date:
        facts["Due date"] = _day(document.due_date)
    if priced and document.payment_days is not None:
        facts["Payment terms"] = _terms(document.payment_days)
    references = {
        "Buyer’s reference": document.buyer_reference,
        "Based on": source,
        "Account": document.account,
        "Branch": document.branch,
    }
    return [[label, value] for label, value in (facts | references).items() if value]


def _columns(document: Document, *, priced: bool, with_source: bool) -> list[_Column]:
    lines = document.lines
    places = _minor_unit(document)
    described = any(line.description for line in lines)
    discounted = any(line.discount_percent for line in lines)
    wanted = [
        (True, _Column("No.", "figure", lambda line: str(line.number))),
        (with_source, _Column("Based on", "label", lambda line: line.source_document_number)),
        (True, _Column("Item", "label" if described else "prose", lambda line: line.item)),
        (described, _Column("Description", "prose", lambda line: line.description)),
        (True, _Column("Quantity", "figure", lambda line: _figure(line.quantity))),
        (any(line.unit for line in lines), _Column("Unit", "label", lambda line: line.unit)),
        (priced, _Column("Unit price", "figure", lambda line: _figure(line.unit_price, places))),
        (priced and discounted, _Column("Discount", "figure", _discount)),
        (priced, _Column("Tax", "figure", lambda line: _percent(line.tax_percent or Decimal(0)))),
        (priced, _Column(f"Net {document.currency}", "figure", lambda line: _figure(line.net, places))),
    ]
    return [column for shown, column in wanted if shown]


def _summary(document: Document) -> dict[str, list[list[str]]]:
    places = _minor_unit(document)
    return {
        "taxes": [
            [_percent(rate.percent), _figure(rate.net_amount, places), _figure(rate.tax_amount, places)]
            for rate in document.tax_by_rate
        ],
        "totals": [
            ["Net total", _figure(document.net, places)],
            ["Tax total", _figure(document.tax, places)],
            [f"Total {document.currency}", _figure(document.total, places)],
        ],
    }


def _minor_unit(document: Document) -> int:
    return -MINOR_UNITS[document.currency].adjusted()


def _figure(value: Decimal, least_places: int = 0) -> str:
    """Every significant digit: this pads with zeros and never rounds."""
    whole, _, fraction = f"{value:z,f}".replace("-", "−").partition(".")
    return f"{whole}.{fraction.rstrip('0').ljust(least_places, '0')}".rstrip(".")


def _percent(value: Decimal) -> str:
    return f"{_figure(value)}%"


def _discount(line: Line) -> str | None:
    return _percent(line.discount_percent) if line.discount_percent else None


def _day(date: dt.date) -> str:
    return f"{date.day} {date:%B %Y}"


def _terms(days: int) -> str:
    return {0: "Due at once", 1: "1 day"}.get(days, f"{days} days")
