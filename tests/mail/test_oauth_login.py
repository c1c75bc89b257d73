"""Logging in to the mail server with a token."""

import json
from http.server import BaseHTTPRequestHandler, HTTPServer
from threading import Thread
from urllib.parse import parse_qsl

import pytest
from pydantic import ValidationError

from cli.settings import Settings
from tests.mail.inbox import SENDER, Inbox
from tests.mail.steps import an_invoice, mail_of, make_due, send

CLIENT = {"smtp_oauth_client_id": "app", "smtp_oauth_client_secret": "s3cret"}


@pytest.fixture
async def inbox():
    started = await Inbox().start(auth_require_tls=False)
    started.oauth_login = b"user=me@x.example\1auth=Bearer fresh\1\1"
    yield started
    started.stop()


class TokenRequest(BaseHTTPRequestHandler):
    def do_POST(self):
        self.server.forms.append(
            dict(parse_qsl(self.rfile.read(int(self.headers["Content-Length"])).decode()))
        )
        status, answer = self.server.answers.pop(0)
        self.send_response(status)
        self.end_headers()
        self.wfile.write(json.dumps(answer).encode())


@pytest.fixture
def issuer():
    with HTTPServer(("127.0.0.1", 0), TokenRequest) as server:
        server.forms = []
        Thread(target=server.serve_forever, args=[0.01]).start()
        yield server
        server.shutdown()


@pytest.mark.parametrize(
    ("name", "grant"), [("scope", "client_credentials"), ("refresh_token", "refresh_token")]
)
async def test_each_login_fetches_a_token_and_trouble_is_an_outage(
    site, api, inbox, post, issuer, name, grant
):
    issuer.answers = [
        (401, {"error": "invalid_client", "error_description": "s3cret"}),
        (502, []),
        (200, {"access_token": "stale"}),
        (200, {"access_token": "fresh"}),
    ]
    login = CLIENT | {
        "smtp_url": f"smtp://me%40x.example@{inbox.host}:{inbox.port}",
        "smtp_oauth_token_url": f"http://127.0.0.1:{issuer.server_port}/token",
        f"smtp_oauth_{name}": "given",
    }
    invoice, errors = await an_invoice(api), []
    await send(api, invoice)
    for _ in issuer.answers.copy():
        await make_due(site)
        await post(**login)
        errors.append((await mail_of(api, invoice)).error)

    no_token = "There is no OAuth token for the mail server, since its endpoint answered"
    assert errors[:2] == [f"{no_token} invalid_client.", f"{no_token} 502, without a token."]
    assert ("535" in errors[2], errors[3], inbox.recipients) == (True, None, ["ap@buyer.example"])
    assert (
        issuer.forms
        == [{"grant_type": grant, "client_id": "app", "client_secret": "s3cret", name: "given"}] * 4
    )


@pytest.mark.parametrize(
    ("changes", "complaint"),
    [
        ({"smtp_url": "smtp://me:s3cret@mail.example"}, "a user and no password"),
        ({"smtp_url": "smtp://mail.example"}, "a user and no password"),
        ({"smtp_url": "smtp://me@mail.example?tls=off"}, "no login"),
        ({"smtp_oauth_token_url": "http://login.example/token"}, "must be an https URL"),
        ({"smtp_oauth_client_id": None}, "SMTP_OAUTH_CLIENT_ID"),
    ],
)
def test_settings_that_cannot_work_or_would_expose_a_secret_are_refused(changes, complaint):
    sound = {"smtp_url": "smtp://me@mail.example", "smtp_oauth_token_url": "https://login.example/token"}
    with pytest.raises(ValidationError) as refused:
        Settings(smtp_sender=SENDER, **CLIENT | sound | changes)
    (error,) = refused.value.errors()
    assert (complaint in error["msg"], "s3cret" in error["msg"]) == (True, False)
