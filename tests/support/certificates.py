"""Certificates for the tests' TLS servers."""

import ssl

import trustme

AUTHORITY = trustme.CA()


def server_context(host, authority=AUTHORITY):
    context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    authority.issue_cert(host).configure_cert(context)
    return context


def trust_authority(monkeypatch, folder):
    """As the system's own, in every TLS context that is made from now on."""
    AUTHORITY.cert_pem.write_to_path(folder / "authority.pem")
    monkeypatch.setenv("SSL_CERT_FILE", str(folder / "authority.pem"))
