"""Looking at edited orders afresh: what their invoices are off by, and whether a charge needs a line."""

from collections.abc import Collection, Sequence
from decimal import Decimal
from operator import attrgetter

from db.core.database import Transaction
from db.documents import billed_differences, document_lines, documents, open_documents, pools, sources
from db.documents.billed_differences import Difference
from db.model.access import Reach
from db.model.documents import ZERO, Line
from db.model.kinds import INVOICE
from db.model.sources import Source, SourceLine
from db.postings import counts
from domain.documents import parts
from domain.documents.composing import sharing, terms
from domain.documents.corrections import further_charges
from domain.documents.corrections.difference import billed_difference
from domain.documents.corrections.further_charges import is_carrier


async def review_edited(tx: Transaction, tenant_id: int, ids: Sequence[int]) -> None:
    """After a void or a credit. It passes over any document that was not edited after it was billed."""
    if edited := await tx.all(billed_differences.edited_among(ids)):
        await review(tx, tenant_id, edited, is_saved=False)


async def review(tx: Transaction, tenant_id: int, ids: Sequence[int], *, is_saved: bool) -> None:
    """The orders are locked."""
    differences: dict[int, Decimal] = dict.fromkeys(ids, ZERO)
    carriers = _Carriers(is_saved=is_saved)
    for kind, field in await tx.all(billed_differences.billing_fields(tenant_id)):
        for order in await _load(tx, tenant_id, kind, field, ids):
            if any(map(sharing.billed_quantity, order.lines)):
                billed = sharing.billed_so_far(order, None)
                carriers.fit(order, billed)
                differences[order.id] += billed_difference(order, billed)
            else:
                carriers.fit(order, None)
    await tx.run(billed_differences.save([Difference(*each) for each in differences.items()]))
    await carriers.write(tx)


async def _load(tx: Transaction, tenant_id: int, kind: str, field: str, ids: Collection[int]) -> list[Source]:
    """As converting them to invoices would."""
    reading = sources.heads(Source, Reach(tenant_id), kind, (), list(ids), lock=False, target_kind=INVOICE)
    orders = {order.id: order for order in await tx.all(reading)}
    if not orders:
        return []
    for line in sorted(
        await tx.all(sources.lines(SourceLine, field, list(orders))), key=attrgetter("number")
    ):
        orders[line.document_id].lines.append(line)
    await parts.load_history(tx, tenant_id, field, list(orders.values()))
    rates = await parts.load_item_rates(tx, tenant_id, orders.values())
    for order in orders.values():
        terms.fill_in(order, INVOICE, rates[order.company])
    return list(orders.values())


class _Carriers:
    """The lines for further charges that are to be added, and those that are no longer needed."""

    def __init__(self, *, is_saved: bool) -> None:
        self._is_saved = is_saved
        self._added: dict[int, Line] = {}
        self._spare: dict[int, Line] = {}

    def fit(self, order: Source, billed: sharing.Billed | None) -> None:
        """Leaves the order with the lines that it is to have."""
        rate = billed and further_charges.rate_to_carry(order, billed)
        for line in [line for line in order.lines if is_carrier(line) and line.pending == line.quantity]:
            if line.rate == rate:
                rate = None
            elif self._is_saved or not line.has_parts:  # its credit note can be voided until the next save
                self._spare[line.id] = line
                order.lines.remove(line)
        if rate and not any(line.pending > 0 for line in order.lines):
            new = further_charges.carrier(order, [*order.lines, *self._spare.values()], rate)
            self._added[order.id] = new
            order.lines.append(new)

    async def write(self, tx: Transaction) -> None:
        changed = list({*self._added, *(line.document_id for line in self._spare.values())})
        if not changed:
            return
        # Another quantity of it may be converted, as by a delivery note.
        used = {x.line_id for x in await tx.all(pools.of_documents(changed)) if x.converted or x.elsewhere}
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
