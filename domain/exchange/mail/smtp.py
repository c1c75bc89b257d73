"""A conversation with the mail server."""

import asyncio
import ssl
from collections.abc import Awaitable, Callable, Sequence
from contextlib import suppress
from dataclasses import dataclass
from functools import cache

from aiosmtplib import SMTP, SMTPDataError, SMTPException, SMTPRecipientRefused, SMTPResponseException

from db.model.outbox import Outcome
from domain.exchange.mail import replies
from domain.exchange.mail.oauth import NoToken
from domain.exchange.mail.server import MailServer

EXCERPT_LENGTH = 500

_PERMANENT = 500  # replies from here on
_QUIT_SECONDS = 1

_tls_context = cache(ssl.create_default_context)


@dataclass(frozen=True, slots=True)
class Outage(Outcome):
    """A failure that the next mail would probably meet too."""

    is_endless: bool = True


class Conversation:
    """Carries several mails, one after the other. It connects when it has to, and hangs up on an outage."""

    def __init__(self, server: MailServer) -> None:
        self._server = server
        self._smtp: SMTP | None = None

    @property
    def is_open(self) -> bool:
        return self._smtp is not None and self._smtp.is_connected

    async def send(
        self,
        recipients: Sequence[str],
        content: bytes,
        hand_over: Callable[[], Awaitable[object]],
        take_back: Callable[[], Awaitable[object]],
    ) -> Outcome | None:
        """To all or to none. `hand_over` is asked just before the content leaves, and None is its no."""
        outcome = None
        try:
            async with asyncio.timeout(self._server.retries.timeout_seconds):
                smtp = self._smtp if self._smtp and self.is_open else await self._connect()
                await smtp.mail(self._server.sender)
                for recipient in recipients:
                    await smtp.rcpt(recipient)
                if await hand_over():
                    return Outcome((await smtp.data(content)).code)
        except (SMTPException, OSError, NoToken) as error:
            outcome = self._outcome_of(error, names_recipient=len(recipients) > 1)
            if isinstance(error, SMTPDataError) and outcome.response_status:
                await take_back()
        except BaseException:
            self.drop()  # or the next mail would join this one's envelope
            raise
        await (self.end() if isinstance(outcome, Outage) else self._reset())
        return outcome

    async def end(self) -> None:
        if smtp := self._smtp:
            self._smtp = None
            try:
                with suppress(SMTPException, OSError):
                    await smtp.quit(timeout=_QUIT_SECONDS)
            finally:
                smtp.close()

    def drop(self) -> None:
        if self._smtp:
            self._smtp.close()
            self._smtp = None

    async def _reset(self) -> None:
        """Forgets the envelope, so that the next mail needs no new login."""
        if self._smtp:
            try:
                await self._smtp.rset(timeout=self._server.retries.timeout_seconds)
            except (SMTPException, OSError):
                self.drop()

    async def _connect(self) -> SMTP:
        self.drop()
        url, oauth = self._server.url, self._server.oauth
        self._smtp = SMTP(
            hostname=url.host,
            port=url.port,
            username=url.username,
            password=url.password,
            oauth_token_generator=oauth.access_token if oauth else None,
            use_tls=url.use_tls,
            start_tls=url.start_tls,
            tls_context=_tls_context(),
            local_hostname=self._server.domain,
            timeout=None,
        )
        await self._smtp.connect()
        return self._smtp

    def _outcome_of(self, error: Exception, *, names_recipient: bool) -> Outcome:
        if isinstance(error, SMTPResponseException) and 400 <= error.code < 600:
            return _refusal(error, names_recipient=names_recipient)
        if isinstance(error, NoToken):
            return Outage(error=f"There is no OAuth token for the mail server, since {_excerpt(str(error))}.")
        if isinstance(error, TimeoutError):
            seconds = self._server.retries.timeout_seconds
            return Outage(error=f"The mail server did not answer within {seconds:g} seconds.")
        return Outage(error=f"The connection to the mail server failed: {_excerpt(str(error))}")


def _refusal(error: SMTPResponseException, *, names_recipient: bool) -> Outcome:
    code, text = error.code, _excerpt(error.message)
    message = f"The mail server answered {code}. {text}"
    if isinstance(error, SMTPRecipientRefused) and replies.is_about_recipient(code, text):
        if names_recipient:
            message = f"The mail server answered {code} for {error.recipient}. {text}"
        return Outcome(code, message, is_final=code >= _PERMANENT)
    if isinstance(error, SMTPDataError) and replies.is_too_large(code, text):
        return Outcome(code, message, is_final=True)
    return Outage(code if isinstance(error, SMTPRecipientRefused | SMTPDataError) else None, message)


def _excerpt(text: str) -> str:
    """The server's bytes may be anything, and the database takes only text."""
    return text[:EXCERPT_LENGTH].encode(errors="replace").decode().replace("\0", "")
