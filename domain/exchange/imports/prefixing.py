"""A store's file may come with a number prefix, without, or with another. No order may come in twice."""

from collections.abc import Collection, Sequence

from db.core.database import Transaction
from db.documents import documents, unsaved_versions
from db.documents.documents import Key
from db.model.documents import Deletion, Document, UnsavedVersion
from domain.documents.buyers import marked, marks_of
from domain.documents.saving.inputs import DocumentInput
from domain.documents.saving.save import lock_stored
from domain.exchange.imports.documents.faulty import keys_of
from domain.exchange.imports.entries import Entry
from domain.exchange.imports.errors import Note

_KEPT = "It was imported before with another number prefix or none, so it keeps its number."


async def keep_earlier_numbers(
    tx: Transaction,
    tenant_id: int,
    piece: Sequence[Entry[DocumentInput]],
    prefix: str,
    others: Collection[str],
) -> None:
    """Renumbers each document that is known only under one of the `others`: stored, deleted or left out."""
    given = [
        (
            entry,
            key,
            [key._replace(number=other + key.number.removeprefix(prefix)) for other in sorted(others)],
        )
        for entry in piece
        for key in keys_of(entry)[:1]
    ]
    keys = list({each for _, key, aliases in given for each in (key, *aliases)})
    stored = await lock_stored(tx, tenant_id, keys)
    unstored = [key for key in keys if key not in stored]
    remembered: list[Deletion | UnsavedVersion] = [
        *await tx.all(documents.deletions(tenant_id, unstored)),
        *await tx.all(unsaved_versions.by_keys(tenant_id, unstored)),
    ]
    gone = {(Key(e.kind, e.company, e.number), e.branch, e.date): e.buyer_marks for e in remembered}

    def is_known(entry: Entry[DocumentInput], key: Key) -> bool:
        if key in stored:
            return _is_same(stored[key].document, entry)
        places = [(key, entry.head.get("branch"), day) for day in entry.days]
        return any(entry.may_be_for(gone[at]) for at in places if at in gone)

    for entry, key, aliases in given:
        if key in stored and is_known(entry, key):
            continue
        if earlier := next((alias for alias in aliases if is_known(entry, alias)), None):
            entry.name = earlier.number
            entry.notes = [*entry.notes, Note(entry.rows[0], None, _KEPT, entry.name)]
            if entry.value:
                entry.value.number = earlier.number


def _is_same(old: Document, new: Entry[DocumentInput]) -> bool:
    head = new.head
    has_same_lines = {(x.item, x.quantity) for x in old.lines} == {(x.item, x.quantity) for x in new.lines}
    if old.date not in new.days:
        return False
    if old.branch != head.get("branch"):  # the first import may have gone to the wrong one
        marks = marks_of(old.buyer.name, old.buyer.email)
        are_comparable = any(map(all, zip(marked(marks), marked(new.buyer_marks), strict=True)))
        return has_same_lines and are_comparable and new.may_be_for(marks)
    if name := head.get("account_name"):
        return old.buyer.name in (name, new.person or name)
    if account := head.get("account"):
        return bool(account == old.account)
    # A shop may list a cancelled order with neither its buyer nor its quantities.
    return not new.value or has_same_lines
