"""One pair of servers for all commands on a data folder: the first starts them and the last stops them."""

import fcntl
import signal
import sys
import threading
from collections.abc import Callable, Iterable, Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass
from pathlib import Path
from types import FrameType

import structlog

from cli.embedded.binaries import Search
from cli.embedded.daemon import try_lock
from cli.embedded.errors import EmbeddedError
from cli.embedded.postgres import PostgresServer
from cli.embedded.redis import RedisServer

ENDING_SIGNALS = (signal.SIGINT, signal.SIGTERM, signal.SIGHUP)
LOOK_SECONDS = 1
REST_SECONDS = 3  # after each try to start a server again, since the cause may last

log = structlog.get_logger()


@dataclass(frozen=True)
class ServerUrls:
    database_url: str
    redis_url: str


@contextmanager
def embedded_servers(data_dir: Path, search: Search = None) -> Iterator[ServerUrls]:
    postgres = PostgresServer(data_dir / "postgres", search)
    redis = RedisServer(data_dir / "redis", search)
    # Left to their default, these signals would end the command without stopping the servers.
    unhandled = [number for number in ENDING_SIGNALS if signal.getsignal(number) is signal.SIG_DFL]
    with _handling(unhandled, lambda number, _: sys.exit(128 + number)), ExitStack() as membership:
        try:
            membership.enter_context(_sharing(data_dir.resolve(), postgres, redis))
        except OSError as error:
            raise EmbeddedError(f"The embedded servers cannot run in {data_dir}: {error}") from error
        yield ServerUrls(postgres.url, redis.url)


@contextmanager
def _sharing(data_dir: Path, postgres: PostgresServer, redis: RedisServer) -> Iterator[None]:
    """Commands come and go one at a time through `door`, and hold a shared lock on `users` while inside."""
    data_dir.mkdir(mode=0o700, parents=True, exist_ok=True)
    with (data_dir / "door.lock").open("a+") as door, (data_dir / "users.lock").open("a+") as users:
        try:
            fcntl.flock(door, fcntl.LOCK_EX)
            fcntl.flock(users, fcntl.LOCK_SH)
            redis.start()
            postgres.start()
            fcntl.flock(door, fcntl.LOCK_UN)
            with kept_running(postgres), kept_running(redis):
                yield
        finally:
            with _handling(ENDING_SIGNALS, lambda *_: None):  # A second Ctrl-C must not strand a server.
                fcntl.flock(door, fcntl.LOCK_EX)
                if try_lock(users):
                    redis.stop()
                    postgres.stop()


@contextmanager
def _handling(numbers: Iterable[int], handler: Callable[[int, FrameType | None], None]) -> Iterator[None]:
    with ExitStack() as restore:
        if threading.current_thread() is threading.main_thread():  # No other thread may set handlers.
            for number in numbers:
                restore.callback(signal.signal, number, signal.signal(number, handler))
        yield


@contextmanager
def kept_running(server: PostgresServer | RedisServer) -> Iterator[None]:
    """PostgreSQL dies on a full disk. Every command looks, since the one that started it may be gone."""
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
