"""Real PostgreSQL and Redis processes, private to the user, for running without servers of your own."""

from cli.embedded.errors import EmbeddedError
from cli.embedded.postgres import PostgresServer
from cli.embedded.redis import RedisServer
from cli.embedded.shared import ServerUrls, embedded_servers

__all__ = ["EmbeddedError", "PostgresServer", "RedisServer", "ServerUrls", "embedded_servers"]
