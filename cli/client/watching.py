"""`batchwright watch`, and following batches to their end."""

import time
from collections.abc import Sequence
from typing import Annotated

import typer
from rich.progress import MofNCompleteColumn, TimeRemainingColumn

from cli.client.api import Api, connected
from cli.client.batches import find_batch, heading, refresh, tell
from cli.client.exits import Json, Unreachable, worst_outcome
from cli.client.terminal import AsJson, harmless, progress_bars, say_json, warn

PATIENCE_SECONDS = 300
Patience = Annotated[
    int, typer.Option(min=0, metavar="SECONDS", help="How long to wait for a server that has gone away.")
]

_FIRST_PAUSE_SECONDS = 0.05
_LONGEST_PAUSE_SECONDS = 0.5


def watch(
    names: Annotated[list[str], typer.Argument(metavar="BATCH...", help="Batch numbers or ids.")],
    patience: Patience = PATIENCE_SECONDS,
    as_json: AsJson = False,
) -> None:
    """Follow batches to their end. The exit code tells how they ended."""
    with connected(as_json) as api:
        batches = [find_batch(api, name) for name in names]
        follow(api, batches, patience)
    if as_json:
        say_json({"batches": batches})
    else:
        for batch in batches:
            tell(batch)
    raise typer.Exit(worst_outcome(batches))


def follow(api: Api, batches: Sequence[Json], patience: int) -> None:
    """Updates the batches in place until all have finished. It polls, which survives a server restart."""
    if unfinished := [batch for batch in batches if not batch["isFinished"]]:
        warn(f"Following {', '.join(batch['number'] for batch in unfinished)}. Ctrl-C only stops watching.")
    pause = _FIRST_PAUSE_SECONDS
    with progress_bars(MofNCompleteColumn(), TimeRemainingColumn()) as bars:
        tasks = [(bars.add_task("", total=None), batch) for batch in batches]
        while unfinished := [batch for batch in batches if not batch["isFinished"]]:
            for task, batch in tasks:
                total = batch["totalLines"]
                ended = total - batch["pendingLines"]
                bars.update(task, description=harmless(heading(batch)), total=total or None, completed=ended)
            time.sleep(pause)
            pause = min(pause * 1.5, _LONGEST_PAUSE_SECONDS)
            _refresh_patiently(api, unfinished, patience)


def _refresh_patiently(api: Api, batches: Sequence[Json], patience: int) -> None:
    lost_at = None
    while True:
        try:
            return refresh(api, batches)
        except Unreachable:
            if lost_at is None:
                lost_at = time.monotonic()
                warn(f"The server is not answering. Trying again for {patience} seconds.")
            if time.monotonic() - lost_at >= patience:
                raise
        time.sleep(_LONGEST_PAUSE_SECONDS)
