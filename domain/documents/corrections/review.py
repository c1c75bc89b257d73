"""Looking at edited orders afresh: what their invoices are off by, and whether a charge needs a line."""

from collections.abc import Collection, Mapping, Sequence
from decimal import Decimal

from db.core.database import Transaction
from db.documents import billed_differences, document_lines, documents, drops, open_documents, pools
from db.documents.billed_differences import Difference
from db.model.access import Reach
from db.model.codes import DocumentStatus
from db.model.documents import ZERO, Line
from db.model.kinds import INVOICE
from db.model.sources import Source
from db.postings import counts
from domain.documents import parts
from domain.documents.composing import sharing, terms
from domain.documents.corrections import allowances, fitting, further_charges, missed
from domain.documents.corrections.difference import billed_difference
from domain.documents.corrections.further_charges import is_carrier
from domain.documents.corrections.missed import Versions
from domain.documents.money import total


async def review_edited(tx: Transaction, tenant_id: int, ids: Sequence[int]) -> None:
    """After a void or a credit. It passes over any document that was not edited after it was billed."""
    if edited := await tx.all(billed_differences.edited_among(ids)):
        await review(tx, tenant_id, dict.fromkeys(edited))


async def review(tx: Transaction, tenant_id: int, edits: Mapping[int, Versions | None]) -> None:
    """By the ids of locked orders."""
    found = [
        order
        for kind, field in await tx.all(billed_differences.billing_fields(tenant_id))
        for order in await _load(tx, tenant_id, kind, field, edits)
    ]
    # Where definitions have changed, an order can be billed by several of its quantities.
    billed_ids = {order.id for order in found if _is_billed(order)}
    differences: dict[int, Decimal] = dict.fromkeys(edits, ZERO) | await _credited(tx, tenant_id, found)
    undelivered = set(await tx.all(drops.wholly_dropped(list(billed_ids)))) if billed_ids else set()
    corrected, carriers = {}, _Carriers()
    for order in (order for order in found if _is_billed(order) or order.id not in billed_ids):
        edit, before = edits[order.id], order.corrections
        order.corrections = missed.corrections_of(order, _billed(order), edit).or_none
        billed = None if order.id in undelivered else _billed(order)
        carriers.fit(order, billed, is_saved=edit is not None)
        differences[order.id] += billed_difference(order, billed) if billed else ZERO
        if order.corrections != before:
            corrected[order.id] = documents.Corrected(order.id, order.corrections)
    await tx.run(
        billed_differences.save([Difference(*each) for each in differences.items()]),
        documents.correct(list(corrected.values())),
    )
    await carriers.write(tx)


async def _credited(tx: Transaction, tenant_id: int, orders: Sequence[Source]) -> dict[int, Decimal]:
    """What standing credit notes have given back of each one's difference."""
    own = {order.id: order.corrections.credit_ids for order in orders if order.corrections}
    if not (ids := [credit_id for each in own.values() for credit_id in each]):
        return {}
    notes = await tx.all(documents.by_ids(Reach(tenant_id), ids))
    amounts = {note.id: note.payable for note in notes if note.status is not DocumentStatus.VOID}
    return {order_id: total([amounts.get(i, ZERO) for i in each]) for order_id, each in own.items()}


def _is_billed(order: Source) -> bool:
    return any(map(sharing.billed_quantity, order.lines))


def _billed(order: Source) -> sharing.Billed | None:
    return sharing.billed_so_far(order, None) if _is_billed(order) else None


async def _load(tx: Transaction, tenant_id: int, kind: str, field: str, ids: Collection[int]) -> list[Source]:
    """As converting them to invoices would."""
    if not (orders := await parts.load_with_lines(tx, tenant_id, kind, field, list(ids))):
        return []
    await parts.load_history(tx, tenant_id, field, list(orders.values()))
    rates = await parts.load_item_rates(tx, tenant_id, orders.values())
    for order in orders.values():
        terms.fill_in(order, INVOICE, rates[order.company])
        allowances.allow_for_refunds(order)
    return list(orders.values())


class _Carriers:
    """The lines for further charges that are to be added, and those that are no longer needed."""

    def __init__(self) -> None:
        self._added: dict[int, Line] = {}
        self._spare: dict[int, Line] = {}

    def fit(self, order: Source, billed: sharing.Billed | None, *, is_saved: bool) -> None:
        """Leaves the order with the lines that it is to have."""
        rate = billed and further_charges.rate_to_carry(order, billed)
        for line in [line for line in order.lines if is_carrier(line) and line.pending == line.quantity]:
            if line.rate == rate:
                rate = None
            elif is_saved or not line.has_parts:  # its credit note can be voided until the next save
                self._spare[line.id] = line
                order.lines.remove(line)
                order.corrections = fitting.without_lines(order.corrections, [line.id] * line.has_parts)
        if rate and not any(x.pending > 0 or (x.dropped and is_carrier(x)) for x in order.lines):
            new = further_charges.carrier(order, [*order.lines, *self._spare.values()], rate)
            self._added[order.id] = new
            order.lines.append(new)

    async def write(self, tx: Transaction) -> None:
        changed = list({*self._added, *(line.document_id for line in self._spare.values())})
        if not changed:
            return
        # Another quantity of it may be converted, as by a delivery note.
        found = await tx.all(pools.of_documents(changed))
        used = {x.line_id for x in found if x.converted or x.elsewhere or x.dropped or x.taken_back}
        removed = [line_id for line_id in self._spare if line_id not in used]
        await tx.run(
            document_lines.insert(list(self._added.values())),
            document_lines.remember_as_sources(removed),
            document_lines.delete(removed),
            pools.delete(removed),
            counts.delete(removed),
        )
        await tx.run(documents.count_lines(changed))
        await tx.run(open_documents.refresh(changed))
