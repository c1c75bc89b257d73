"""An e-mail field holds one address or several, and is stored as a mail's header would list them."""

import re
from collections.abc import Iterable

_SEPARATOR = re.compile(r"[,;\r\n]")


def split(field: str | None) -> list[str]:
    return [address for part in _SEPARATOR.split(field or "") if (address := part.strip())]


def joined(addresses: Iterable[str]) -> str:
    """Each once, however its letters are cased."""
    distinct: dict[str, str] = {}
    for address in addresses:
        distinct.setdefault(address.lower(), address)
    return ", ".join(distinct.values())


def first(field: str | None) -> str | None:
    """For a format that has room for one."""
    return next(iter(split(field)), None)
