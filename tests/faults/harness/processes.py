"""Real `batchwright` processes, each restarted whenever it ends, as a service manager would."""

import asyncio
import json
import multiprocessing
import os
import re
import signal
import sys
from contextlib import suppress

from cli.main import main
from tests.support.site import PLUG_IN, eventually

# Forking from a process that has done the imports keeps hundreds of restarts from taking all the CPU.
_FORKS = multiprocessing.get_context("forkserver")
_FORKS.set_forkserver_preload([__name__])


def _launch(arguments, environment, log, traps):
    with log.open("a") as file:
        os.dup2(file.fileno(), 1)
        os.dup2(file.fileno(), 2)
    os.environ.update(environment)
    sys.path.append(str(PLUG_IN))
    sys.argv = ["batchwright", *arguments]
    if traps:
        traps.install()
    main()


class Process:
    """One life of a service."""

    def __init__(self, arguments, environment, log, traps):
        self.log, self.was_terminated, self._port = log, False, None
        log.touch()
        self._child = _FORKS.Process(target=_launch, args=(arguments, environment, log, traps))
        self._child.start()
        self.pid = self._child.pid

    @property
    def exit_code(self):
        return self._child.exitcode

    @property
    def is_up(self):
        return self.exit_code is None and bool(self.port or '"worker_started"' in self.log.read_text())

    @property
    def port(self):
        if not self._port and (line := re.search(r'.*"serving".*\n', self.log.read_text())):
            self._port = json.loads(line[0])["port"]
        return self._port

    def send(self, sign):
        self.was_terminated |= sign == signal.SIGTERM
        if self.exit_code is None:
            with suppress(ProcessLookupError):
                os.kill(self.pid, sign)

    async def ended(self):
        await eventually(lambda: self.exit_code is not None, seconds=60)

    @property
    def ended_by_itself(self):
        return self.exit_code not in (None, -signal.SIGKILL, 0 if self.was_terminated else None)


class Service:
    def __init__(self, name, arguments, environment, folder, traps):
        self.name, self.lives = name, []
        self._start = lambda: Process(arguments, environment, folder / f"{name}.{len(self.lives)}.log", traps)

    async def supervise(self):
        try:
            while True:
                if not self.lives or self.lives[-1].exit_code is not None:
                    self.lives.append(self._start())
                await asyncio.sleep(0.1)
        finally:
            for process in self.lives[-1:]:
                process.send(signal.SIGKILL)
                await process.ended()

    async def up(self):
        """Its process, once that has started."""
        return await eventually(lambda: self.lives and self.lives[-1].is_up and self.lives[-1], seconds=60)

    @property
    def url(self):
        return f"http://127.0.0.1:{self.lives[-1].port}"
