"""Waiting for background work. It polls, which survives a restart of the server."""

import time
from collections.abc import Callable, Iterator, Sequence
from typing import Annotated, TypeVar

import typer
from rich.progress import MofNCompleteColumn, TimeRemainingColumn

from cli.client.api import Api
from cli.client.batches import heading, refresh
from cli.client.exits import Json, Unreachable
from cli.client.terminal import harmless, progress_bars, warn

Wait = Annotated[bool, typer.Option(help="Follow the batches to their end.")]
PATIENCE_SECONDS = 300
Patience = Annotated[
    int, typer.Option(min=0, metavar="SECONDS", help="How long to wait for a server that has gone away.")
]

_FIRST_PAUSE_SECONDS = 0.05
_LONGEST_PAUSE_SECONDS = 0.5

State = TypeVar("State")


def follow(api: Api, batches: Sequence[Json], patience: int) -> None:
    """Updates the batches in place until all have finished."""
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
