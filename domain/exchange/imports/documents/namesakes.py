"""Telling a later version of a stored document from another store's document with the same number."""

from collections import Counter
from collections.abc import Collection, Iterable
from decimal import Decimal

from db.core.database import Transaction
from db.model.codes import Reason
from db.model.documents import Document, GivenLine
from db.model.tidying import tidy
from domain.basics.errors import Fault
from domain.documents.buyers import Buyer, Likeness, compare, name_key
from domain.documents.saving.inputs import DocumentInput
from domain.documents.saving.setting_aside import writable_among
from domain.exchange.imports.documents.details import Details
from domain.exchange.imports.documents.faulty import Paired
from domain.exchange.imports.entries import Entry
from domain.foundation.access.caller import Caller


async def without_namesakes(
    tx: Transaction, caller: Caller, paired: Paired, given: Collection[str], details: Details | None
) -> Paired:
    """Gives each namesake its problem. One of a document out of reach is left for saving to refuse."""
    found = [
        (new, old.document, differences)
        for new, old in paired
        if old and (differences := _what_sets_apart(new, old.document, given, details))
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


def _what_sets_apart(
    new: Entry[DocumentInput], old: Document, given: Collection[str], details: Details | None
) -> list[str]:
    """Nothing unless it is a namesake. `given` names the file's fields, and a shop's file has `details`."""
    buyer, stored_buyer = _buyers(new, old, given)
    likeness = compare(buyer, stored_buyer)
    differs = {
        "date": old.date not in new.days,
        "branch": new.head.get("branch") != old.branch,
        "buyer": buyer != stored_buyer and likeness is not Likeness.SAME,  # in doubt it does
        "lines": bool(new.lines) and _goods(new.lines) != _goods(old.lines),
    }
    found = [name for name, is_other in differs.items() if is_other]
    if details and len(found) > 1:
        edited_here = details.as_last_time(new, old)
        found = [name for name in found if name not in edited_here]
    shares_no_item = {tidy(x.item or "") for x in new.lines}.isdisjoint(x.item for x in old.lines)
    if "date" in found:
        is_namesake = "branch" in found or "buyer" in found
    elif "branch" in found and "lines" in found:
        is_namesake = likeness is not Likeness.SAME or bool(details and shares_no_item)
    else:  # A clerk may give an order to another buyer, and change its branch or lines. A shop does not.
        is_mended = "lines" in found and likeness is not Likeness.ANOTHER and not shares_no_item
        is_namesake = bool(details) and len(found) > 1 and not is_mended
    return found if is_namesake else []


def _goods(lines: Iterable[GivenLine]) -> Counter[tuple[str, Decimal]]:
    return Counter((tidy(line.item or ""), line.quantity) for line in lines)  # a faulty line has no item


def _buyers(entry: Entry[DocumentInput], old: Document, given: Collection[str]) -> tuple[Buyer, Buyer]:
    """The file's and the stored one, as far as the file tells of its buyer."""
    head, is_person = entry.head, entry.person and name_key(entry.person) == name_key(old.buyer.name)
    details = {
        "account": (head.get("account"), old.account),
        "accountName": (entry.person if is_person else head.get("account_name"), old.buyer.name),
        "accountEmail": (head.get("account_email"), old.buyer.email),
    }
    pairs = [pair if name in given else (None, None) for name, pair in details.items()]
    new, stored = (Buyer(*map(name_key, side)) for side in zip(*pairs, strict=True))
    return new, stored


def _refusal(old: Document, differences: list[str]) -> Fault:
    message = (
        f"This number belongs to another document, of {old.date} in branch {old.branch}: this one differs in "
        f"its {', '.join(differences[:-1])} and {differences[-1]}. If the file is from another store, give "
        "it a number prefix. If it corrects that document, change one of those at a time."
    )
    return Fault(Reason.DOCUMENT_LOCKED, message, ("number",))
