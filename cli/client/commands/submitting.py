"""`batchwright submit`."""

import datetime as dt
import re
from collections.abc import Sequence
from pathlib import Path
from typing import Annotated

import typer

from cli.client import confirmation_file, uploading
from cli.client.api import Api, connected
from cli.client.exits import Json, usage
from cli.client.following import PATIENCE_SECONDS, Patience, Wait
from cli.client.submission import DAY, DryRun, Key, PreviewToken, show_preview, submit_and_follow
from cli.client.terminal import AsJson
from cli.client.values import enum_value, given, literal

_OPERATORS = {"=": "IN", "!=": "NOT_IN", ">=": "AT_LEAST", "<=": "AT_MOST"}
_CONDITION = re.compile(r"(.+?)([!<>]?=)(.*)", re.DOTALL)


def submit(
    conversion: Annotated[str, typer.Argument(help="The conversion's key.")] = "sales.order-to-invoice",
    company: Annotated[str | None, typer.Option(help="Only this company's documents.")] = None,
    branch: Annotated[str | None, typer.Option(help="Only this branch's documents.")] = None,
    date_from: Annotated[
        dt.datetime | None, typer.Option("--from", formats=DAY, help="Dated on or after this day.")
    ] = None,
    date_to: Annotated[
        dt.datetime | None, typer.Option("--to", formats=DAY, help="Dated on or before this day.")
    ] = None,
    period: Annotated[
        str | None,
        typer.Option(help="today, yesterday, last-7-days, last-30-days, this-month or last-month."),
    ] = None,
    numbers: Annotated[list[str] | None, typer.Option("--number", help="Only these documents.")] = None,
    search: Annotated[str | None, typer.Option(help="Part of the number, account or reference.")] = None,
    where: Annotated[
        list[str] | None,
        typer.Option(
            metavar="FIELD=VALUE", help="A condition, with =, !=, >= or <=. A date may be today or today+1."
        ),
    ] = None,
    options: Annotated[
        list[str] | None, typer.Option("--option", metavar="KEY=VALUE", help="An option of the conversion.")
    ] = None,
    file: Annotated[
        Path | None,
        typer.Option(exists=True, dir_okay=False, help="Convert the confirmations in this CSV or XLSX file."),
    ] = None,
    columns: uploading.Columns = None,
    constants: uploading.Constants = None,
    layout: uploading.Layout = None,
    save_layout: uploading.SaveLayout = None,
    number_prefix: uploading.NumberPrefix = None,
    date_order: uploading.DateOrder = None,
    decimal_mark: uploading.DecimalMark = None,
    encoding: uploading.Encoding = None,
    sheet: uploading.Sheet = None,
    label: Annotated[str | None, typer.Option(help="A name for the batches.")] = None,
    priority: Annotated[int | None, typer.Option(help="Lower runs first.")] = None,
    run_at: Annotated[
        str | None, typer.Option(metavar="TIME", help="Reserve now, and convert at this time.")
    ] = None,
    key: Key = None,
    dry_run: DryRun = False,
    preview_token: PreviewToken = None,
    wait: Wait = True,
    patience: Patience = PATIENCE_SECONDS,
    as_json: AsJson = False,
) -> None:
    """Convert every document that the filters match, or what a file confirms, and follow the batches."""
    with connected(as_json) as api:
        matching = given(
            company=company,
            branch=branch,
            dateFrom=date_from and date_from.date().isoformat(),
            dateTo=date_to and date_to.date().isoformat(),
            datePreset=period and enum_value(period),
            numbers=numbers,
            search=search,
            where=_conditions(where or ()),
        )
        selection = {
            "conversion": conversion,
            "allMatching": matching,
            "options": _typed_options(api, conversion, options or ()),
            **given(previewToken=preview_token),
        }
        terms = given(label=label, priority=priority, runAt=_moment(run_at))
        named = given(layout=layout, saveLayout=save_layout, numberPrefix=number_prefix, sheet=sheet)
        named |= given(dateOrder=date_order, decimalMark=decimal_mark, encoding=encoding)
        reading = [
            *named.items(),
            *(("map", x) for x in columns or ()),
            *(("set", x) for x in constants or ()),
        ]
        if file:
            query = confirmation_file.query_of(selection, terms, reading)
            if dry_run:
                raise typer.Exit(confirmation_file.check(api, file, query, as_json))
            raise typer.Exit(confirmation_file.submit(api, file, query, key, wait, patience, as_json))
        if reading:
            raise usage("The flags that say how to read a file need --file.")
        if dry_run:
            show_preview(api, selection, as_json)
        else:
            submit_and_follow(api, terms | {"selection": selection}, key, wait, patience, as_json)


def _moment(text: str | None) -> str | None:
    if text is None:
        return None
    try:
        return dt.datetime.fromisoformat(text).astimezone(dt.UTC).isoformat()
    except (ValueError, OverflowError):
        raise usage(f"--run-at takes a time such as 2030-01-31T18:00, not {text!r}.") from None


def _conditions(flags: Sequence[str]) -> list[Json]:
    """Values with the same field and sign make one condition."""
    values: dict[tuple[str, str], list[str]] = {}
    for text in flags:
        match = _CONDITION.fullmatch(text)
        if not match:
            raise usage(f"--where takes a field, one of {' '.join(_OPERATORS)} and a value, not {text!r}.")
        values.setdefault((match[1].strip(), _OPERATORS[match[2]]), []).append(match[3].strip())
    return [{"field": field, "operator": sign, "values": each} for (field, sign), each in values.items()]


def _typed_options(api: Api, conversion: str, flags: Sequence[str]) -> Json:
    """Each value as the type that the conversion gives its option. The server reports what does not fit."""
    if not flags:
        return {}
    found = api.ask("query($key: String!) { conversion(key: $key) { options { key type } } }", key=conversion)
    offered = found["conversion"]["options"] if found["conversion"] else []
    literals = {option["key"] for option in offered if option["type"] in ("BOOLEAN", "NUMBER")}
    options = {}
    for text in flags:
        key, equals, value = text.partition("=")
        if not equals:
            raise usage(f"--option takes KEY=VALUE, not {text!r}.")
        options[key] = literal(value) if key in literals else value
    return options
