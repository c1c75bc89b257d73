"""Telling a later version of a stored document from another store's document with the same number."""

from collections.abc import Collection, Mapping
from typing import Any

from db.core.database import Transaction
from db.model.codes import Reason
from db.model.documents import Document
from domain.basics.errors import Fault
from domain.documents.saving.setting_aside import writable_among
from domain.exchange.imports.documents.faulty import Paired
from domain.foundation.access.caller import Caller


async def without_namesakes(
    tx: Transaction, caller: Caller, paired: Paired, given: Collection[str]
) -> Paired:
    """Gives each namesake its problem. One of a document out of reach is left for saving to refuse."""
    found = [
        (new, old.document) for new, old in paired if old and _is_namesake(new.head, old.document, given)
    ]
    if not found:
        return paired
    writable = await writable_among(tx, caller, {(old.kind, old.company, old.branch) for _, old in found})
    refused = set()
    for entry, old in found:
        if (old.kind, old.company, old.branch) in writable:
            entry.problems = [entry.locate(_refusal(old)), *entry.problems]
            refused.add(id(entry))
    return [(entry, old) for entry, old in paired if id(entry) not in refused]


def _is_namesake(head: Mapping[str, Any], old: Document, given: Collection[str]) -> bool:
    """`head` is what could be read above the lines, and `given` names the fields that the file has."""
    if head.get("date") == old.date:
        return False
    return head.get("branch") != old.branch or _has_another_buyer(head, old, given)


def _has_another_buyer(head: Mapping[str, Any], old: Document, given: Collection[str]) -> bool:
    marks = {
        "account": (head.get("account"), old.account),
        "accountName": (head.get("account_name"), old.buyer.name),
        "accountEmail": (head.get("account_email"), old.buyer.email),
    }
    pairs = [(_plain(new), _plain(stored)) for name, (new, stored) in marks.items() if name in given]
    # A detail that only one of them states counts only where they have none in common.
    return any(new != stored for new, stored in [pair for pair in pairs if all(pair)] or pairs)


def _plain(text: str | None) -> str:
    return " ".join((text or "").casefold().split())


def _refusal(old: Document) -> Fault:
    message = (
        f"This number belongs to another document, of {old.date} in branch {old.branch}: this one has "
        "another date, and another branch or buyer. If the file is from another store, give it a number "
        "prefix. If it corrects that document, change the date in an import of its own."
    )
    return Fault(Reason.DOCUMENT_LOCKED, message, ("number",))
