"""`batchwright import`."""

import json
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Annotated

import httpx
import typer
from rich.progress import DownloadColumn, TimeElapsedColumn

from cli.client.api import Api, connected
from cli.client.exits import Exit, Json, Stop, usage
from cli.client.import_report import tell, with_flags
from cli.client.terminal import AsJson, harmless, progress_bars, say_json, warn

_CHUNK_BYTES = 256 * 1024
_TIMEOUT = httpx.Timeout(120, connect=10, read=3_600)  # the answer comes once the whole file is saved
_NOUNS = {"documents": "document", "stock": "stock level", "accounts": "account"}
_SAVED = ("created", "changed", "unchanged")

Query = list[tuple[str, str]]


def import_files(
    files: Annotated[
        list[Path],
        typer.Argument(exists=True, dir_okay=False, help="CSV or XLSX files, a row for each line."),
    ],
    stock: Annotated[bool, typer.Option("--stock", help="The files hold stock levels.")] = False,
    accounts: Annotated[bool, typer.Option("--accounts", help="The files hold accounts.")] = False,
    kind: Annotated[str | None, typer.Option(help="The documents' kind, if not SalesOrder.")] = None,
    company: Annotated[str | None, typer.Option(help="The company, where the file gives none.")] = None,
    branch: Annotated[str | None, typer.Option(help="The branch, where the file gives none.")] = None,
    currency: Annotated[str | None, typer.Option(help="The currency, where the file gives none.")] = None,
    number_prefix: Annotated[
        str | None, typer.Option(help="Put this before each number, to keep two stores' orders apart.")
    ] = None,
    columns: Annotated[
        list[str] | None, typer.Option("--map", metavar="FIELD=COLUMN", help="Read a field from this column.")
    ] = None,
    constants: Annotated[
        list[str] | None,
        typer.Option("--set", metavar="FIELD=VALUE", help="A field's value, where the file gives none."),
    ] = None,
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
    layout: Annotated[
        str | None, typer.Option(help="A layout's name, or none. Left out: by the headers.")
    ] = None,
    save_layout: Annotated[
        str | None, typer.Option(metavar="NAME", help="Keep these flags for files with these headers.")
    ] = None,
    rates: Annotated[str | None, typer.Option(help="fraction or percent, for a rate like 0.15.")] = None,
    date_order: Annotated[str | None, typer.Option(help="dmy or mdy, for dates like 03/04/2026.")] = None,
    decimal_mark: Annotated[str | None, typer.Option(help="A point or a comma, for 1,234.")] = None,
    encoding: Annotated[str | None, typer.Option(help="Of a CSV file that is not UTF-8.")] = None,
    sheet: Annotated[str | None, typer.Option(help="The workbook's sheet.")] = None,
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
    """Load documents, stock or accounts from files. A file with any error writes nothing."""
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
    subject = "stock" if stock else "accounts" if accounts else "documents"
    exit_code = Exit.OK
    with connected(as_json) as api, TemporaryDirectory() as folder:
        if stock and accounts:
            raise usage("Use either --stock or --accounts.")
        sources, shared = {file: file for file in files}, {}
        if subject == "documents" and len(sources) > 1:
            sources = {file: _rereadable(file, Path(folder, str(n))) for n, file in enumerate(sources)}
            shared = _shared_documents(api, sources, query)
        for file in files:
            if file in shared:
                report: Json = {"errors": [{"code": "INVALID_INPUT", "message": shared[file]}]}
            else:
                with _sent(api, file, sources[file], f"imports/{subject}", query) as response:
                    report = _report(api, response)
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
        copy.writelines(_chunks(file))
    return spare


def _shared_documents(api: Api, sources: dict[Path, Path], query: Query) -> dict[Path, str]:
    """Why a file is refused, where it would replace the lines that another file gives the same document."""
    seen: dict[tuple[str, ...], tuple[Path, str]] = {}
    refusals: dict[Path, str] = {}
    for file, source in sources.items():
        with _sent(api, file, source, "imports/documents/contents", query) as response:
            if not response.is_success:
                _report(api, response)  # The import meets the same refusal, and tells of it.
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


@contextmanager
def _sent(api: Api, file: Path, source: Path, route: str, query: Query) -> Iterator[httpx.Response]:
    size = source.stat().st_size if source.is_file() else None  # a pipe has none
    with progress_bars(DownloadColumn(), TimeElapsedColumn()) as bars:
        sending = bars.add_task(harmless(f"Sending {file.name}"), total=size)

        def content() -> Iterator[bytes]:
            for chunk in _chunks(source):
                yield chunk
                bars.advance(sending, len(chunk))
            bars.update(sending, description=harmless(f"Reading {file.name}"), refresh=True)

        with api.send("POST", route, params=query, content=content(), timeout=_TIMEOUT) as response:
            yield response


def _chunks(file: Path) -> Iterator[bytes]:
    try:
        with file.open("rb") as opened:
            while chunk := opened.read(_CHUNK_BYTES):
                yield chunk
    except OSError as error:
        raise usage(f"Cannot read {file}: {error.strerror}.") from None


def _report(api: Api, response: httpx.Response) -> Json:
    """The server's report, which has `errors` if the file was refused."""
    try:
        return api.answer(response, "total")
    except Stop as stop:
        if stop.exit_code is not Exit.REFUSED:
            raise
        details = response.json() if response.status_code == httpx.codes.UNPROCESSABLE_ENTITY else {}
        return details | {"errors": stop.errors}
