"""`batchwright import`."""

import json
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Annotated

import typer

from cli.client.api import Api, connected
from cli.client.exits import Exit, Json, usage
from cli.client.import_report import tell, with_flags
from cli.client.terminal import AsJson, say_json, warn
from cli.client.uploading import (
    Columns,
    Constants,
    DateOrder,
    DecimalMark,
    Encoding,
    Layout,
    NumberPrefix,
    Query,
    SaveLayout,
    Sheet,
    chunks,
    report_of,
    sent,
)

_NOUNS = {"documents": "document", "stock": "stock level", "accounts": "account"}
_NOUNS |= {"item-rates": "item rate", "exchange-rates": "exchange rate"}
_SAVED = ("created", "changed", "unchanged")


def import_files(
    files: Annotated[
        list[Path],
        typer.Argument(exists=True, dir_okay=False, help="CSV or XLSX files, a row for each line."),
    ],
    stock: Annotated[bool, typer.Option("--stock", help="The files hold stock levels.")] = False,
    accounts: Annotated[bool, typer.Option("--accounts", help="The files hold accounts.")] = False,
    item_rates: Annotated[bool, typer.Option("--item-rates", help="The files hold item rates.")] = False,
    exchange_rates: Annotated[
        bool, typer.Option("--exchange-rates", help="The files hold exchange rates.")
    ] = False,
    kind: Annotated[str | None, typer.Option(help="The documents' kind, if not SalesOrder.")] = None,
    company: Annotated[str | None, typer.Option(help="The company, where the file gives none.")] = None,
    branch: Annotated[str | None, typer.Option(help="The branch, where the file gives none.")] = None,
    currency: Annotated[str | None, typer.Option(help="The currency, where the file gives none.")] = None,
    number_prefix: NumberPrefix = None,
    columns: Columns = None,
    constants: Constants = None,
    statuses: Annotated[
        list[str] | None,
        typer.Option("--status", metavar="VALUE=STATUS", help="What a status in the file means."),
    ] = None,
    payments: Annotated[
        list[str] | None,
        typer.Option("--payment", metavar="METHOD=PREPAID", help="Or UNPAID: what a payment method means."),
    ] = None,
    tax_amounts: Annotated[
        str | None, typer.Option(help="line or document, for a tax amount that is on each row.")
    ] = None,
    layout: Layout = None,
    save_layout: SaveLayout = None,
    rates: Annotated[str | None, typer.Option(help="fraction or percent, for a rate like 0.15.")] = None,
    date_order: DateOrder = None,
    decimal_mark: DecimalMark = None,
    encoding: Encoding = None,
    sheet: Sheet = None,
    skip_invalid: Annotated[
        bool, typer.Option("--skip-invalid", help="Leave out documents with errors, and save the rest.")
    ] = False,
    known_places_only: Annotated[
        bool, typer.Option("--known-places-only", help="Refuse a file that would create a company or branch.")
    ] = False,
    dry_run: Annotated[
        bool, typer.Option("--dry-run", help="Report what would happen, and save nothing.")
    ] = False,
    as_json: AsJson = False,
) -> None:
    """Load documents, stock, accounts or rates from files. A file with any error writes nothing."""
    shorthands = {"kind": kind, "company": company, "branch": branch, "currency": currency}
    options = {"dateOrder": date_order, "decimalMark": decimal_mark, "encoding": encoding, "sheet": sheet}
    options |= {"rates": rates, "layout": layout, "saveLayout": save_layout, "numberPrefix": number_prefix}
    options |= {"taxAmounts": tax_amounts}
    query = [
        *(("map", pair) for pair in columns or ()),
        *(("set", pair) for pair in constants or ()),
        *(("status", pair) for pair in statuses or ()),
        *(("payment", pair) for pair in payments or ()),
        *(("set", f"{field}={value}") for field, value in shorthands.items() if value is not None),
        *((name, value) for name, value in options.items() if value is not None),
        ("skipInvalid", str(skip_invalid).lower()),
        ("knownPlacesOnly", str(known_places_only).lower()),
        ("dryRun", str(dry_run).lower()),
    ]
    flags = {"stock": stock, "accounts": accounts, "item-rates": item_rates, "exchange-rates": exchange_rates}
    subject, *others = [name for name, is_set in flags.items() if is_set] or ["documents"]
    exit_code = Exit.OK
    with connected(as_json) as api, TemporaryDirectory() as folder:
        if others:
            raise usage(f"Use either --{subject} or --{others[0]}.")
        sources, shared = {file: file for file in files}, {}
        if subject == "documents" and len(sources) > 1:
            sources = {file: _rereadable(file, Path(folder, str(n))) for n, file in enumerate(sources)}
            shared = _shared_documents(api, sources, query)
        for file in files:
            if file in shared:
                report: Json = {"errors": [{"code": "INVALID_INPUT", "message": shared[file]}]}
            else:
                with sent(api, file, sources[file], f"imports/{subject}", query) as response:
                    report = report_of(api, response)
            if not as_json:
                tell(file, report, _NOUNS[subject])
            if "errors" not in report and report["skipped"] and not any(report[key] for key in _SAVED):
                report["errors"] = [{"code": "INVALID_INPUT", "message": "Nothing in it could be imported."}]
            if as_json:
                say_json({"file": str(file)} | report)
            for error in report.get("errors", ()):
                warn(f"{file}: {with_flags(error)}")
                exit_code = Exit.REFUSED
            if report.get("holdCount") and exit_code is Exit.OK:
                exit_code = Exit.COMPLETED_WITH_ERRORS
    raise typer.Exit(exit_code)


def _rereadable(file: Path, spare: Path) -> Path:
    """A pipe gives its content only once."""
    if file.is_file():
        return file
    with spare.open("wb") as copy:
        copy.writelines(chunks(file))
    return spare


def _shared_documents(api: Api, sources: dict[Path, Path], query: Query) -> dict[Path, str]:
    """Why a file is refused, where it would replace the lines that another file gives the same document."""
    seen: dict[tuple[str, ...], tuple[Path, str]] = {}
    refusals: dict[Path, str] = {}
    for file, source in sources.items():
        with sent(api, file, source, "imports/documents/contents", query) as response:
            if not response.is_success:
                report_of(api, response)  # The import meets the same refusal, and tells of it.
                continue
            for *key, lines in map(json.loads, response.iter_lines()):
                first, first_lines = seen.setdefault(tuple(key), (file, lines))
                for own, other in ((file, first), (first, file)) if lines != first_lines else ():
                    refusals.setdefault(
                        own,
                        f"Nothing was imported, because {other} gives other lines for {key[-1]}. "
                        "Put a document's rows in one file. If one file amends the other, import each alone.",
                    )
    return refusals
