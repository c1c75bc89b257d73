"""A server process that outlives the command that started it, and that any later command can stop.

The server and its children inherit a lock on the pid file. The kernel releases it when the last of them
ends, so a crash, a reboot or a reused process id never makes a dead server look alive.
"""

import fcntl
import os
import signal
import subprocess
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from pathlib import Path
from typing import IO, Any

from cli.embedded.errors import EmbeddedError

PATIENCE_SECONDS = 120  # Long enough for PostgreSQL's crash recovery or last checkpoint.
LOG_LINES_SHOWN = 8
LOG_BYTES_READ = 8_192
# The server writes its own id to the pid file, its standard input: its starter may be killed at any moment.
RECORDING_PID = ("/bin/sh", "-c", 'echo $$ >&0 && exec "$@"', "sh")


def try_lock(file: IO[str]) -> bool:
    try:
        fcntl.flock(file, fcntl.LOCK_EX | fcntl.LOCK_NB)
    except BlockingIOError:
        return False
    return True


def make_private(folder: Path) -> None:
    folder.mkdir(mode=0o700, parents=True, exist_ok=True)
    if folder.stat().st_uid != os.geteuid():
        raise EmbeddedError(f"{folder} belongs to another user. Run Batchwright as that user.")
    folder.chmod(0o700)


class Daemon:
    def __init__(self, name: str, folder: Path) -> None:
        self._name = name
        self._folder = folder
        self._pid_file = folder / "server.pid"
        self._log = folder / "server.log"
        self._child: subprocess.Popen[bytes] | None = None

    @property
    def pid(self) -> int | None:
        """The process id from the latest launch, whether or not it still runs."""
        text = self._pid_file.read_text()
        return int(text) if text else None

    def start(self, launch: Callable[[IO[str]], None], is_ready: Callable[[], bool]) -> None:
        """Adopt the running server, or call `launch` with the lock, and wait until it is ready."""
        make_private(self._folder)
        self._pid_file.touch()
        launched = False
        for _ in self._patiently("start"):
            with self._pid_file.open("r+") as lock:
                if try_lock(lock):
                    if launched:
                        raise self._failure("could not start")
                    launch(lock)
                    launched = True
                elif is_ready():
                    return

    def revive(self, launch: Callable[[IO[str]], None]) -> str | None:
        """Call `launch` with the lock if the server has died, and return how it ended. It does not wait."""
        with self._pid_file.open("r+") as lock:
            if not try_lock(lock):
                return None
            if self._child:
                self._child.poll()  # Until it is reaped, its id would still look alive to PostgreSQL.
            ending = str(self._failure("has stopped, and is started again"))
            launch(lock)
            return ending

    def spawn(self, command: Sequence[str | Path], lock: IO[str], **options: Any) -> None:
        lock.truncate()
        with self._log.open("a") as log:
            # A session of its own keeps the terminal's Ctrl-C away from it.
            self._child = subprocess.Popen(
                [*RECORDING_PID, *command],
                stdin=lock,
                stdout=log,
                stderr=log,
                start_new_session=True,
                **options,
            )

    def stop(self, request: signal.Signals) -> None:
        """Signal the server, if it runs, and wait until all its processes have ended."""
        signalled = False
        for _ in self._patiently("stop"):
            if not self._is_running():
                break
            if not signalled and (pid := self.pid):
                signalled = True
                with suppress(ProcessLookupError):
                    os.kill(pid, request)
                    os.kill(pid, signal.SIGCONT)  # A frozen server could not answer.
        if self._child:
            self._child.send_signal(request)  # It still runs if its folder was deleted under it.
            self._child.wait()

    def _is_running(self) -> bool:
        if not self._pid_file.exists():
            return False
        with self._pid_file.open() as lock:
            return not try_lock(lock)

    def _patiently(self, verb: str) -> Iterator[None]:
        deadline = time.monotonic() + PATIENCE_SECONDS
        while time.monotonic() < deadline:
            yield
            time.sleep(0.02)
        raise self._failure(f"did not {verb} within {PATIENCE_SECONDS} seconds")

    def _failure(self, what: str) -> EmbeddedError:
        ending = "\n".join(self._log_tail().splitlines()[-LOG_LINES_SHOWN:])
        return EmbeddedError(f"{self._name} {what}. Its log, {self._log}, ends:\n{ending}")

    def _log_tail(self) -> str:
        with self._log.open("a+b") as log:  # It may have been deleted to make room.
            log.seek(max(log.tell() - LOG_BYTES_READ, 0))
            return log.read().decode(errors="replace")
