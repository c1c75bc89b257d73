"""Unix sockets inside a private folder, reached through a short link where the folder's path will not do."""

import hashlib
import os
import socket
from contextlib import suppress
from pathlib import Path

from cli.embedded.errors import EmbeddedError

LONGEST_PATH = 103  # macOS's limit, in bytes; Linux allows 107.


class PrivateSocket:
    def __init__(self, location: Path) -> None:
        self._folder = location.parent
        self._link: Path | None = None
        # PostgreSQL's clients read a comma as the start of another host.
        if len(bytes(location)) > LONGEST_PATH or "," in str(location):
            self._link = Path("/tmp", f"batchwright-{hashlib.sha256(bytes(location)).hexdigest()[:20]}")
        self.path = (self._link or self._folder) / location.name

    def publish(self) -> None:
        """Make `path` lead to the socket. The folder's permissions still decide who may connect."""
        if self._link:
            with suppress(FileExistsError):
                self._link.symlink_to(self._folder)
            if not self._owns(self._link):
                raise EmbeddedError(f"{self._link} is in the way. Remove it, or use a shorter data folder.")

    def withdraw(self) -> None:
        if self._link and self._owns(self._link):
            self._link.unlink()

    def accepts(self) -> bool:
        with socket.socket(socket.AF_UNIX) as client:
            client.settimeout(1)
            return client.connect_ex(str(self.path)) == 0

    def _owns(self, link: Path) -> bool:
        return link.is_symlink() and link.lstat().st_uid == os.geteuid() and link.readlink() == self._folder
