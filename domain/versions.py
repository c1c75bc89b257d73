"""Refusing a save from a form that shows an older state."""

import hashlib

import orjson

from db.model.codes import Reason
from domain.errors import refusal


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
