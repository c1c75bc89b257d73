"""What is noted of a shop's order, so that its next export can be told from this one."""

import hashlib
import json
from collections.abc import Collection, Iterable
from decimal import Decimal

from domain.exchange.imports.entries import Export
from domain.exchange.imports.reading.assembler import Values

_TERMS = ("currency", "tax_category", "tax_country", "marketplace")


def _spelt(value: object) -> str:
    return str(value.normalize() if type(value) is Decimal else value)


_encode = json.JSONEncoder(default=_spelt, sort_keys=True, check_circular=False).encode


def noted(head: Values, lines: Iterable[Values], amounts: Collection[str], doubts: list[str]) -> Export:
    """Only the values that the file has go into the digests, so a new field of ours changes none."""
    priced = {name: value for name, value in head.items() if name in amounts or name in _TERMS}
    figures = digest_of([priced, *lines])
    rest = {name: value for name, value in head.items() if name not in priced}
    return Export(
        content=digest_of([figures, rest, doubts]),
        figures=figures,
        total=head.get("stated_total"),
        states_tax=head.get("tax_amount") is not None,
        doubts=doubts,
    )


def digest_of(values: object) -> str:
    return hashlib.blake2b(_encode(values).encode(), digest_size=16).hexdigest()
