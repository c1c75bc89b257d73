"""What a submission answers, and how a repeat of it is recognised."""

import datetime as dt
import hashlib
import json
from dataclasses import dataclass, field, is_dataclass
from decimal import MAX_EMAX, MIN_EMIN, Context, Decimal
from typing import Any

from pydantic import TypeAdapter

from db.model.fields import Json
from domain.batches.submit.selection import ChangedLine
from domain.errors import Fault

_ANY_SIZE = Context(prec=100, Emax=MAX_EMAX, Emin=MIN_EMIN, traps=[])


@dataclass(slots=True)
class Receipt:
    batch_ids: list[int] = field(default_factory=list)
    replayed: bool = False
    staging_in_background: bool = False
    records_submitted: int = 0
    lines_queued: int = 0
    lines_excluded: int = 0
    total_quantity: Decimal = Decimal(0)
    changed_lines: list[ChangedLine] = field(default_factory=list)
    rejected_records: list[Fault] = field(default_factory=list)

    def as_json(self) -> Json:
        stored: Json = _STORED.dump_python(self, mode="json")
        return stored

    @staticmethod
    def replay(stored: Json) -> "Receipt":
        return _STORED.validate_python(stored | {"replayed": True})


_STORED = TypeAdapter(Receipt)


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
