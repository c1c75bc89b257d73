"""Sending a file to an import route, and the flags that say how to read it."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Annotated

import httpx
import typer
from rich.progress import DownloadColumn, TimeElapsedColumn

from cli.client.api import Api
from cli.client.exits import Exit, Json, Stop, usage
from cli.client.terminal import harmless, progress_bars

_CHUNK_BYTES = 256 * 1024
_TIMEOUT = httpx.Timeout(120, connect=10, read=3_600)  # the answer comes once the whole file is saved

Query = list[tuple[str, str]]

Columns = Annotated[
    list[str] | None, typer.Option("--map", metavar="FIELD=COLUMN", help="Read a field from this column.")
]
Constants = Annotated[
    list[str] | None,
    typer.Option("--set", metavar="FIELD=VALUE", help="A field's value, where the file gives none."),
]
NumberPrefix = Annotated[
    str | None, typer.Option(help="Put this before each number, to keep two stores' orders apart.")
]
Layout = Annotated[str | None, typer.Option(help="A layout's name, or none. Left out: by the headers.")]
SaveLayout = Annotated[
    str | None, typer.Option(metavar="NAME", help="Keep these flags for files with these headers.")
]
DateOrder = Annotated[str | None, typer.Option(help="dmy or mdy, for dates like 03/04/2026.")]
DecimalMark = Annotated[str | None, typer.Option(help="A point or a comma, for 1,234.")]
Encoding = Annotated[str | None, typer.Option(help="Of a CSV file that is not UTF-8.")]
Sheet = Annotated[str | None, typer.Option(help="The workbook's sheet.")]


@contextmanager
def sent(api: Api, file: Path, source: Path, route: str, query: Query) -> Iterator[httpx.Response]:
    size = source.stat().st_size if source.is_file() else None  # a pipe has none
    with progress_bars(DownloadColumn(), TimeElapsedColumn()) as bars:
        sending = bars.add_task(harmless(f"Sending {file.name}"), total=size)

        def content() -> Iterator[bytes]:
            for chunk in chunks(source):
                yield chunk
                bars.advance(sending, len(chunk))
            bars.update(sending, description=harmless(f"Reading {file.name}"), refresh=True)

        with api.send("POST", route, params=query, content=content(), timeout=_TIMEOUT) as response:
            yield response


def chunks(file: Path) -> Iterator[bytes]:
    try:
        with file.open("rb") as opened:
            while chunk := opened.read(_CHUNK_BYTES):
                yield chunk
    except OSError as error:
        raise usage(f"Cannot read {file}: {error.strerror}.") from None


def report_of(api: Api, response: httpx.Response) -> Json:
    """The server's report, which has `errors` if the file was refused."""
    try:
        return api.answer(response, "total")
    except Stop as stop:
        if stop.exit_code is not Exit.REFUSED:
            raise
        details = response.json() if response.status_code == httpx.codes.UNPROCESSABLE_ENTITY else {}
        return details | {"errors": stop.errors}
