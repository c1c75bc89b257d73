"""Stopping a process at a commit, without a hook in the product.

A trap is a file. The first process whose transaction passes through the trap's module takes the file, and
signals itself just before or just after that transaction's COMMIT.
"""

import os
import signal
import traceback
from contextlib import suppress

from db.database import Transaction
from tests.support.site import eventually

STAGES = {
    "submission": "domain.batches.submit",
    "staging": "domain.batches.staging",
    "chunk": "domain.batches.chunk",
    "cancel": "domain.batches.wind_down",
    "retry": "domain.batches.retry",
    "void": "domain.batches.voiding",
    "schedule": "domain.schedules.fire",
}


class Traps:
    def __init__(self, folder):
        self._armed, self._sprung = folder / "armed", folder / "sprung"
        self._armed.mkdir(parents=True)
        self._sprung.mkdir()

    def arm(self, sign, moment, stage):
        name = f"{sign.name}-{moment}-{stage}"
        (self._armed / name).touch()
        return name

    async def victim(self, name):
        """The id of the process that sprang the trap, once one has."""
        (note,) = await eventually(lambda: list(self._sprung.glob(f"{name}.*")), seconds=60)
        note.unlink()
        return int(note.suffix[1:])

    def install(self):
        """Make this process liable to spring them."""
        fetch, command = Transaction.fetch, Transaction.command

        async def noting_fetch(tx, *arguments):
            tx.traps = getattr(tx, "traps", set()) | self._in_the_way()
            return await fetch(tx, *arguments)

        async def trapped_command(tx, text):
            traps = getattr(tx, "traps", ()) if text == "commit" else ()
            self._spring(traps, "before")
            await command(tx, text)
            self._spring(traps, "after")

        Transaction.fetch, Transaction.command = noting_fetch, trapped_command

    def _in_the_way(self):
        armed = [trap.name for trap in self._armed.iterdir()]
        callers = {frame.f_globals["__name__"] for frame, _ in traceback.walk_stack(None)} if armed else ()
        return {name for name in armed if STAGES[name.split("-")[2]] in callers}

    def _spring(self, names, now):
        for name in names:
            sign, moment, _ = name.split("-")
            if moment == now:
                with suppress(FileNotFoundError):  # another process was first
                    (self._armed / name).rename(self._sprung / f"{name}.{os.getpid()}")
                    signal.raise_signal(signal.Signals[sign])
