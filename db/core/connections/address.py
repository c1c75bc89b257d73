"""A database URL as libpq reads it, put into the terms of a driver that knows only some of its parameters."""

import ssl
from typing import Any
from urllib.parse import parse_qsl, urlencode, urlsplit

import asyncpg

from db.core.connections.poolers import BehindPooler, shows_pooler
from db.core.errors import DatabaseUnavailable, ServerFull

CONNECT_SECONDS = 5
LONGEST_CONNECT_SECONDS = 30

# The watchdog finds dead connections without keepalives, and the application's name is fixed.
_IGNORED = (
    *("keepalives", "keepalives_idle", "keepalives_interval", "keepalives_count", "tcp_user_timeout"),
    "fallback_application_name",
)
_VERIFY = "Use sslmode=verify-full with sslrootcert=system, or with your provider's certificate"
# parameter: (the values that describe what the driver does anyway, what to do about any other)
_FIXED: dict[str, tuple[tuple[str, ...], str]] = {
    "channel_binding": (("disable", "prefer"), f"the driver has no channel binding. {_VERIFY}"),
    "gssencmode": (("disable", "prefer"), f"the driver has no GSS encryption. {_VERIFY}"),
    "require_auth": ((), f"the driver cannot insist on a method. {_VERIFY}"),
    "ssl": ((), f"PostgreSQL calls it sslmode. {_VERIFY}"),
    "sslsni": (("1",), "the driver always sends the host name"),
    "sslcompression": (("0",), "the driver does not compress"),
    "sslcertmode": (("allow",), "the driver sends a certificate if it has one"),
    "sslcrldir": ((), "name one file with sslcrl"),
    "requirepeer": ((), "the driver cannot check who owns a socket"),
    "hostaddr": ((), "give the address as the host"),
    "load_balance_hosts": (("disable",), "the hosts are tried in order"),
    "client_encoding": (("utf8", "utf-8", "auto"), "all text is UTF-8"),
    "pgbouncer": (("false",), "use the URL of a direct connection, not of a pooler"),
}
_SHOWN_IN_NAME = ("host", "port", "dbname", "database")


class Address:
    """Raises ValueError for a parameter that cannot be honoured. No message quotes a value."""

    def __init__(self, url: str) -> None:
        parts = urlsplit(url)
        try:
            parameters = dict(parse_qsl(parts.query, strict_parsing=True))
        except ValueError:
            raise ValueError("its parameters must be name=value, joined by &") from None
        _drop_fixed(parameters)
        self._seconds = _connect_seconds(parameters.pop("connect_timeout", str(CONNECT_SECONDS)))
        self._tls = _system_trust(parameters) if parameters.get("sslrootcert") == "system" else None

        login, at, hosts = parts.netloc.rpartition("@")
        # The driver has one time limit for all hosts, so a silent first host would hide the others.
        self._urls = [
            f"postgresql://{login}{at}{host}{parts.path}?{urlencode(parameters)}" for host in hosts.split(",")
        ]
        naming = urlencode({key: parameters[key] for key in _SHOWN_IN_NAME if key in parameters}, safe="/,:")
        self.name = f"postgresql://{hosts}{parts.path}?{naming}".removesuffix("?")

    async def connect(self, settings: dict[str, str]) -> Any:
        """Tries each host in order, starting with the one that last accepted a connection."""
        failures: list[Exception] = []
        for url in list(self._urls):
            try:
                connection = await asyncpg.connect(
                    url,
                    ssl=self._tls,
                    timeout=self._seconds,
                    statement_cache_size=500,
                    server_settings=settings,
                )
            except asyncpg.TooManyConnectionsError as error:
                raise ServerFull from error
            except Exception as error:  # whether of the network, TLS, the login or a setting
                failures.append(BehindPooler() if shows_pooler(error) else error)
            else:
                self._urls.sort(key=url.__ne__)
                return connection
        raise DatabaseUnavailable from failures[0]


def _drop_fixed(parameters: dict[str, str]) -> None:
    for name in _IGNORED:
        parameters.pop(name, None)
    for name, (honoured, advice) in _FIXED.items():
        if name in parameters and parameters.pop(name).lower() not in honoured:
            raise ValueError(f"its {name} cannot be honoured: {advice}")


def _connect_seconds(given: str) -> int:
    """To libpq 0 means no limit. Here it means the longest wait, so that no call hangs."""
    if not given.isdecimal():
        raise ValueError("its connect_timeout must be a whole number of seconds")
    return min(int(given) or LONGEST_CONNECT_SECONDS, LONGEST_CONNECT_SECONDS)


def _system_trust(parameters: dict[str, str]) -> ssl.SSLContext:
    """Anyone can get a certificate from a public authority, so it proves nothing without the host name."""
    if parameters.get("sslmode", "verify-full") != "verify-full":
        raise ValueError("its sslrootcert=system needs sslmode=verify-full")
    for name in ("sslcrl", "ssl_min_protocol_version", "ssl_max_protocol_version"):
        if name in parameters:
            raise ValueError(f"its {name} cannot be honoured with sslrootcert=system: name a file there")
    context = ssl.create_default_context()
    context.set_alpn_protocols(["postgresql"])
    if certificate := parameters.get("sslcert"):
        try:
            context.load_cert_chain(certificate, parameters.get("sslkey"), parameters.get("sslpassword", ""))
        except OSError as error:
            raise ValueError(f"its sslcert or sslkey cannot be read: {error.strerror}") from None
    return context
