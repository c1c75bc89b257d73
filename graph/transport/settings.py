"""What an operator can set, and how uvicorn must be run."""

from dataclasses import dataclass
from typing import Any

from graph.transport import limits


@dataclass(frozen=True)
class TransportSettings:
    allowed_origins: tuple[str, ...] = ()
    requests_per_second: int = limits.REQUESTS_PER_SECOND
    subscriptions_per_credential: int = limits.SUBSCRIPTIONS
    credential_check_seconds: float = 3
    keep_alive_seconds: float = 5
    connection_init_seconds: float = 10


UVICORN_OPTIONS: dict[str, Any] = {
    "http": "httptools",
    "ws": "websockets-sansio",
    "ws_max_size": limits.MESSAGE_BYTES,
    "ws_per_message_deflate": False,  # It would compress a shared message again for each subscriber.
    "ws_ping_interval": 15,  # Pings keep an idle socket open.
    "ws_ping_timeout": 60,
    "timeout_graceful_shutdown": 5,  # An HTTP stream may never end by itself.
    # uvicorn's own access log shows query strings, which can hold a request's variables.
    "access_log": False,
    "log_level": "warning",
    "server_header": False,
}
