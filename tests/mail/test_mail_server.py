"""The server's URL, TLS and logging in."""

import asyncio
from unittest.mock import AsyncMock

import pytest
import trustme
from aiosmtpd.smtp import AuthResult
from pydantic import ValidationError

from cli.settings import Settings
from domain.exchange.mail import smtp
from tests.mail.inbox import SENDER, Inbox
from tests.support.certificates import server_context, trust_authority


@pytest.fixture
async def inbox(tmp_path, monkeypatch):
    """On a loopback address that is not taken for this machine."""
    trust_authority(monkeypatch, tmp_path)
    smtp._tls_context.cache_clear()
    made = Inbox("127.0.0.2")
    yield made
    made.stop()


async def attempt(url, **settings):
    conversation = smtp.Conversation(Settings(smtp_url=url, smtp_sender=SENDER, **settings).mail_server)
    outcome = await conversation.send(
        ["to@buyer.example"], b"Subject: x\r\n\r\nx\r\n", AsyncMock(), AsyncMock()
    )
    await conversation.end()
    return outcome


@pytest.mark.parametrize(("scheme", "option"), [("smtp", "tls_context"), ("smtps", "ssl")])
async def test_the_certificate_and_its_name_are_checked(inbox, scheme, option):
    for context in (server_context("other.example"), server_context(inbox.host, trustme.CA())):
        await inbox.start(**{option: context})
        assert "CERTIFICATE_VERIFY_FAILED" in (await attempt(f"{scheme}://{inbox.host}:{inbox.port}")).error
        inbox.stop()
    await inbox.start(**{option: server_context(inbox.host)})
    assert (await attempt(f"{scheme}://{inbox.host}:{inbox.port}")).error is None
    assert len(inbox.contents) == 1


async def test_nothing_goes_in_the_clear_unless_the_url_says_so(inbox):
    await inbox.start()
    assert "STARTTLS" in (await attempt(f"smtp://{inbox.host}:{inbox.port}")).error
    assert (await attempt(f"smtp://{inbox.host}:{inbox.port}?tls=off")).error is None


async def test_a_wrong_password_is_not_the_mails_fault(inbox):
    def check(server, session, envelope, mechanism, given):
        return AuthResult(success=tuple(given) == (b"me@x", b"p/w"), handled=False)

    await inbox.start(tls_context=server_context(inbox.host), authenticator=check, auth_required=True)
    wrong = await attempt(f"smtp://me%40x:no@{inbox.host}:{inbox.port}")
    assert ("535" in wrong.error, wrong.is_final) == (True, False)
    assert (await attempt(f"smtp://me%40x:p%2Fw@{inbox.host}:{inbox.port}")).error is None


async def test_a_server_that_hangs_is_given_up_on(inbox):
    await inbox.start()
    inbox.on_data = lambda envelope: asyncio.sleep(60)
    outcome = await attempt(f"smtp://{inbox.host}:{inbox.port}?tls=off", smtp_timeout_seconds=1)
    assert outcome.error == "The mail server did not answer within 1 seconds."


@pytest.mark.parametrize(
    "url",
    [
        "http://h",
        "smtp://",
        "smtp://u:secret/x@h",
        "smtp://secret@h",
        "smtp://u:secret@h?tls=off",
        "smtp://h?x",
    ],
)
def test_a_bad_url_is_refused_without_being_quoted(url):
    with pytest.raises(ValidationError) as refused:
        Settings(smtp_url=url, smtp_sender=SENDER)
    (error,) = refused.value.errors()
    assert error["loc"] == ("smtp_url",)
    assert "secret" not in error["msg"]
