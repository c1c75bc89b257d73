"""A conversation with the mail server."""

import asyncio
import ssl
from collections.abc import Awaitable, Callable
from contextlib import suppress
from functools import cache

import structlog
from aiosmtplib import SMTP, SMTPDataError, SMTPException, SMTPRecipientRefused, SMTPResponseException

from db.model.outbox import Outcome
from domain.mail.server import MailServer

EXCERPT_LENGTH = 500

_PERMANENT = 500  # replies from here on, where they concern one mail
_QUIT_SECONDS = 1

_tls_context = cache(ssl.create_default_context)

log = structlog.get_logger()


class Conversation:
    """Carries several mails, one after the other. It connects when it has to."""

    def __init__(self, server: MailServer) -> None:
        self._server = server
        self._smtp: SMTP | None = None
        self._outage: Outcome | None = None

    async def send(
        self,
        recipient: str,
        content: bytes,
        hand_over: Callable[[], Awaitable[object]],
        take_back: Callable[[], Awaitable[object]],
    ) -> Outcome | None:
        """`hand_over` is asked just before the content leaves. Returns None if it says no."""
        if self._outage:  # a server that could not be reached is not waited for again with each mail
            return self._outage
        try:
            async with asyncio.timeout(self._server.retries.timeout_seconds):
                smtp = self._smtp or await self._connect()
                await smtp.mail(self._server.sender)
                await smtp.rcpt(recipient)
                if await hand_over():
                    return Outcome((await smtp.data(content)).code)
        except (SMTPException, OSError) as error:
            outcome = self._outcome_of(error)
            if self._smtp is None:
                self._outage = outcome
                log.warning("mail_server_unusable", cause=outcome.error)
            await self.end()
            if isinstance(error, SMTPDataError) and outcome.response_status:
                await take_back()
            return outcome
        await self.end()
        return None

    async def end(self) -> None:
        if smtp := self._smtp:
            self._smtp = None
            try:
                with suppress(SMTPException, OSError):
                    await smtp.quit(timeout=_QUIT_SECONDS)
            finally:
                smtp.close()

    async def _connect(self) -> SMTP:
        url = self._server.url
        smtp = SMTP(
            hostname=url.host,
            port=url.port,
            username=url.username,
            password=url.password,
            use_tls=url.use_tls,
            start_tls=url.start_tls,
            tls_context=_tls_context(),
            local_hostname=self._server.domain,
            timeout=None,
        )
        try:
            await smtp.connect()
        except BaseException:
            smtp.close()
            raise
        self._smtp = smtp
        return smtp

    def _outcome_of(self, error: Exception) -> Outcome:
        """Only a refusal of this one mail is final. The operator can mend all else, such as a password."""
        if isinstance(error, SMTPResponseException) and 400 <= error.code < 600:
            message = f"The mail server answered {error.code}. {_excerpt(error.message)}"
            if isinstance(error, SMTPRecipientRefused | SMTPDataError):
                return Outcome(error.code, message, is_final=error.code >= _PERMANENT)
            return Outcome(error=message)
        if isinstance(error, TimeoutError):
            seconds = self._server.retries.timeout_seconds
            return Outcome(error=f"The mail server did not answer within {seconds:g} seconds.")
        return Outcome(error=f"The connection to the mail server failed: {_excerpt(str(error))}")


def _excerpt(text: str) -> str:
    """The server's bytes may be anything, and the database takes only text."""
    return text[:EXCERPT_LENGTH].encode(errors="replace").decode().replace("\0", "")
