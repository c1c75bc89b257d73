"""Refusing a save from a form that shows an older state."""

import hashlib

import orjson

from db.model.codes import Reason
from domain.basics.errors import refusal
from domain.basics.patch import Changes, Row, patched
from domain.foundation.activity import wording


def version_of(*settings: object) -> str:
    """Differs whenever the settings do, if only in their order."""
    return hashlib.sha256(orjson.dumps(settings, default=str, option=orjson.OPT_SORT_KEYS)).hexdigest()[:16]


def check_version(expected: str | None, present: str | None, noun: str) -> None:
    """An empty `expected` stands for one that does not exist yet, and None for any."""
    if expected is None or expected == (present or ""):
        return
    if not expected:
        message = f"Another {noun} has this key."
    else:
        done = "changed" if present else "deleted"
        message = f"This {noun} was {done} after you opened it, so nothing was saved. Open it again."
    raise refusal(Reason.VERSION_CHANGED, message, "input", "expectedVersion")


def check_expected(stored: Row, changes: Changes, expected: Changes, named: str, *path: str | int) -> None:
    """`expected` is what the caller saw. A field that already has its new value passes, as on a resend."""
    seen, wanted = (patched(stored, _as_stored(fields)) for fields in (expected, changes))
    done = [name for name in changes if getattr(stored, name) == getattr(wanted, name)]
    if changed := wording.changes(seen, stored, without=done):
        message = f"{named} was changed after you opened it: {changed}. Nothing was saved. Open it again."
        raise refusal(Reason.VERSION_CHANGED, message, *path)


def _as_stored(fields: Changes) -> Changes:
    return {name: tuple(value) if isinstance(value, list) else value for name, value in fields.items()}
