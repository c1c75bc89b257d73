"""`batchwright import`."""

from collections.abc import Iterator
from pathlib import Path
from typing import Annotated

import httpx
import typer
from rich.progress import DownloadColumn, TimeElapsedColumn

from cli.client.api import Api, connected
from cli.client.exits import Exit, Json, Stop, usage
from cli.client.terminal import AsJson, counted, harmless, progress_bars, say, say_json, warn

_CHUNK_BYTES = 256 * 1024
_TIMEOUT = httpx.Timeout(120, connect=10, read=3_600)  # the answer comes once the whole file is saved

Query = list[tuple[str, str]]


def import_files(
    files: Annotated[
        list[Path],
        typer.Argument(exists=True, dir_okay=False, help="CSV or XLSX files, a row for each line."),
    ],
    stock: Annotated[bool, typer.Option("--stock", help="The files hold stock levels.")] = False,
    kind: Annotated[str | None, typer.Option(help="The documents' kind, if not SalesOrder.")] = None,
    company: Annotated[str | None, typer.Option(help="The company, where the file gives none.")] = None,
    branch: Annotated[str | None, typer.Option(help="The branch, where the file gives none.")] = None,
    currency: Annotated[str | None, typer.Option(help="The currency, where the file gives none.")] = None,
    columns: Annotated[
        list[str] | None, typer.Option("--map", metavar="FIELD=COLUMN", help="Read a field from this column.")
    ] = None,
    constants: Annotated[
        list[str] | None,
        typer.Option("--set", metavar="FIELD=VALUE", help="A field's value, where the file gives none."),
    ] = None,
    date_order: Annotated[str | None, typer.Option(help="dmy or mdy, for dates like 03/04/2026.")] = None,
    decimal_mark: Annotated[str | None, typer.Option(help="A point or a comma, for 1,234.")] = None,
    encoding: Annotated[str | None, typer.Option(help="Of a CSV file that is not UTF-8.")] = None,
    sheet: Annotated[str | None, typer.Option(help="The workbook's sheet.")] = None,
    skip_invalid: Annotated[
        bool, typer.Option("--skip-invalid", help="Leave out documents with errors, and save the rest.")
    ] = False,
    as_json: AsJson = False,
) -> None:
    """Load documents or stock from files. A file with any error writes nothing."""
    shorthands = {"kind": kind, "company": company, "branch": branch, "currency": currency}
    options = {"dateOrder": date_order, "decimalMark": decimal_mark, "encoding": encoding, "sheet": sheet}
    query = [
        *(("map", pair) for pair in columns or ()),
        *(("set", pair) for pair in constants or ()),
        *(("set", f"{field}={value}") for field, value in shorthands.items() if value is not None),
        *((name, value) for name, value in options.items() if value is not None),
        ("skipInvalid", str(skip_invalid).lower()),
    ]
    exit_code = Exit.OK
    with connected(as_json) as api:
        for file in files:
            report = _upload(api, file, "imports/stock" if stock else "imports/documents", query)
            if as_json:
                say_json({"file": str(file)} | report)
            else:
                _tell(file, report, "stock level" if stock else "document")
            for error in report.get("errors", ()):
                warn(f"{file}: {error['message']}")
                exit_code = Exit.REFUSED
    raise typer.Exit(exit_code)


def _upload(api: Api, file: Path, route: str, query: Query) -> Json:
    """The server's report, which has `errors` if the file was refused."""
    size = file.stat().st_size if file.is_file() else None  # a pipe has none
    with progress_bars(DownloadColumn(), TimeElapsedColumn()) as bars:
        sending = bars.add_task(harmless(f"Sending {file.name}"), total=size)

        def content() -> Iterator[bytes]:
            for chunk in _chunks(file):
                yield chunk
                bars.advance(sending, len(chunk))
            bars.update(sending, description=harmless(f"Saving {file.name}"), refresh=True)

        with api.send("POST", route, params=query, content=content(), timeout=_TIMEOUT) as response:
            return _report(api, response)


def _chunks(file: Path) -> Iterator[bytes]:
    try:
        with file.open("rb") as opened:
            while chunk := opened.read(_CHUNK_BYTES):
                yield chunk
    except OSError as error:
        raise usage(f"Cannot read {file}: {error.strerror}.") from None


def _report(api: Api, response: httpx.Response) -> Json:
    try:
        return api.answer(response, "total")
    except Stop as stop:
        if stop.exit_code is not Exit.REFUSED:
            raise
        details = response.json() if response.status_code == httpx.codes.UNPROCESSABLE_ENTITY else {}
        return details | {"errors": stop.errors}


def _tell(file: Path, report: Json, noun: str) -> None:
    if ignored := report.get("ignoredColumns"):
        warn(f"{file}: ignored columns: {', '.join(ignored)}")
    for note in report.get("notes", ()):
        warn(f"{file}: {_placed(note)}")
    for key, count, what in (
        ("problems", "problemCount", "problem"),
        ("ignored", "ignoredCount", "ignored save"),
    ):
        listed = report.get(key, [])
        for problem in listed:
            warn(f"{file}: {_placed(problem)}")
        if unlisted := report.get(count, 0) - len(listed):
            warn(f"{file}: {counted(unlisted, f'more {what}')} not listed")
    if "errors" not in report:
        counts = ", ".join(f"{report[key]:,} {key}" for key in ("created", "changed", "unchanged", "skipped"))
        say(f"{file}: {counted(report['total'], noun)}: {counts}")


def _placed(remark: Json) -> str:
    """A problem or a note, after as much of its place as it has."""
    place = ", ".join(f"{key} {remark[key]}" for key in ("row", "column") if remark[key])
    document = f" ({remark['document']})" if remark.get("document") else ""
    return f"{place}{document}: {remark['message']}" if place else str(remark["message"])
