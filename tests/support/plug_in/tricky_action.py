"""An `invoice` action that misbehaves as a record's `trick` attribute says."""

import os
import signal
import time
from pathlib import Path

from domain.conversions.actions.invoice import Invoice


class Tricky(Invoice):
    def convert(self, work):
        for record in work.records:
            match record.attributes.get("trick"):
                case "raise":
                    raise ValueError("a faulty record")
                case "hang":
                    time.sleep(3600)
                case "kill":
                    os.kill(os.getpid(), signal.SIGKILL)
                case "wait":
                    wait_at(Path(record.attributes["gate"]))
        return super().convert(work)


def wait_at(gate):
    (gate / "reached").touch()
    while not (gate / "open").exists():
        time.sleep(0.005)
