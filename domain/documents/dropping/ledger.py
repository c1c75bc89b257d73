"""Noting drops and restorations of locked documents, checking them together, and writing them."""

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence

from db.core.database import Transaction
from db.core.session import Session
from db.documents import documents, drops, lineage, open_documents, pools, stock, taken_stock
from db.documents.stock import Amount, Store
from db.model.access import Reach
from db.model.activity import Action
from db.model.confirmations import Drop
from db.model.drops import DropRow
from db.model.sources import Source
from db.setup import conversions
from domain.basics.errors import Fault
from domain.documents import parts
from domain.documents.composing import dropped, sharing
from domain.documents.composing.discounts import Quantities
from domain.documents.dropping import rules, sending_back
from domain.documents.dropping.rules import StockMoves
from domain.foundation.activity.bulk import Log

Levels = dict[Store, StockMoves]


async def lock_with_sources(tx: Session, tenant_id: int, ids: Sequence[int]) -> None:
    """A drop may give something back to what its document was made from."""
    await tx.run(documents.lock(tenant_id, [*ids, *await tx.all(lineage.source_document_ids(ids))]))


class Ledger:
    """Of documents of one kind, in one pool. Its statements do not grow with them."""

    def __init__(self, tenant_id: int, field: str, sources: Mapping[int, Source]) -> None:
        self._tenant_id, self._field = tenant_id, field
        self._before, self.sources = sources, dict(sources)  # the latter as the changes leave them
        self.changes: defaultdict[int, list[DropRow]] = defaultdict(list)  # by document

    @classmethod
    async def load(
        cls, session: Session, tenant_id: int, kind: str, field: str, ids: Iterable[int]
    ) -> "Ledger":
        return cls(tenant_id, field, await parts.load_with_lines(session, tenant_id, kind, field, list(ids)))

    async def prepare_undoing(self, session: Session) -> None:
        """Before a drop that undoes stock."""
        made = [each for each in self.sources.values() if each.batch_id and not each.stock_sign]
        if line_ids := [line.id for each in made for line in each.lines]:
            taken = set(await session.all(taken_stock.taken_earlier(line_ids)))
            for each in made:
                each.taken_earlier = taken

    def drop(
        self, source_id: int, asked: Quantities, how: Drop, target_id: int | None = None
    ) -> list[DropRow]:
        """As much of it as is available."""
        source, turn = self.sources[source_id], len(self.changes.get(source_id, ()))
        quantities = dropped.with_their_discounts(source, asked)
        return self.note(source_id, rules.rows_for(source, self._field, quantities, how, target_id, turn))

    def note(self, source_id: int, changes: list[DropRow]) -> list[DropRow]:
        if changes:
            self.changes[source_id] += changes
            self.sources[source_id] = dropped.after_dropping(self.sources[source_id], rules.by_line(changes))
        return changes

    def tell(self, log: Log, changes: Sequence[DropRow], occasion: str = "") -> None:
        if not changes:
            return
        source, is_drop = self.sources[changes[0].document_id], changes[0].quantity > 0
        effects = ["its stock movement"] * any(each.stock_sign for each in changes)
        effects += ["what its source has pending"] * any(each.goes_back for each in changes)
        detail = rules.in_words(source, changes) + occasion
        detail += f". This changed {' and '.join(effects)}" if effects else ""
        action, verb = (Action.LINES_DROPPED, "Dropped") if is_drop else (Action.LINES_RESTORED, "Restored")
        log.document(action, f"{verb} lines of {{}}", source, detail)

    async def obstacles(self, session: Session, *, lock: bool, each_alone: bool = False) -> dict[int, Fault]:
        """By document. With `lock`, the stock stays as it is found."""
        faults, on_hand = await self.obstacles_but_stock(session), await self._levels(session, lock=lock)
        for source_id, changes in self.changes.items():
            source = self.sources[source_id]
            moves, levels = rules.stock_moves(source, changes), on_hand.get(self._store(source), {})
            if fault := faults.get(source_id) or rules.of_stock(source, moves, levels):
                faults[source_id] = fault
            elif (
                not each_alone
            ):  # what one puts back does not count for the next, which might be written without it
                levels |= {item: levels[item] + quantity for item, quantity in moves.items() if quantity < 0}
        return faults

    async def obstacles_but_stock(self, session: Session) -> dict[int, Fault]:
        giving = [i for i, own in self.changes.items() if any(_gives_back(each) for each in own)]
        restoring = {i: self.changes[i] for i in self._resending() if self.changes[i][0].quantity < 0}
        taken = await sending_back.taken_again(session, self._field, self._before, restoring)
        return taken | await self._in_other_pools(session, giving)

    async def move_stock(self, tx: Transaction) -> None:
        """After `obstacles` has locked it."""
        for store, moves in self._stock_moves().items():
            await tx.run(stock.move(store, [Amount(*each) for each in moves.items()]))

    async def write(self, tx: Transaction) -> None:
        """All but the stock."""
        if not (changes := [each for own in self.changes.values() for each in own]):
            return
        sizes = {line.id: line.quantity for i in self.changes for line in self.sources[i].lines}
        sums = [pools.Hold(i, sizes[i], quantity) for i, quantity in rules.by_line(changes).items()]
        if changes[0].quantity > 0:
            await tx.run(drops.add(changes))
            await tx.run(pools.drop(self._field, sums))
        else:
            await tx.run(*drops.reduce(changes), pools.restore(self._field, sums))
        if resending := self._resending():
            barred = await self._in_other_pools(tx, resending)
            own = [self.sources[i] for i in resending if i not in barred]
            await sending_back.settle(tx, self._tenant_id, self._field, own)
        await sending_back.review_orders(tx, self._tenant_id, [self.sources[i] for i in self.changes])
        await tx.run(open_documents.refresh(list(self.changes)))

    def _resending(self) -> list[int]:
        """The documents whose changes bear on what they give back to their sources."""
        return [
            i
            for i, changes in self.changes.items()
            if any(each.goes_back for each in changes)
            or sharing.charges_going_back(self._before[i]) != sharing.charges_going_back(self.sources[i])
        ]

    async def _in_other_pools(self, session: Session, ids: Sequence[int]) -> dict[int, Fault]:
        if not ids:
            return {}
        definitions = await session.all(conversions.visible(Reach(self._tenant_id)))
        giving = dict(await session.all(drops.giving_fields(ids)))
        found = {
            i: rules.of_other_pool(self.sources[i], self._field, definitions, giving.get(i)) for i in ids
        }
        return {i: fault for i, fault in found.items() if fault}

    def _store(self, source: Source) -> Store:
        return Store(self._tenant_id, source.company, source.branch)

    def _stock_moves(self) -> Levels:
        by_store: Levels = {}
        for source_id, changes in self.changes.items():
            source = self.sources[source_id]
            for item, quantity in rules.stock_moves(source, changes).items():
                moves = by_store.setdefault(self._store(source), {})
                moves[item] = moves.get(item, 0) + quantity
        return by_store

    async def _levels(self, session: Session, *, lock: bool) -> Levels:
        found: Levels = {}
        for store, moves in sorted(self._stock_moves().items()):
            place, items = (store.company, store.branch), list(moves)
            reading = (
                stock.lock_creating(store, items)
                if lock
                else stock.levels(Reach(store.tenant_id), *place, items)
            )
            found[store] = {level.item: level.on_hand for level in await session.all(reading)}
        return found


def _gives_back(change: DropRow) -> bool:
    return change.quantity > 0 and (change.goes_back or change.stock_sign != 0)
