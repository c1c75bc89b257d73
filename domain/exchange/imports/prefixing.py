"""A store may get its number prefix late. Its earlier orders must not come in a second time under it."""

from collections.abc import Sequence

from db.core.database import Transaction
from db.documents.documents import Key
from db.model.documents import Document
from domain.basics.checks import quoted
from domain.documents.saving.inputs import DocumentInput
from domain.documents.saving.save import lock_stored
from domain.exchange.imports.entries import Entry
from domain.exchange.imports.errors import Note


async def keep_earlier_numbers(
    tx: Transaction, tenant_id: int, piece: Sequence[Entry[DocumentInput]], prefix: str
) -> None:
    """Takes the prefix off each document that is stored only without it."""
    given = [
        (entry, new, Key(new.kind, new.company, new.number))
        for entry in piece
        if (new := entry.value) and "\0" not in new.kind + new.company + new.number
    ]
    bare = {key: key._replace(number=key.number.removeprefix(prefix)) for *_, key in given}
    stored = await lock_stored(tx, tenant_id, [*bare, *bare.values()])
    for entry, new, key in given:
        if key not in stored and (old := stored.get(bare[key])) and _is_same(old.document, new):
            entry.name = new.number = old.document.number
            message = f"It was imported before without the prefix {quoted(prefix)}, so it keeps its number."
            entry.notes = [*entry.notes, Note(entry.rows[0], None, message, entry.name)]


def _is_same(old: Document, new: DocumentInput) -> bool:
    if (old.branch, old.date) != (new.branch, new.date):
        return False
    if buyer := new.account or new.buyer.name:
        return buyer == (old.account if new.account else old.buyer.name)
    return {(x.item, x.quantity) for x in old.lines} == {(x.item, x.quantity) for x in new.lines}
