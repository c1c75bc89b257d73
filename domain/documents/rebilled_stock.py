"""Leaving stock as it would be if credit notes had been made with `rebill`."""

from collections import defaultdict
from collections.abc import Sequence
from decimal import Decimal

from db.core.database import Transaction
from db.documents import document_lines, documents, stock
from db.documents.stock import Amount, Store
from db.model.codes import Reason
from db.model.documents import Document
from domain.basics.errors import Fault, Refusal
from domain.basics.wording import plain


async def settle(tx: Transaction, tenant_id: int, pairs: Sequence[tuple[Document, Document]]) -> None:
    """Of (credit note, invoice) pairs. What the invoice took comes back. What an earlier step took is out."""
    notes = {note.id: note for note, _ in pairs}
    signs = {note.id: int(invoice.stock_sign == -1) for note, invoice in pairs}
    changes = {i: change for i, sign in signs.items() if (change := sign - (notes[i].stock_sign or 0))}
    if not changes:
        return
    moves: defaultdict[Store, defaultdict[str, Decimal]] = defaultdict(lambda: defaultdict(Decimal))
    takers: dict[tuple[Store, str], Document] = {}
    for note_id, item, quantity in await tx.all(document_lines.stocked(list(changes))):
        store = Store(tenant_id, notes[note_id].company, notes[note_id].branch)
        moves[store][item] += changes[note_id] * quantity
        if changes[note_id] < 0:
            takers[store, item] = notes[note_id]
    for store in sorted(moves):  # the lock order
        own = moves[store]
        for level in await tx.all(stock.lock_creating(store, list(own))):
            if level.on_hand + own[level.item] < 0:
                note = takers[store, level.item]
                message = (
                    f"{note.number} cannot rebill: {plain(-own[level.item])} of {level.item} were restocked "
                    f"and would leave stock again, and only {plain(level.on_hand)} is left."
                )
                raise Refusal(Fault(Reason.NO_STOCK, message, ("documentIds",), note.id))
        await tx.run(stock.move(store, [Amount(*each) for each in own.items()]))
    await tx.run(documents.set_restocked(list(changes), [i for i in changes if signs[i]]))
