"""`batchwright summary` and `books`."""

import datetime as dt
import re
from calendar import monthrange
from collections.abc import Iterator, Sequence
from contextlib import suppress
from decimal import Decimal
from enum import StrEnum
from pathlib import Path
from typing import Annotated
from urllib.parse import urlencode

import typer

from cli.client.api import connected
from cli.client.companies import CompanyCode, find_company
from cli.client.exits import Json, usage
from cli.client.saving import fetch_into
from cli.client.tables import TAX_BY_RATE, amounts, say_table, tax_rows
from cli.client.terminal import AsJson, counted, say, say_json, warn

Period = Annotated[str, typer.Argument(help="A year, a month (2030-01), a day, or FIRST..LAST of those.")]

_FIGURES = """invoices creditNotes netAmount taxAmount collectedTaxAmount totalAmount roundingAmount
    prepaidAmount dueAmount"""
_SUMMARY = f"""query($company: String!, $dateFrom: Date!, $dateTo: Date!) {{
    salesSummary(company: $company, dateFrom: $dateFrom, dateTo: $dateTo) {{
        currency {_FIGURES} withoutExchangeRate {TAX_BY_RATE}
        days {{ date {_FIGURES} }}
}} }}"""


class File(StrEnum):
    JOURNAL = "journal.csv"
    CSV = "documents.csv"
    JSONL = "documents.jsonl"
    ZIP = "documents.zip"


def summary(
    company: CompanyCode,
    period: Period,
    by_day: Annotated[bool, typer.Option("--by-day", help="Also list each day.")] = False,
    as_json: AsJson = False,
) -> None:
    """Sum a period's invoices less its credit notes."""
    with connected(as_json) as api:
        wanted = _wanted(company, period)
        find_company(api, company)
        summaries = api.ask(_SUMMARY, **wanted)["salesSummary"]
    if as_json:
        say_json(wanted | {"summaries": summaries})
        return
    if not summaries:
        say(f"{company} has no invoice or credit note from {wanted['dateFrom']} to {wanted['dateTo']}.")
    for own in summaries:
        counts = counted(own["invoices"], "invoice"), counted(own["creditNotes"], "credit note")
        say(f"{own['currency']}: {' less '.join(counts)}")
        say_table(list(_rows(own, by_day)))
        if lacking := own["withoutExchangeRate"]:
            warn(f"{own['currency']}: {counted(lacking, 'document')} without an exchange rate")


def books(
    company: CompanyCode,
    period: Period,
    files: Annotated[
        list[File] | None, typer.Argument(help="Left out: journal.csv and documents.csv.")
    ] = None,
    folder: Annotated[Path, typer.Option(file_okay=False, help="Where the files go.")] = Path(),
    include_void: Annotated[
        bool,
        typer.Option(
            "--include-void", help="Also list void, draft and cancelled documents. Not in the journal."
        ),
    ] = False,
    as_json: AsJson = False,
) -> None:
    """Download a period's journal, or its invoices and credit notes."""
    with connected(as_json) as api:
        wanted = _wanted(company, period)
        is_closed = (find_company(api, company)["closedThrough"] or "") >= wanted["dateTo"]
        saved = []
        for file in dict.fromkeys(files or (File.JOURNAL, File.CSV)):
            void = {"includeVoid": "true"} if include_void and file is not File.JOURNAL else {}
            saved.append(fetch_into(api, f"exports/{file}?{urlencode(wanted | void)}", folder))
            if not as_json:
                say(saved[-1])
    if not is_closed:
        warn(f"The books of {company} are not closed through {wanted['dateTo']}, so this may still change.")
    if as_json:
        say_json({"files": saved, "isClosed": is_closed})


def _wanted(company: str, period: str) -> dict[str, str]:
    first, is_range, last = period.partition("..")
    return {
        "company": company,
        "dateFrom": str(_days(first)[0]),
        "dateTo": str(_days(last if is_range else first)[1]),
    }


def _days(text: str) -> tuple[dt.date, dt.date]:
    """The first and the last of a year, a month or a day."""
    if match := re.fullmatch(r"(\d{4})(?:-(\d\d)(?:-(\d\d))?)?", text):
        with suppress(ValueError):
            year, month, day = match.groups()
            first, last_month = dt.date(int(year), int(month or 1), int(day or 1)), int(month or 12)
            return first, dt.date(first.year, last_month, int(day or monthrange(first.year, last_month)[1]))
    raise usage(f"A period is like 2026, 2026-03, 2026-03-02 or 2026-01..2026-03, and {text!r} is not.")


def _rows(own: Json, by_day: bool) -> Iterator[Sequence[str]]:
    yield "", "Net", "Tax", "Total"
    for day in own["days"] if by_day else ():
        yield day["date"], *amounts(day, "net", "tax", "total")
    yield from tax_rows(own["taxByRate"])
    yield "All", *amounts(own, "net", "tax", "total")
    if Decimal(own["collectedTaxAmount"]):
        yield "Collected by marketplaces", "", *amounts(own, "collectedTax"), ""
    for name in ("rounding", "prepaid", "due"):
        if name == "due" or Decimal(own[f"{name}Amount"]):
            yield name.capitalize(), "", "", *amounts(own, name)
