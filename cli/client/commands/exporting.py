"""`batchwright export`."""

from enum import StrEnum
from pathlib import Path
from typing import Annotated

import typer

from cli.client.api import connected
from cli.client.batches import BatchName, find_batch, warn_if_unfinished
from cli.client.exits import usage
from cli.client.saving import save
from cli.client.terminal import AsJson, say_json, warn


class Content(StrEnum):
    DOCUMENTS = "documents"
    LINES = "lines"


class Format(StrEnum):
    CSV = "csv"
    JSONL = "jsonl"


def export(
    name: BatchName,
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
            warn_if_unfinished(batch)
            size = save(response, output)
    if as_json:
        say_json({"file": str(output), "bytes": size, "batch": batch})
    elif output:
        warn(f"Wrote the {content} of {batch['number']} to {output}.")
