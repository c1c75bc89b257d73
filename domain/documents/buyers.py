"""Telling buyers apart."""

import unicodedata
from dataclasses import replace

from db.model.documents import NOBODY, Party


def has_identity(party: Party) -> bool:
    return replace(party, email=None, endpoint=None) != NOBODY


def name_key(name: str | None) -> str:
    """Equal for names that differ only in case or spacing."""
    return " ".join(unicodedata.normalize("NFKC", name or "").casefold().split())


def street_key(party: Party) -> str:
    return "".join(filter(str.isalnum, name_key(f"{party.address or ''}{party.postal_code or ''}")))


def tax_id_key(party: Party) -> str:
    return "".join(filter(str.isalnum, party.tax_id or "")).upper()
