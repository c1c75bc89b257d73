"""The configuration of docs/proxy.md, in a real nginx."""

import os
import re
import shutil
import socket
import ssl
import subprocess

import httpx
import pytest
from playwright.async_api import expect

from tests.support.builders import orders
from tests.support.certificates import AUTHORITY
from tests.support.repository import ROOT
from tests.support.site import eventually, free_port

DOCUMENTED = re.search(r"```nginx\n(.*?)```", (ROOT / "docs/proxy.md").read_text(), re.DOTALL)[1]
TEMPORARY = "".join(
    f"{name}_temp_path {name};" for name in ("client_body", "proxy", "fastcgi", "scgi", "uwsgi")
)


def is_listening(port):
    with socket.socket() as probe:
        return probe.connect_ex(("127.0.0.1", port)) == 0


@pytest.fixture
async def proxy(site, tmp_path):
    """Its URL. Only the addresses and the certificate's folder differ from the manual's."""
    nginx = shutil.which("nginx", path=f"{os.environ['PATH']}:/usr/sbin")
    assert nginx, "These tests need `nginx`."
    certificate = AUTHORITY.issue_cert("127.0.0.1")
    certificate.private_key_pem.write_to_path(tmp_path / "privkey.pem")
    certificate.cert_chain_pems[0].write_to_path(tmp_path / "fullchain.pem")
    port = free_port()
    server = (
        DOCUMENTED.replace("listen 443", f"listen 127.0.0.1:{port}")
        .replace("http://127.0.0.1:8000", site.url)
        .replace("/etc/ssl/batchwright", str(tmp_path))
    )
    alone = "daemon off; master_process off; pid pid; events {}"
    (tmp_path / "nginx.conf").write_text(f"{alone} http {{ access_log off; {TEMPORARY} {server} }}")
    with subprocess.Popen([nginx, "-p", tmp_path, "-c", "nginx.conf", "-e", "stderr"]) as process:
        try:
            await eventually(lambda: is_listening(port))
            yield f"https://127.0.0.1:{port}"
        finally:
            process.terminate()


async def test_the_console_follows_a_batch_through_the_proxy(site, api, proxy, console):
    batch = await api.submit(await api.stocked(*orders(3)))
    browser = await console.page.context.new_cdp_session(console.page)
    await browser.send("Security.setIgnoreCertificateErrors", {"ignore": True})
    console.url = proxy
    await console.sign_in(api, f"batches/{batch.id}")
    await expect(console.status).to_have_text("Queued")
    await site.work()
    await expect(console.status).to_have_text("Completed")


async def test_large_requests_and_streams_pass_the_proxy(api, proxy):
    await api.submit(await api.stocked(*orders(1)))
    trust = ssl.create_default_context(cadata=AUTHORITY.cert_pem.bytes().decode())
    async with httpx.AsyncClient(base_url=proxy, headers=api.headers, verify=trust, trust_env=False) as http:
        large = {"query": "{ viewer { role } }", "variables": {"unused": "x" * 5_000_000}}
        answer = await http.post("/graphql", json=large, headers={"x-as-long-as-a-token": "x" * 32_800})
        assert answer.json() == {"data": {"viewer": {"role": "ADMIN"}}}

        endless = {"query": "subscription { batchesChanged { status } }"}
        async with http.stream(
            "POST", "/graphql", json=endless, headers={"accept": "text/event-stream"}
        ) as sse:
            assert "QUEUED" in await anext(
                line async for line in sse.aiter_lines() if line.startswith("data")
            )
