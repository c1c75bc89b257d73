"""E-mail addresses, as they go into an envelope and a header."""

import re

import idna

from domain.basics import address_lists
from domain.basics.checks import quoted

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


def all_in_ascii(field: str | None) -> str:
    return address_lists.joined(map(in_ascii, address_lists.split(field)))
