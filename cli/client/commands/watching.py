"""`batchwright watch`, and following batches to their end."""

import time
from collections.abc import Callable, Iterator, Sequence
from typing import Annotated, TypeVar

import typer
from rich.progress import MofNCompleteColumn, TimeRemainingColumn

from cli.client.api import Api, connected
from cli.client.batches import find_batch, heading, refresh, tell_all
from cli.client.exits import Json, Unreachable, worst_outcome
from cli.client.terminal import AsJson, harmless, progress_bars, warn

PATIENCE_SECONDS = 300
Patience = Annotated[
    int, typer.Option(min=0, metavar="SECONDS", help="How long to wait for a server that has gone away.")
]

_FIRST_PAUSE_SECONDS = 0.05
_LONGEST_PAUSE_SECONDS = 0.5

State = TypeVar("State")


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


def follow(api: Api, batches: Sequence[Json], patience: int) -> None:
    """Updates the batches in place until all have finished. It polls, which survives a server restart."""
    if unfinished := [batch for batch in batches if not batch["isFinished"]]:
        warn(f"Following {', '.join(batch['number'] for batch in unfinished)}. Ctrl-C only stops watching.")
    refreshing = polls(lambda: refresh(api, unfinished), patience)
    with progress_bars(MofNCompleteColumn(), TimeRemainingColumn()) as bars:
        tasks = [(bars.add_task("", total=None), batch) for batch in batches]
        while unfinished := [batch for batch in batches if not batch["isFinished"]]:
            for task, batch in tasks:
                total = batch["totalLines"]
                ended = total - batch["pendingLines"]
                bars.update(task, description=harmless(heading(batch)), total=total or None, completed=ended)
            next(refreshing)


def polls(read: Callable[[], State], patience: int) -> Iterator[State]:
    """What `read` gives, again and again, at pauses that grow."""
    pause = _FIRST_PAUSE_SECONDS
    while True:
        time.sleep(pause)
        pause = min(pause * 1.5, _LONGEST_PAUSE_SECONDS)
        yield _patiently(read, patience)


def _patiently(read: Callable[[], State], patience: int) -> State:
    lost_at = None
    while True:
        try:
            return read()
        except Unreachable:
            if lost_at is None:
                lost_at = time.monotonic()
                warn(f"The server is not answering. Trying again for {patience} seconds.")
            if time.monotonic() - lost_at >= patience:
                raise
        time.sleep(_LONGEST_PAUSE_SECONDS)
