"""Starting a server again after it has died, as PostgreSQL does on a full disk."""

import threading
from collections.abc import Iterator
from contextlib import contextmanager

import structlog

from cli.embedded.errors import EmbeddedError
from cli.embedded.postgres import PostgresServer
from cli.embedded.redis import RedisServer

LOOK_SECONDS = 1
REST_SECONDS = 3  # after each try, since the cause may last

log = structlog.get_logger()


@contextmanager
def kept_running(server: PostgresServer | RedisServer) -> Iterator[None]:
    """Every command does this, since the one that started the server may be gone."""
    leaving = threading.Event()

    def keep() -> None:
        while not leaving.wait(LOOK_SECONDS):
            try:
                trouble = server.revive()
            except (OSError, EmbeddedError) as error:
                trouble = str(error)
            if trouble:
                log.error("embedded_server_down", cause=trouble)
                leaving.wait(REST_SECONDS)

    keeper = threading.Thread(target=keep, daemon=True)
    keeper.start()
    try:
        yield
    finally:
        leaving.set()
        keeper.join()
