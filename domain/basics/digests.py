"""Recognising input that has been seen before. Digests are stored, so their form never changes."""

import datetime as dt
import hashlib
import json
from dataclasses import is_dataclass
from decimal import MAX_EMAX, MIN_EMIN, Context, Decimal
from typing import Any

_ANY_SIZE = Context(prec=100, Emax=MAX_EMAX, Emin=MIN_EMIN, traps=[])


def digest(*values: object) -> bytes:
    """Equal for inputs that differ only in the order of their lists or the spelling of their numbers."""
    return hashlib.sha256(
        json.dumps([_canonical(value) for value in values], sort_keys=True).encode()
    ).digest()


def _canonical(value: Any) -> Any:
    if value is None or isinstance(value, str | int):
        return value
    if isinstance(value, Decimal):
        return str(value.normalize(_ANY_SIZE))
    if isinstance(value, dt.datetime):
        return value.timestamp()
    if isinstance(value, dict):
        return {key: _canonical(item) for key, item in value.items() if item is not None}
    if is_dataclass(value):
        return _canonical({name: getattr(value, name) for name in value.__dataclass_fields__})
    if hasattr(value, "_fields"):
        return [_canonical(item) for item in value]
    if isinstance(value, list | tuple):
        return sorted((_canonical(item) for item in value), key=repr)
    return str(value)
