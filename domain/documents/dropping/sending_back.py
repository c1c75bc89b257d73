"""Keeping what a made document has given back, and its sources' pools, in step with its drops."""

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from typing import Protocol, TypeVar

from db.core.database import Transaction
from db.core.session import Session
from db.documents import documents, drops, lineage, open_documents, pools
from db.documents.drops import Origin
from db.documents.pools import Shift
from db.model.access import Reach
from db.model.codes import Reason
from db.model.documents import EXACT, ZERO
from db.model.drops import DropRow, SentBack
from db.model.kinds import INVOICE
from db.model.sources import Source
from db.postings import counts
from domain.basics.errors import Fault
from domain.documents import parts
from domain.documents.composing import compose, dropped, sharing, terms
from domain.documents.corrections.review import review, review_edited
from domain.documents.dropping import rules


class _OfDocument(Protocol):
    @property
    def document_id(self) -> int: ...


Row = TypeVar("Row", bound=_OfDocument)


def by_document(rows: Iterable[Row]) -> defaultdict[int, list[Row]]:
    grouped: defaultdict[int, list[Row]] = defaultdict(list)
    for row in rows:
        grouped[row.document_id].append(row)
    return grouped


async def settle(tx: Transaction, tenant_id: int, field: str, found: Sequence[Source]) -> None:
    """Their drops are written, and they and their sources are locked. It uses up `found`."""
    ids = [each.id for each in found]
    await parts.load_history(tx, tenant_id, field, found)
    rates = await parts.load_item_rates(tx, tenant_id, found)
    rows = by_document(row for row in await tx.all(drops.of_documents(ids)) if row.field == field)
    before = {each.document_id: each for each in await tx.all(drops.sent_by(ids))}
    parts_now, shifts = [], _Shifts(field)
    for made in found:
        made.sent_back = before.get(made.id)
        terms.fill_in(made, INVOICE, rates[made.company])
        shifts.add(made, made.sent_back, -1)
        part = compose.part_going_back(made, rules.by_line(row for row in rows[made.id] if row.goes_back))
        if part:
            parts_now.append(dropped.as_stored(part, made, field))
            shifts.add(made, parts_now[-1], 1)
    emptied = set(ids) - {each.document_id for each in parts_now}
    await tx.run(drops.put_sent(parts_now), drops.delete_sent(list(emptied)))
    await shifts.write(tx)
    source_ids = await tx.all(lineage.source_document_ids(ids))
    await tx.run(counts.refit(source_ids))
    await tx.run(open_documents.refresh(source_ids))


async def review_orders(tx: Transaction, tenant_id: int, changed: Sequence[Source]) -> None:
    """A charge that comes back to an order with no goods pending needs a line, until all of it is dropped."""
    made = [each for each in changed if each.batch_id]
    source_ids = await tx.all(lineage.source_document_ids([each.id for each in made])) if made else []
    owed = {x.adjustments[n].source_id for x in made for n in sharing.charges_going_back(x)}
    owing = [i for i in source_ids if i in owed]
    heads = await tx.all(documents.by_ids(Reach(tenant_id), owing)) if owing else []
    if orders := {each.id: None for each in heads if each.batch_id is None}:
        await review(tx, tenant_id, orders)
    saved = [each.id for each in changed if each.batch_id is None]
    await review_edited(tx, tenant_id, [i for i in (*saved, *source_ids) if i not in orders])


class _Shifts:
    """What goes back counts as a part of its own line, and comes off what its source line has converted."""

    def __init__(self, field: str) -> None:
        self._field = field
        self._own: list[Shift] = []
        self._of_sources: defaultdict[str, list[Shift]] = defaultdict(list)
        self._taken_back: defaultdict[str, list[pools.TakenBack]] = defaultdict(list)

    def add(self, made: Source, sent: SentBack | None, sign: int) -> None:
        for line in sent.lines if sent else ():
            own, theirs = (line.exact_amount, line.amount), (line.quantity, line.source_amount, line.amount)
            self._own.append(Shift(line.line_id, ZERO, ZERO, *(EXACT.multiply(x, sign) for x in own)))
            back = Shift(line.source_line_id, ZERO, *(EXACT.multiply(x, -sign) for x in theirs))
            self._of_sources[made.source_field or ""].append(back)
            self._taken_back[made.source_field or ""].append(pools.TakenBack(line.source_line_id, sign))

    async def write(self, tx: Transaction) -> None:
        await tx.run(pools.shift(self._field, self._own))
        for field, shifts in self._of_sources.items():
            await tx.run(pools.shift(field, shifts))
            await tx.run(pools.count_taken_back(field, self._taken_back[field]))


async def taken_again(
    session: Session, field: str, found: Mapping[int, Source], restoring: Mapping[int, Sequence[DropRow]]
) -> dict[int, Fault]:
    """The documents whose source no longer has what these changes would take from it."""
    if not restoring:
        return {}
    ids = list(restoring)
    sent = {x.document_id: x for x in await session.all(drops.sent_by(ids)) if x.field == field}
    origins = by_document(await session.all(drops.origins(ids)))
    rows = by_document(await session.all(drops.of_documents(ids)))
    faults = {}
    for i in sent:
        if origin := _taken(found[i], sent[i], restoring[i], origins[i], max(row.id for row in rows[i])):
            message = (
                f"What {found[i].number} gave back to {origin.source_number} has been held, converted, "
                "dropped or changed since."
            )
            faults[i] = Fault(Reason.DOCUMENT_LOCKED, message, document_id=i)
    return faults


def _taken(
    made: Source, sent: SentBack, changes: Sequence[DropRow], origins: Sequence[Origin], last_drop: int
) -> Origin | None:
    by_id = {each.line_id: each for each in origins}
    origin_of = {line.id: by_id[line.source_line_id or 0] for line in made.lines}
    # Any later part of the source may have taken these again.
    has_shared = bool(sent.adjustments or sent.rounding or sent.paid_amount)
    last_of_source: defaultdict[int, int] = defaultdict(int)
    for each in origins:
        last_of_source[each.source_id] = max(last_of_source[each.source_id], each.last_made)
    needed = rules.by_line(replace(x, line_id=origin_of[x.line_id].line_id) for x in changes if x.goes_back)
    has_charge = bool(sharing.charges_going_back(made))  # which any change takes from the source again
    for change in (each for each in changes if each.goes_back or has_charge):
        origin = origin_of[change.line_id]
        last = last_of_source[origin.source_id] if has_shared else origin.last_made
        if last > (change.id if change.goes_back else last_drop):
            return origin
        if change.goes_back and origin.free + needed[origin.line_id] < 0:
            return origin
    return None
