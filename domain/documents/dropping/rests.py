"""Dropping what confirmations leave, and restoring it when their targets are voided."""

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace

from db.core.database import Transaction
from db.core.session import Session
from db.documents import documents, drops
from db.model.access import Reach
from db.model.confirmations import Rest
from db.model.documents import Document
from db.model.drops import DropRow
from db.model.sources import Source
from domain.basics.checks import quoted
from domain.basics.errors import Fault
from domain.documents.dropping import rules
from domain.documents.dropping.ledger import Ledger
from domain.foundation.activity.bulk import Log, logged
from domain.foundation.activity.recording import Doer


async def obstacles(
    session: Session,
    tenant_id: int,
    field: str,
    found: Mapping[int, Source],
    rests: Sequence[Rest],
    *,
    lock: bool,
) -> dict[int, Fault]:
    """By source. With `lock` it locks the stock, which must come before any series or batch."""
    ledger = Ledger(tenant_id, field, found)
    await _prepare(session, ledger, rests)
    for rest in rests:
        ledger.drop(rest.source_id, rest.quantities, rest.how)
    return await ledger.obstacles(session, lock=lock)


async def drop_rests(tx: Transaction, by: Doer, kind: str, field: str, rests: Sequence[Rest]) -> None:
    """After their targets are written. Made sources must be locked with theirs, and free of `obstacles`."""
    if not rests:
        return
    ledger = await Ledger.load(tx, by.tenant_id, kind, field, {rest.source_id for rest in rests})
    await _prepare(tx, ledger, rests)
    by_reason = defaultdict(list)
    for rest in rests:
        changes = ledger.drop(rest.source_id, rest.quantities, rest.how, rest.target_id)
        by_reason[rest.how.reason].append((changes, f", which {quoted(rest.reference)} left"))
    for reason, own in by_reason.items():
        with logged(tx, by, reason=reason) as log:
            for each in own:
                ledger.tell(log, *each)
    await ledger.move_stock(tx)
    await ledger.write(tx)


async def _prepare(session: Session, ledger: Ledger, rests: Sequence[Rest]) -> None:
    if any(rest.how.undo_stock for rest in rests):
        await ledger.prepare_undoing(session)


class Restoring:
    """The rests that voiding some targets would restore. The caller moves the stock."""

    def __init__(self, tenant_id: int) -> None:
        self._tenant_id = tenant_id
        self._changes: defaultdict[int | None, list[DropRow]] = defaultdict(list)  # by target
        self._of_target: dict[int | None, Source] = {}
        self._faults: dict[int | None, Fault] = {}

    @classmethod
    async def load(cls, session: Session, tenant_id: int, target_ids: Sequence[int]) -> "Restoring":
        self = cls(tenant_id)
        if not (rows := await session.all(drops.of_targets(target_ids)) if target_ids else []):
            return self
        reading = documents.by_ids(Reach(tenant_id), list({row.document_id for row in rows}))
        kinds = {each.id: each.kind for each in await session.all(reading)}
        for kind, field in {(kinds[row.document_id], row.field) for row in rows}:
            own = [row for row in rows if (kinds[row.document_id], row.field) == (kind, field)]
            ledger = await Ledger.load(session, tenant_id, kind, field, {row.document_id for row in own})
            for row in own:
                self._changes[row.target_id].append(replace(row, quantity=-row.quantity))
                self._of_target[row.target_id] = ledger.sources[row.document_id]
            self._note(ledger, {row.target_id for row in own})
            faults = await ledger.obstacles_but_stock(session)
            self._faults |= {
                row.target_id: faults[row.document_id] for row in own if row.document_id in faults
            }
        return self

    @property
    def source_ids(self) -> dict[int | None, int]:
        """By target."""
        return {target_id: source.id for target_id, source in self._of_target.items()}

    def stock_moves(self, target: Document) -> rules.StockMoves:
        source = self._of_target.get(target.id)
        return rules.stock_moves(source, self._changes[target.id]) if source else {}

    def obstacle(self, target: Document, on_hand: rules.StockMoves) -> Fault | None:
        if not (source := self._of_target.get(target.id)):
            return None
        fault = self._faults.get(target.id) or rules.of_stock(source, self.stock_moves(target), on_hand)
        why = f"{target.number} cannot be voided, since that restores the rest of {source.number}. "
        return fault and replace(fault, message=why + fault.message, document_id=target.id)

    async def write(self, tx: Transaction, log: Log, voided: Sequence[Document]) -> None:
        """After the targets' quantities have gone back."""
        by_pool = defaultdict(list)
        for target in (each for each in voided if each.id in self._of_target):
            by_pool[self._of_target[target.id].kind, target.source_field or ""].append(target)
        for (kind, field), own in by_pool.items():
            ledger = await Ledger.load(
                tx, self._tenant_id, kind, field, {self._of_target[x.id].id for x in own}
            )
            self._note(ledger, [target.id for target in own])
            for target in own:
                ledger.tell(log, self._changes[target.id], f", since {target.number} was voided")
            await ledger.write(tx)

    def _note(self, ledger: Ledger, target_ids: Iterable[int | None]) -> None:
        for target_id in target_ids:
            ledger.note(self._of_target[target_id].id, self._changes[target_id])
