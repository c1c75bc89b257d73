"""`batchwright item-rates` and `exchange-rates`."""

import re
from collections.abc import Iterator, Sequence
from typing import Annotated

import typer

from cli.client.api import USER_ERRORS, Api, connected
from cli.client.companies import CompanyCode, find_company
from cli.client.exits import Json, usage
from cli.client.tables import say_table
from cli.client.terminal import AsJson, say, say_json


def item_rates(
    company: CompanyCode,
    changes: Annotated[
        list[str] | None,
        typer.Option("--set", metavar="ITEM=PERCENT", help="Set a rate. An empty percent removes it."),
    ] = None,
    country: Annotated[str | None, typer.Option(help="For --set. Left out: the company's.")] = None,
    as_json: AsJson = False,
) -> None:
    """Show a company's item rates, or change some."""
    with connected(as_json) as api:
        if country and not changes:
            raise usage("--country goes with --set.")
        given = [
            {"item": item, "country": country, "taxPercent": percent}
            for item, percent in _pairs(changes, "ITEM=PERCENT")
        ]
        found = _saved_and_listed(api, "ItemRate", "item country taxPercent", company, given)
    rows = [(rate["item"], rate["country"] or "", f"{rate['taxPercent']}%") for rate in found]
    _tell({"itemRates": found}, rows, f"{company} has no item rates.", as_json)


def exchange_rates(
    company: CompanyCode,
    changes: Annotated[
        list[str] | None,
        typer.Option(
            "--set",
            metavar="CURRENCY=RATE",
            help="What one unit is worth in the company's currency. An empty rate removes it.",
        ),
    ] = None,
    month: Annotated[str | None, typer.Option(help="For --set, such as 2030-01.")] = None,
    as_json: AsJson = False,
) -> None:
    """Show a company's exchange rates, or change a month's."""
    with connected(as_json) as api:
        if (changes or month) and not (changes and re.fullmatch(r"\d{4}-(0[1-9]|1[0-2])", month or "")):
            raise usage("Give both --set and --month, such as --set USD=0.9137 --month 2030-01.")
        given = [
            {"currency": currency, "month": f"{month}-01", "rate": rate}
            for currency, rate in _pairs(changes, "CURRENCY=RATE")
        ]
        found = _saved_and_listed(api, "ExchangeRate", "month currency rate", company, given)
    rows = [(rate["month"][:7], rate["currency"], rate["rate"]) for rate in found]
    _tell({"exchangeRates": found}, rows, f"{company} has no exchange rates.", as_json)


def _pairs(changes: Sequence[str] | None, form: str) -> Iterator[tuple[str, str | None]]:
    for text in changes or ():
        name, equals, value = text.rpartition("=")
        if not equals:
            raise usage(f"--set takes {form}, not {text!r}.")
        yield name, value or None


def _saved_and_listed(
    api: Api, type_name: str, fields: str, company: str, given: Sequence[Json]
) -> list[Json]:
    find_company(api, company)
    if given:
        saving = f"""mutation($rates: [{type_name}Input!]!) {{
            save{type_name}s(rates: $rates) {{ {USER_ERRORS} }} }}"""
        api.change(saving, rates=[rate | {"company": company} for rate in given])
    name = f"{type_name[0].lower()}{type_name[1:]}s"
    query = f"""query($company: String!, $after: String) {{
        {name}(company: $company, first: 1000, after: $after) {{
            nodes {{ {fields} }} pageInfo {{ hasNextPage endCursor }}
    }} }}"""
    return list(api.nodes(query, name, company=company))


def _tell(result: Json, rows: Sequence[Sequence[str]], if_none: str, as_json: bool) -> None:
    if as_json:
        say_json(result)
    elif rows:
        say_table(rows)
    else:
        say(if_none)
