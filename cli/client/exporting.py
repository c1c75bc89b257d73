"""`batchwright export`."""

import sys
import uuid
from collections.abc import Iterator
from contextlib import contextmanager
from enum import StrEnum
from pathlib import Path
from typing import Annotated, BinaryIO

import httpx
import typer
from rich.progress import FileSizeColumn

from cli.client.api import connected
from cli.client.batches import find_batch
from cli.client.exits import usage
from cli.client.terminal import AsJson, progress_bars, say, say_json, warn


class Content(StrEnum):
    DOCUMENTS = "documents"
    LINES = "lines"


class Format(StrEnum):
    CSV = "csv"
    JSONL = "jsonl"


def export(
    name: Annotated[str, typer.Argument(metavar="BATCH", help="The batch's number or id.")],
    content: Annotated[
        Content, typer.Argument(help="The documents that it made, or its lines with their outcomes.")
    ] = Content.DOCUMENTS,
    output: Annotated[
        Path | None,
        typer.Option("--output", "-o", dir_okay=False, help="A file, in place of standard output."),
    ] = None,
    file_format: Annotated[
        Format | None, typer.Option("--format", help="csv, unless the file's name ends in .jsonl.")
    ] = None,
    as_json: AsJson = False,
) -> None:
    """Download a batch's documents or lines."""
    file_format = file_format or (Format.JSONL if output and output.suffix == ".jsonl" else Format.CSV)
    with connected(as_json) as api:
        if as_json and not output:
            raise usage("--json reports on the file that --output names. For JSON data, use --format jsonl.")
        batch = find_batch(api, name)
        with api.send("GET", f"batches/{batch['id']}/{content}.{file_format}") as response:
            if not response.is_success:
                raise api.failure(response)
            if not batch["isFinished"]:
                warn(f"{batch['number']} has not finished, so this is only what it has done so far.")
            try:
                size = _save(response, output) if output else _print(response)
            except BrokenPipeError:
                raise  # the reader has closed the pipe, on which Typer exits quietly
            except OSError as error:
                raise usage(f"Cannot write {output or 'the output'}: {error.strerror}.") from None
    if as_json:
        say_json({"file": str(output), "bytes": size, "batch": batch})
    elif output:
        warn(f"Wrote the {content} of {batch['number']} to {output}.")


def _print(response: httpx.Response) -> int:
    if sys.stdout.isatty():
        for line in response.iter_lines():
            say(line)
    else:
        sys.stdout.buffer.writelines(response.iter_bytes())
        sys.stdout.buffer.flush()
    return response.num_bytes_downloaded


def _save(response: httpx.Response, output: Path) -> int:
    size = 0
    with _whole_or_not_at_all(output) as file, progress_bars(FileSizeColumn()) as bars:
        task = bars.add_task("Downloading", total=None)
        for chunk in response.iter_bytes():
            size += file.write(chunk)
            bars.update(task, completed=size)
    return size


@contextmanager
def _whole_or_not_at_all(output: Path) -> Iterator[BinaryIO]:
    if output.exists() and not output.is_file():  # a device or a pipe, which must not be replaced
        with output.open("wb") as file:
            yield file
        return
    target = output.resolve()
    partial = target.with_name(f".{uuid.uuid4().hex}.part")
    try:
        with partial.open("xb") as file:
            if target.exists():
                partial.chmod(target.stat().st_mode)
            yield file
        partial.replace(target)
    finally:
        partial.unlink(missing_ok=True)
