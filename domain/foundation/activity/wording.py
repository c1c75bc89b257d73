"""The words of an entry."""

import datetime as dt
from collections.abc import Collection, Sequence
from dataclasses import fields
from decimal import Decimal
from enum import Enum
from functools import lru_cache
from typing import Any

from db.model.activity import Action, ActivityRow
from db.model.documents import Document, GivenHeader
from db.model.kinds import traits
from domain.basics.checks import quoted
from domain.basics.wording import plain

NAMES_LISTED = 10

_LABELS = {
    "iban": "IBAN",
    "bic": "BIC",
    "logo_id": "logo",
    "cron": "timing",
    "conversion_key": "conversion",
    "action_name": "action",
    "checks_stock": "stock check",
    "conversions_enabled": "conversions",
    "endpoint": "electronic address",
    "buyer": "account details",
    "source_updated_at": "time of change at its source",
    "url": "address",
    "owner_id": "owner",
    "credential_id": "the key that it runs with",
}
# A webhook's address may hold a secret of its receiver, and the ids say nothing to a reader.
_NOT_SHOWN = ("url", "logo_id", "owner_id", "credential_id")
_HEADER = [field.name for field in fields(GivenHeader)]


@lru_cache(maxsize=256)
def kind_name(kind: str) -> str:
    return traits(kind).title.lower()


def spoken(name: str) -> str:
    """A field's or a code's name, in words."""
    return _LABELS.get(name) or name.replace("_", " ").lower()


def several(names: Sequence[str], count: int = 0) -> str:
    """As in "A, B and 5 more". With a `count`, the names are only the first of so many."""
    shown = [*names[:NAMES_LISTED]]
    if rest := (count or len(names)) - len(shown):
        shown.append(f"{rest:,} more")
    return " and ".join(filter(None, (", ".join(shown[:-1]), *shown[-1:])))


def moment(at: dt.datetime) -> str:
    return f"{at.astimezone(dt.UTC):%Y-%m-%d %H:%M} UTC"


def changes(before: Any, after: Any, *, without: Collection[str] = ()) -> str:
    """How two rows differ, with the new values that are short enough to give. Empty if they do not."""
    names = (field.name for field in fields(after) if field.name not in without)
    changed = [_change(n, getattr(after, n)) for n in names if getattr(before, n) != getattr(after, n)]
    return ", ".join(changed)


def _change(name: str, value: object) -> str:
    label = spoken(name)
    match value:
        case None:
            return f"{label} removed"
        case _ if name in _NOT_SHOWN:
            return label
        case bool():
            return f"{label} switched {'on' if value else 'off'}"
        case Enum():
            return f"{label} to {spoken(value.name)}"
        case str():
            return f"{label} to {quoted(value)}"
        case Decimal():
            return f"{label} to {plain(value)}"
        case int() | dt.date():
            return f"{label} to {value}"
    return label


def edits(old: Document, new: Document, *, lines_differ: bool, elsewhere_differs: bool) -> str:
    changed = [spoken(name) for name in _HEADER if getattr(old, name) != getattr(new, name)]
    if lines_differ:
        changed.append("lines")
    if elsewhere_differs:
        changed.append("what another system has converted")
    if new.status is not old.status:
        changed.append(f"status to {spoken(new.status)}")
    if new.saved_status and new.saved_status is not old.saved_status:
        changed.append(f"status at its source to {spoken(new.saved_status)}")
    if (new.total, new.currency) != (old.total, old.currency):
        changed.append(f"total from {old.total:,f} {old.currency} to {new.total:,f} {new.currency}")
    return ", ".join(changed)


def summary_of(row: ActivityRow) -> str:
    if row.facts is None:
        return row.summary or ""
    named, source = f"{kind_name(row.facts['kind'])} {row.facts['number']}", row.facts.get("source_number")
    if row.action is Action.DOCUMENT_CREATED:
        return f"Created {named}."
    if row.action is Action.MAIL_SENT:
        return f"The mail server accepted {named} for {row.facts['recipient']}."
    if row.action is Action.DOCUMENT_CREDITED and source:
        return f"Credited {source} with {named} in batch {row.facts['batch_number']}."
    return f"Made {named}{f' from {source}' if source else ''} in batch {row.facts['batch_number']}."
