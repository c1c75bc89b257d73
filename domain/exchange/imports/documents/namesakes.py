"""Telling a later version of a stored document from another store's document with the same number."""

from collections.abc import Collection

from db.core.database import Transaction
from db.model.codes import Reason
from db.model.documents import Document
from domain.basics.errors import Fault
from domain.documents.buyers import Buyer, Likeness, compare, name_key
from domain.documents.saving.inputs import DocumentInput
from domain.documents.saving.setting_aside import writable_among
from domain.exchange.imports.documents.faulty import Paired
from domain.exchange.imports.entries import Entry
from domain.foundation.access.caller import Caller


async def without_namesakes(
    tx: Transaction, caller: Caller, paired: Paired, given: Collection[str], *, is_of_shop: bool
) -> Paired:
    """Gives each namesake its problem. One of a document out of reach is left for saving to refuse."""
    found = [
        (new, old.document, differences)
        for new, old in paired
        if old and _are_of_namesakes(differences := _differences(new, old.document, given), is_of_shop)
    ]
    if not found:
        return paired
    writable = await writable_among(tx, caller, {(old.kind, old.company, old.branch) for _, old, _ in found})
    refused = set()
    for entry, old, differences in found:
        if (old.kind, old.company, old.branch) in writable:
            entry.problems = [entry.locate(_refusal(old, differences)), *entry.problems]
            refused.add(id(entry))
    return [(entry, old) for entry, old in paired if id(entry) not in refused]


def _differences(new: Entry[DocumentInput], old: Document, given: Collection[str]) -> list[str]:
    """`given` names the fields that the file has."""
    differs = {
        "date": old.date not in new.days,
        "branch": new.head.get("branch") != old.branch,
        "buyer": _has_another_buyer(new, old, given),
        "items": bool(new.lines) and {x.item for x in new.lines}.isdisjoint(x.item for x in old.lines),
    }
    return [name for name, is_other in differs.items() if is_other]


def _are_of_namesakes(differences: list[str], is_of_shop: bool) -> bool:
    if "date" in differences:
        return "branch" in differences or "buyer" in differences
    # A clerk may give an order to another buyer and branch. A shop does not.
    return len(differences) >= (2 if is_of_shop else 3)


def _has_another_buyer(entry: Entry[DocumentInput], old: Document, given: Collection[str]) -> bool:
    """In doubt it has, unless the file says of its buyer just what is stored."""
    head, is_person = entry.head, entry.person and name_key(entry.person) == name_key(old.buyer.name)
    details = {
        "account": (head.get("account"), old.account),
        "accountName": (entry.person if is_person else head.get("account_name"), old.buyer.name),
        "accountEmail": (head.get("account_email"), old.buyer.email),
    }
    pairs = [pair if name in given else (None, None) for name, pair in details.items()]
    new, stored = (Buyer(*map(name_key, side)) for side in zip(*pairs, strict=True))
    return new != stored and compare(new, stored) is not Likeness.SAME


def _refusal(old: Document, differences: list[str]) -> Fault:
    message = (
        f"This number belongs to another document, of {old.date} in branch {old.branch}: this one differs in "
        f"its {', '.join(differences[:-1])} and {differences[-1]}. If the file is from another store, give "
        "it a number prefix. If it corrects that document, change one of those at a time."
    )
    return Fault(Reason.DOCUMENT_LOCKED, message, ("number",))
