"""A local OIDC issuer."""

import json
import threading
import time
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import jwt
import pytest
from cryptography.hazmat.primitives.asymmetric import ec, rsa

from tests.support.client import Client


class Issuer(ThreadingHTTPServer):
    def __init__(self):
        super().__init__(("127.0.0.1", 0), Answering)
        self.url = f"http://127.0.0.1:{self.server_port}"
        self.keys = {
            "RS256": rsa.generate_private_key(65_537, 2_048),
            "ES256": ec.generate_private_key(ec.SECP256R1()),
            "HS256": b"a secret that must never be trusted",
        }
        self.published, self.fetches, self.is_up = ["RS256", "HS256"], 0, True

    def token(self, algorithm="RS256", key=None, **changes):
        """A key's id is its algorithm. A claim given as None is left out."""
        claims = {
            "iss": self.url,
            "aud": "batchwright",
            "sub": "user-1",
            "iat": time.time(),
            "exp": time.time() + 600,
            "batchwright_tenant": "main",
            "batchwright_role": "OPERATOR",
            "batchwright_scopes": "*",
            "batchwright_conversions": "*",
        } | changes
        given = {name: value for name, value in claims.items() if value is not None}
        return jwt.encode(given, key or self.keys.get(algorithm), algorithm, {"kid": algorithm})

    def public_key(self, name):
        key = self.keys[name] if name == "HS256" else self.keys[name].public_key()
        return jwt.get_algorithm_by_name(name).to_jwk(key, as_dict=True) | {"kid": name}


class Answering(BaseHTTPRequestHandler):
    def do_GET(self):
        issuer = self.server
        issuer.fetches += self.path == "/keys"
        documents = {
            "/.well-known/openid-configuration": {"issuer": issuer.url, "jwks_uri": f"{issuer.url}/keys"},
            "/keys": {"keys": [issuer.public_key(name) for name in issuer.published]},
        }
        self.send_response(200 if issuer.is_up else 503)
        self.end_headers()
        self.wfile.write(json.dumps(documents[self.path]).encode())


@pytest.fixture
def issuer():
    with Issuer() as server:
        threading.Thread(target=server.serve_forever, args=[0.01]).start()
        yield server
        server.shutdown()


@pytest.fixture
def oidc_settings():
    return {}


@pytest.fixture
def settings(issuer, oidc_settings):
    return {"oidc_issuer": issuer.url, "oidc_audience": "batchwright", **oidc_settings}


@pytest.fixture
def bearer(site, api, issuer):
    return lambda *signing, **claims: Client(site, issuer.token(*signing, **claims))
