"""E-mail addresses, as they go into an envelope and a header."""

import re

import idna

from db.model.documents import Document
from db.outbox.mail_attempts import Addresses
from domain.checks import quoted

_ATOM = r"[A-Za-z0-9!#$%&'*+/=?^_`{|}~-]+"
# A reader would decode what follows "=?", and so see another address.
_LOCAL_PART = re.compile(rf"(?!.*=\?){_ATOM}(\.{_ATOM})*")


class Unsendable(Exception):
    """No attempt can succeed until someone changes something."""


def in_ascii(address: str) -> str:
    local_part, _, domain = address.rpartition("@")
    if not _LOCAL_PART.fullmatch(local_part):
        raise Unsendable(f"{quoted(address)} cannot be used: what precedes the @ must be plain ASCII.")
    try:
        return f"{local_part}@{idna.encode(domain, uts46=True).decode()}"
    except UnicodeError:
        raise Unsendable(f"{quoted(address)} cannot be used: what follows the @ is no domain.") from None


def recipient_of(document: Document, known: Addresses, refused: str | None) -> str:
    """The order's own address wins over its account's, unless the server has just refused it."""
    first = known.of_order or known.of_account or document.buyer.email
    if first is None:
        owner = f"the account {quoted(document.account)}" if document.account else "its order"
        raise Unsendable(f"There is no e-mail address. Give {owner} one, and send it again.")
    address = in_ascii(first)
    return in_ascii(known.of_account) if address == refused and known.of_account else address
