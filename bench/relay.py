"""A relay that makes the embedded PostgreSQL distant. It has threads, since event loops time coarsely."""

import socket
import subprocess
import sys
import tempfile
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from urllib.parse import parse_qsl, quote, urlsplit

DELAY_SECONDS = 0.001  # each way


@contextmanager
def before(database_url: str) -> Iterator[str]:
    """The URL of the same database through the relay."""
    given = dict(parse_qsl(urlsplit(database_url).query))
    name = f".s.PGSQL.{given['port']}"
    with tempfile.TemporaryDirectory() as folder, socket.socket(socket.AF_UNIX) as listener:
        listener.bind(f"{folder}/{name}")
        listener.listen()
        command = [sys.executable, __file__, str(listener.fileno()), f"{given['host']}/{name}"]
        with subprocess.Popen(command, pass_fds=[listener.fileno()]) as process:
            try:
                yield database_url.replace(quote(given["host"]), quote(folder))
            finally:
                process.terminate()


def _forward(source: socket.socket, target: socket.socket) -> None:
    buffer = memoryview(bytearray(1 << 20))
    with suppress(OSError):
        while size := source.recv_into(buffer):
            time.sleep(DELAY_SECONDS)
            target.sendall(buffer[:size])
        target.shutdown(socket.SHUT_WR)


def _serve(listener: socket.socket, server_path: str) -> None:
    while True:
        client, _ = listener.accept()
        server = socket.socket(socket.AF_UNIX)
        server.connect(server_path)
        for ends in (client, server), (server, client):
            threading.Thread(target=_forward, args=ends).start()


if __name__ == "__main__":
    _serve(socket.socket(fileno=int(sys.argv[1])), sys.argv[2])
