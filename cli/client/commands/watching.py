"""`batchwright watch`."""

from typing import Annotated

import typer

from cli.client.api import connected
from cli.client.batches import find_batch, tell_all
from cli.client.exits import worst_outcome
from cli.client.following import PATIENCE_SECONDS, Patience, follow
from cli.client.terminal import AsJson


def watch(
    names: Annotated[list[str], typer.Argument(metavar="BATCH...", help="Batch numbers or ids.")],
    patience: Patience = PATIENCE_SECONDS,
    as_json: AsJson = False,
) -> None:
    """Follow batches to their end. The exit code tells how they ended."""
    with connected(as_json) as api:
        batches = [find_batch(api, name) for name in names]
        follow(api, batches, patience)
    tell_all(batches, as_json)
    raise typer.Exit(worst_outcome(batches))
