"""Numbers and names as messages write them."""

import re
from collections.abc import Iterable
from decimal import Decimal


def plain(quantity: Decimal) -> str:
    digits = f"{quantity:f}"
    return digits.rstrip("0").removesuffix(".") if "." in digits else digits


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'' if count == 1 else 's'}"


def listed(names: Iterable[str], most: int = 10) -> str:
    """Each once, as in "A, B and C"."""
    *first, last = distinct = list(dict.fromkeys(names))
    if len(distinct) > most:
        first, last = distinct[:most], f"{len(distinct) - most:,} more"
    return f"{', '.join(first)} and {last}" if first else last


def in_words(name: str) -> str:
    """A field's name: unitPrice is "unit price"."""
    return re.sub("(?<=[a-z0-9])[A-Z](?=[a-z])", lambda capital: f" {capital[0].lower()}", name)


def criteria_message(number: str, status: str) -> str:
    return f"{number} (status {status}) does not meet the criteria in this conversion's definition."
