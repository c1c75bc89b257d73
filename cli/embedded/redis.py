"""A private Redis or Valkey server. It stores nothing on disk, since PostgreSQL holds the truth."""

import signal
from pathlib import Path
from typing import IO
from urllib.parse import quote

from cli.embedded.binaries import Search, find_redis
from cli.embedded.daemon import Daemon
from cli.embedded.sockets import PrivateSocket

SOCKET = "redis.sock"
OPTIONS = ("--port", "0", "--unixsocket", SOCKET, "--unixsocketperm", "700", "--save", "")


class RedisServer:
    def __init__(self, folder: Path, search: Search = None) -> None:
        self._folder = folder.resolve()
        self._search = search
        self._daemon = Daemon("Redis", self._folder)
        self._socket = PrivateSocket(self._folder / SOCKET)
        self.url = f"unix://{quote(str(self._socket.path))}"

    @property
    def pid(self) -> int | None:
        return self._daemon.pid

    def start(self) -> None:
        """Start the server, or adopt the one that runs in this folder."""
        self._socket.publish()
        self._daemon.start(self._launch, self._socket.accepts)

    def revive(self) -> str | None:
        return self._daemon.revive(self._launch)

    def stop(self) -> None:
        self._daemon.stop(signal.SIGKILL)  # It has nothing to save.
        self._socket.withdraw()

    def _launch(self, lock: IO[str]) -> None:
        self._daemon.spawn([find_redis(self._search), *OPTIONS], lock, cwd=self._folder)
