"""The mail server, as the operator sets it up."""

from dataclasses import dataclass, field
from urllib.parse import unquote, urlsplit

from domain.exchange.mail.addresses import Unsendable, in_ascii
from domain.exchange.mail.oauth import OAuthClient
from domain.foundation.outbox.retries import Retries

_PORTS = {"smtp": 587, "smtps": 465}
_THIS_MACHINE = ("localhost", "127.0.0.1", "::1")


@dataclass(frozen=True, slots=True)
class SmtpUrl:
    host: str
    port: int
    username: str | None
    password: str | None = field(repr=False)
    use_tls: bool  # from the first byte
    start_tls: bool | None  # None: if the server offers it


@dataclass(frozen=True, slots=True)
class MailServer:
    url: SmtpUrl
    sender: str
    retries: Retries
    mails_per_minute: float | None = None
    oauth: OAuthClient | None = None

    @property
    def seconds_between_mails(self) -> float:
        return 60 / self.mails_per_minute if self.mails_per_minute else 0

    @property
    def domain(self) -> str:
        return self.sender.rpartition("@")[2]


def parse_smtp_url(text: str, *, uses_oauth: bool) -> SmtpUrl:
    """Its complaints never quote the URL, which may hold a password."""
    malformed = ValueError(
        "must be like smtp://user:password@host:587 or smtps://user:password@host:465, "
        "with any / ? # @ [ or ] in the user and password percent-encoded"
    )
    try:
        url = urlsplit(text)
        host, port = (url.hostname or "").encode("idna").decode(), url.port or _PORTS[url.scheme]
    except (ValueError, KeyError):
        raise malformed from None
    if url.scheme not in _PORTS or not host or url.path not in ("", "/") or url.fragment:
        raise malformed
    if uses_oauth and (url.password or not url.username):
        raise ValueError("must have a user and no password, since the login is by OAuth")
    if not uses_oauth and bool(url.username) != bool(url.password):
        raise ValueError("must have both a user and a password, or neither")
    is_plain = (url.scheme, url.query, url.username) == ("smtp", "tls=off", None)
    if url.query and not is_plain:
        raise ValueError("takes no parameter but tls=off, and that only with smtp:// and no login")
    use_tls = url.scheme == "smtps"
    start_tls = False if use_tls or is_plain else None if host in _THIS_MACHINE else True
    username, password = (unquote(part) if part else None for part in (url.username, url.password))
    return SmtpUrl(host, port, username, password, use_tls, start_tls)


def parse_sender(text: str) -> str:
    try:
        return in_ascii(text.strip())
    except Unsendable:
        raise ValueError("must be an address without a name, such as invoices@example.com") from None
