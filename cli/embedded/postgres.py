"""A private, durable PostgreSQL server with one database."""

import os
import shutil
import signal
import subprocess
import sys
from pathlib import Path
from typing import IO
from urllib.parse import quote

from cli.embedded.account import as_postgres_account, handed_over
from cli.embedded.binaries import Search, find_postgres
from cli.embedded.daemon import Daemon
from cli.embedded.errors import EmbeddedError
from cli.embedded.sockets import PrivateSocket

NAME = "batchwright"  # Of both the role and the database.
PORT = 5432  # Only names the socket: nothing listens on the network.
SOCKET = f".s.PGSQL.{PORT}"
CLUSTER_OPTIONS = (
    f"--username={NAME}",
    "--auth-local=trust",  # The folder's permissions decide who reaches the socket.
    "--auth-host=reject",
    "--encoding=UTF8",
    "--locale=C",  # Indexes sorted by code point survive upgrades of the system's locales.
    f"--lc-ctype={'en_US.UTF-8' if sys.platform == 'darwin' else 'C.UTF-8'}",
)
SERVER_OPTIONS = (
    "--listen_addresses=",
    f"--port={PORT}",
    "--unix_socket_directories=.",
    "--unix_socket_permissions=0700",
    "--max_connections=250",
    "--shared_buffers=256MB",
    "--work_mem=8MB",
    "--log_checkpoints=off",
    "--fsync=on",
    "--synchronous_commit=on",
    "--full_page_writes=on",
)


class PostgresServer:
    def __init__(self, folder: Path, search: Search = None) -> None:
        self._cluster = folder.resolve() / "data"
        self._search = search
        self._daemon = Daemon("PostgreSQL", self._cluster.parent)
        self._socket = PrivateSocket(self._cluster / SOCKET)
        self.url = f"postgresql://{NAME}@/{NAME}?host={quote(str(self._socket.path.parent))}&port={PORT}"

    def start(self) -> None:
        """Start the server, creating or recovering its data, or adopt the one that runs in this folder."""
        self._socket.publish()
        self._daemon.start(self._create_and_launch, self._is_ready)

    def revive(self) -> str | None:
        """Unlike `start`, it never makes an empty database in place of one that has gone missing."""
        return self._daemon.revive(self._launch)

    def stop(self, immediate: bool = False) -> None:
        """End all sessions and stop. `immediate` acts as a crash: the next start recovers from the WAL."""
        self._daemon.stop(signal.SIGQUIT if immediate else signal.SIGINT)
        self._socket.withdraw()

    @property
    def pid(self) -> int | None:
        return self._daemon.pid

    def binary(self, name: str) -> Path:
        """A program, such as pg_dump, of the major version that the data was made with."""
        major = self._lines_of("PG_VERSION")
        return find_postgres(self._search, int(major[0]) if major else None) / name

    def _create_and_launch(self, lock: IO[str]) -> None:
        if not self._cluster.exists():
            self._create_cluster(self.binary("postgres").parent, lock)
        self._launch(lock)

    def _launch(self, lock: IO[str]) -> None:
        postgres = self.binary("postgres")
        self._remove_stale_locks()
        with handed_over(self._cluster) as (path, descriptor):
            command = (postgres, "-D", path, *SERVER_OPTIONS)
            self._daemon.spawn(command, lock, pass_fds=[descriptor], **as_postgres_account())

    def _create_cluster(self, programs: Path, lock: IO[str]) -> None:
        """Build it aside and rename it, so that an interrupted first start leaves no half-made cluster."""
        draft = self._cluster.with_name("data.draft")
        shutil.rmtree(draft, ignore_errors=True)
        draft.mkdir(mode=0o700)
        with handed_over(draft) as (path, descriptor):
            steps = (
                ("initdb", ["-D", path, *CLUSTER_OPTIONS], ""),
                (
                    "postgres",
                    ["--single", "-D", path, "--exit_on_error=on", "postgres"],
                    f"CREATE DATABASE {NAME}",
                ),
            )
            for program, arguments, statement in steps:
                step = subprocess.run(
                    [programs / program, *arguments],
                    input=statement,
                    capture_output=True,
                    text=True,
                    pass_fds=[descriptor, lock.fileno()],
                    **as_postgres_account(),
                )
                if step.returncode:
                    raise EmbeddedError(f"PostgreSQL could not create {self._cluster}:\n{step.stderr}")
        draft.rename(self._cluster)
        parent = os.open(self._cluster.parent, os.O_RDONLY)
        os.fsync(parent)
        os.close(parent)

    def _remove_stale_locks(self) -> None:
        """PostgreSQL would refuse to start if another process now has the id of our last, dead server."""
        for name in ("postmaster.pid", f"{SOCKET}.lock"):
            if self._lines_of(name)[:1] == [str(self._daemon.pid)]:
                (self._cluster / name).unlink()

    def _is_ready(self) -> bool:
        return "ready" in self._lines_of("postmaster.pid") and self._socket.accepts()

    def _lines_of(self, name: str) -> list[str]:
        try:
            return [line.strip() for line in (self._cluster / name).read_text().splitlines()]
        except FileNotFoundError:
            return []
