"""Stopping a process at a commit, without a hook in the product.

A trap is a file. The first process whose transaction passes through the trap's stage takes the file, and
signals itself just before or just after that transaction's COMMIT.
"""

import os
import re
import signal
import traceback
from contextlib import suppress

from db.core.database import Database, Transaction
from tests.support.site import eventually

# Each is known by a module, or a function, that is on the stack when it runs a statement.
STAGES = {
    "submission": "domain.batches.submit.submit",
    "staging": "domain.batches.submit.staging",
    "chunk": "domain.batches.run.chunk",
    "cancel": "domain.batches.control.wind_down",
    "retry": "domain.batches.control.retry",
    "void": "domain.batches.control.voiding",
    "schedule": "domain.unattended.schedules.fire",
    "webhook's queueing": "domain.exchange.webhooks.deliver.queue_deliveries",
    "webhook's result": "domain.exchange.webhooks.deliver._attempt",
}
_WRITE = re.compile(r"\b(insert into|update .+ set)\b")


class Traps:
    def __init__(self, folder):
        self._armed, self._sprung = folder / "armed", folder / "sprung"
        self._armed.mkdir(parents=True)
        self._sprung.mkdir()

    def arm(self, sign, moment, stage):
        name = f"{sign.name}-{moment}-{stage}"
        (self._armed / name).touch()
        return name

    @property
    def awaited_stages(self):
        return {trap.name.split("-")[2] for trap in self._armed.iterdir()}

    async def victim(self, name):
        """The id of the process that sprang the trap, once one has."""
        (note,) = await eventually(lambda: list(self._sprung.glob(f"{name}.*")), seconds=60)
        note.unlink()
        return int(note.suffix[1:])

    def install(self):
        """Make this process liable to spring them."""
        fetch, command, fetch_alone = Transaction.fetch, Transaction.command, Database.fetch

        async def noting_fetch(tx, *arguments):
            tx.traps = getattr(tx, "traps", set()) | self._in_the_way()
            return await fetch(tx, *arguments)

        async def trapped_command(tx, text):
            traps = getattr(tx, "traps", ()) if text.endswith("commit") else ()
            self._spring(traps, "before")
            await command(tx, text)
            self._spring(traps, "after")

        async def trapped_fetch_alone(db, text, *arguments):  # a write on its own is its own commit
            traps = self._in_the_way() if _WRITE.search(text) else ()
            self._spring(traps, "before")
            rows = await fetch_alone(db, text, *arguments)
            self._spring(traps, "after")
            return rows

        Transaction.fetch, Transaction.command = noting_fetch, trapped_command
        Database.fetch = trapped_fetch_alone

    def _in_the_way(self):
        armed = [trap.name for trap in self._armed.iterdir()]
        callers = set()
        for frame, _ in traceback.walk_stack(None) if armed else ():
            module = frame.f_globals["__name__"]
            callers |= {module, f"{module}.{frame.f_code.co_name}"}
        return {name for name in armed if STAGES[name.split("-")[2]] in callers}

    def _spring(self, names, now):
        for name in names:
            sign, moment, _ = name.split("-")
            if moment == now:
                with suppress(FileNotFoundError):  # another process was first
                    (self._armed / name).rename(self._sprung / f"{name}.{os.getpid()}")
                    signal.raise_signal(signal.Signals[sign])
