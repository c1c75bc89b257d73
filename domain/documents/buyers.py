"""Telling buyers apart. `compare` is the rule, and whoever asks it says what to do in doubt."""

import unicodedata
from collections.abc import Hashable, Iterable
from dataclasses import replace
from enum import IntEnum
from typing import NamedTuple

from db.model.documents import NOBODY, Document, GivenHeader, Party
from db.model.fields import declared
from db.model.tidying import tidy
from domain.basics.digests import digest

# The fields of a header, beside `buyer`, that never pass from one buyer to another.
OF_BUYER = {"buyer_reference", "payment_days", "due_at_month_end", "tax_category", "tax_exemption_reason"}
OF_BUYER |= {"customer_order_number", "is_business_order"}
OF_BUYER |= {field.name for field in declared(GivenHeader) if field.name.startswith("ship_to_")}


class Likeness(IntEnum):
    ANOTHER = 0
    UNLIKELY = 1  # named otherwise, though something is shared
    UNSURE = 2  # too little is known, or one buyer's details may have been corrected
    SAME = 3


class Buyer(NamedTuple):
    """What a buyer is known by, each in one spelling. Empty where it is not known."""

    account: str = ""
    name: str = ""
    email: str = ""
    street: str = ""
    tax_id: str = ""


def buyer_of(account: str | None, party: Party) -> Buyer:
    name, email = name_key(party.name), name_key(party.email)
    return Buyer(tidy(account or ""), name, email, street_key(party), tax_id_key(party))


def compare(one: Buyer, other: Buyer) -> Likeness:
    """An account tells buyers apart, but never shows them to be one: guests may share it."""
    if _differ(one.account, other.account) or _differ(one.tax_id, other.tax_id):
        return Likeness.ANOTHER
    has_other_email, shares_email = _differ(one.email, other.email), one.email == other.email != ""
    if one.name == other.name:
        agrees = (one.name or shares_email) and not has_other_email and one.street == other.street
        return Likeness.SAME if agrees else Likeness.UNSURE
    if has_other_email:
        return Likeness.ANOTHER
    if not (one.name and other.name):  # on an account, whoever has no name is its holder
        return Likeness.UNLIKELY if one.account or other.account else Likeness.UNSURE
    words, other_words = set(one.name.split()), set(other.name.split())
    if (words <= other_words or other_words <= words) and not _differ(one.street, other.street):
        return Likeness.UNSURE  # Ann may be Ann Lee, whereas Joan Smith may be no slip for John Smith
    return Likeness.UNLIKELY if shares_email or words & other_words else Likeness.ANOTHER


def keeps_its_buyer(old: GivenHeader, account: str | None, given: Party) -> bool:
    """In doubt it does, as under the same account and name: a correction may change all the rest."""
    if (account, given.name) == (old.account, old.buyer.name):
        return True
    if old.account and not account:
        return False
    now, then = buyer_of(account, replace(given, tax_id=None)), buyer_of(old.account, old.buyer)
    return compare(now, then) >= Likeness.UNSURE


def _differ(one: str, other: str) -> bool:
    return bool(one and other) and one != other


def is_guest(buyer: Party, holder: str | None) -> bool:
    """Whether it is named otherwise than its account."""
    return name_key(buyer.name) not in ("", name_key(holder))


def merging_key(buyer: Party, account: Party) -> Hashable:
    """Equal for one account's buyers who may share a document. Only its guests can be namesakes."""
    known = buyer_of(None, buyer)
    if not account.name:  # nothing says whose it is: a move counts only if a mail would reach someone else
        return known._replace(email="", street=known.street if buyer.email != account.email else "")
    if known.name == name_key(account.name):
        return known._replace(email="", street="")
    return known._replace(email="") if buyer.address else (known, name_key(buyer.city))


def is_renamed(order: Party, made: Document) -> bool:
    """A document whose order named nobody has its account's name, if any."""
    names_somebody = order.name or made.has_own_name or not made.account
    return bool(names_somebody) and name_key(order.name) != name_key(made.buyer.name)


def are_several_people(addresses: Iterable[str | None]) -> bool:
    """Of orders that name nobody, one of which may have none. What merges them is the account's alone."""
    return len({(each or "").casefold() for each in addresses}) > 1


def marks_of(name: str | None, email: str | None) -> str:
    """Enough to know a buyer again, without keeping who they are."""
    words = (name_key(each).split() for each in (name, email))
    return ";".join(" ".join(digest(word).hex()[:8] for word in each) for each in words)


def marked(marks: str | None) -> Buyer:
    """It compares with another that is known by its marks."""
    name, email = (marks or ";").split(";")
    return Buyer(name=name, email=email)


def has_identity(party: Party) -> bool:
    return replace(party, email=None, endpoint=None) != NOBODY


def name_key(name: str | None) -> str:
    """Equal for names that differ only in case or spacing."""
    return " ".join(unicodedata.normalize("NFKC", name).casefold().split()) if name else ""


def street_key(party: Party) -> str:
    return "".join(filter(str.isalnum, name_key(f"{party.address or ''}{party.postal_code or ''}")))


def tax_id_key(party: Party) -> str:
    return "".join(filter(str.isalnum, party.tax_id or "")).upper()
