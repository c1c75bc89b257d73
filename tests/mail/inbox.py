"""A real SMTP server on loopback, which can refuse, hang and restart."""

import asyncio
import inspect
from base64 import b64decode
from email import message_from_bytes, policy
from types import SimpleNamespace

from aiosmtpd.smtp import SMTP, AuthResult

from tests.support.site import eventually

SENDER = "invoices@operator.example"
_HOOKS = "handle_MAIL", "handle_RCPT", "handle_DATA", "auth_XOAUTH2"


class Inbox:
    """`on_mail`, `on_rcpt` and `on_data` may wait, or refuse. `on_taken` runs once a mail is kept."""

    def __init__(self, host="127.0.0.1"):
        self.host, self.port = host, 0
        self.contents, self.recipients, self._sessions = [], [], []
        self.connections, self.oauth_login = 0, None
        self.on_mail = self.on_rcpt = self.on_data = self.on_taken = lambda subject: None

    async def start(self, ssl=None, **options):
        # Not this object, since every new session reads all of its handler's properties.
        handler = SimpleNamespace(**{name: getattr(self, name) for name in _HOOKS})

        def session():
            self.connections += 1
            self._sessions.append(SMTP(handler, hostname="inbox", **options))
            return self._sessions[-1]

        self._server = await asyncio.get_running_loop().create_server(session, self.host, self.port, ssl=ssl)
        self.port = self._server.sockets[0].getsockname()[1]
        return self

    def stop(self):
        self._server.close()
        while self._sessions:
            if transport := self._sessions.pop().transport:
                transport.abort()

    @property
    def settings(self):
        return {"smtp_url": f"smtp://{self.host}:{self.port}", "smtp_sender": SENDER}

    @property
    def messages(self):
        return [message_from_bytes(content, policy=policy.default) for content in self.contents]

    async def received(self, count):
        await eventually(lambda: len(self.contents) >= count, 60)
        return self.messages

    async def auth_XOAUTH2(self, server, arguments):
        return AuthResult(success=b64decode(arguments[1]) == self.oauth_login, handled=False)

    async def handle_MAIL(self, server, session, envelope, address, options):
        if reply := await _result(self.on_mail(address)):
            return reply
        envelope.mail_from = address
        return "250 OK"

    async def handle_RCPT(self, server, session, envelope, address, options):
        if reply := await _result(self.on_rcpt(address)):
            return reply
        envelope.rcpt_tos.append(address)
        return "250 OK"

    async def handle_DATA(self, server, session, envelope):
        if reply := await _result(self.on_data(envelope)):
            return reply
        self.contents.append(envelope.original_content)
        self.recipients += envelope.rcpt_tos
        await _result(self.on_taken(envelope))
        return "250 OK"


async def _result(value):
    return await value if inspect.isawaitable(value) else value
