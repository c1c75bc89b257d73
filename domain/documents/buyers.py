"""Telling buyers apart."""

import unicodedata
from collections.abc import Iterable
from dataclasses import replace

from db.model.documents import NOBODY, Party
from domain.basics.digests import digest


def has_identity(party: Party) -> bool:
    return replace(party, email=None, endpoint=None) != NOBODY


def name_key(name: str | None) -> str:
    """Equal for names that differ only in case or spacing."""
    return " ".join(unicodedata.normalize("NFKC", name or "").casefold().split())


def are_other_people(name: str | None, other: str | None) -> bool:
    """False only where one name is the other with more words. Joan Smith may be no slip for John Smith."""
    words, other_words = (set(name_key(each).split()) for each in (name, other))
    return not (words <= other_words or other_words <= words)


def are_several_people(addresses: Iterable[str | None]) -> bool:
    """Of orders that name nobody. What merges them is the account's alone, and none of theirs."""
    return len({each.casefold() for each in addresses if each}) > 1


def whereabouts(party: Party) -> tuple[str, str]:
    """What tells namesakes apart: the street, or else the town and the e-mail address."""
    return (
        (street_key(party), "")
        if party.address
        else (name_key(party.city) + street_key(party), name_key(party.email))
    )


def street_key(party: Party) -> str:
    return "".join(filter(str.isalnum, name_key(f"{party.address or ''}{party.postal_code or ''}")))


def marks_of(name: str | None, email: str | None) -> str:
    """Enough to know a buyer again, without keeping who they are."""
    words = (name_key(each).split() for each in (name, email))
    return ";".join(" ".join(digest(word).hex()[:8] for word in each) for each in words)


def have_same_buyer(marks: str, other: str | None) -> bool | None:
    """None if they have no detail to compare. A name that is corrected keeps one of its words."""
    (name, email), (other_name, other_email) = (each.split(";") for each in (marks, other or ";"))
    if email and other_email:
        return email == other_email or name == other_name != ""
    return not set(name.split()).isdisjoint(other_name.split()) if name and other_name else None


def tax_id_key(party: Party) -> str:
    return "".join(filter(str.isalnum, party.tax_id or "")).upper()
