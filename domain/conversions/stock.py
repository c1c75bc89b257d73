"""Setting stock on hand."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace
from decimal import Decimal
from typing import NamedTuple

from db.core.database import Transaction, transactional
from db.documents import stock
from db.documents.stock import Amount, Store
from db.model.access import Place
from db.model.activity import Action, Topic
from db.model.codes import Reason, Role
from db.model.tidying import tidy
from db.setup import companies, conversions
from db.setup.companies import Branch
from domain.basics import checks, limits
from domain.basics.errors import Fault, Refusal, invalid, refusal
from domain.basics.wording import plain
from domain.conversions.actions import registry
from domain.documents.saving.inputs import StockInput
from domain.foundation.access.caller import Caller
from domain.foundation.activity.bulk import Log, logged
from domain.foundation.setup.places import check_covered, load_places


class SavedStock(NamedTuple):
    faults: list[Fault]
    new_places: list[Place]


@transactional
async def set_stock(tx: Transaction, caller: Caller, levels: Sequence[StockInput]) -> SavedStock:
    caller.require(Role.OPERATOR)
    limits.at_most(limits.STOCK_LEVELS_IN_SAVE, levels, "stock levels in one call", "levels")
    with logged(tx, caller) as log:
        saved = await write_stock(tx, caller, log, levels)
    if saved.faults:
        raise Refusal(*saved.faults[: limits.LISTED_FAULTS])
    return saved


async def write_stock(tx: Transaction, caller: Caller, log: Log, levels: Sequence[StockInput]) -> SavedStock:
    """Writes the sound levels and reports the others."""
    await _check_keeps_stock(tx, caller)
    levels = [replace(level, item=tidy(level.item)) for level in levels]
    faults: list[Fault] = []
    by_branch: defaultdict[Branch, dict[str, tuple[int, Decimal]]] = defaultdict(dict)
    for position, level in enumerate(levels):
        try:
            on_hand = _checked(level, position)
            items = by_branch[Branch(level.company, level.branch)]
            if level.item in items:
                raise invalid(
                    f"Item {level.item} is given twice for this branch.", "levels", position, "item"
                )
            items[level.item] = position, on_hand
        except Refusal as refused:
            faults += refused.faults

    covered = set(await tx.all(companies.covered(caller.reach, by_branch)))
    places = await load_places(tx, caller.tenant_id, covered)
    for branch, items in list(by_branch.items()):
        try:
            check_covered(*branch, covered)
            places.admit(*branch)
        except Refusal as refused:
            (fault,) = refused.faults
            faults += [replace(fault, path=("levels", n, *fault.path)) for n, _ in items.values()]
            del by_branch[branch]
    await tx.run(*companies.name_branches(caller.tenant_id, by_branch))
    for branch, items in sorted(by_branch.items()):
        store, topic = Store(caller.tenant_id, *branch), Topic(*branch).about("stock", *branch)
        moves = []
        for stored in await tx.all(stock.lock_creating(store, list(items))):
            position, on_hand = items[stored.item]
            try:
                _check_unchanged(levels[position], position, stored.on_hand)
                moves.append(Amount(stored.item, on_hand - stored.on_hand))
                if on_hand != stored.on_hand:
                    move = f"{stored.item} from {plain(stored.on_hand)} to {plain(on_hand)}"
                    log.thing(Action.STOCK_SET, "Set the stock of {}", topic, "item", move, code=stored.item)
            except Refusal as refused:
                faults += refused.faults
        await tx.run(stock.move(store, moves))
    return SavedStock(sorted(faults, key=lambda fault: fault.path[1]), places.new_among(by_branch))


async def _check_keeps_stock(tx: Transaction, caller: Caller) -> None:
    """A caller who is limited to some conversions sets stock only if one of those works with it."""
    if caller.reach.conversions is not None:
        actions = [registry.find(own.action_name) for own in await tx.all(conversions.visible(caller.reach))]
        if not any(action and action.stock_use for action in actions):
            message = "You may not set stock, since none of your conversions takes or adds any."
            raise refusal(Reason.FORBIDDEN, message, "levels")


def _checked(level: StockInput, position: int) -> Decimal:
    checks.code(level.company, "levels", position, "company")
    checks.code(level.branch, "levels", position, "branch")
    checks.code(level.item, "levels", position, "item")
    if level.expected_on_hand is not None:
        checks.at_least_zero(level.expected_on_hand, "levels", position, "expectedOnHand")
    return checks.at_least_zero(level.on_hand, "levels", position, "onHand")


def _check_unchanged(level: StockInput, position: int, stored: Decimal) -> None:
    if level.expected_on_hand not in (None, stored):
        message = (
            f"Item {level.item} has {plain(stored)} on hand, not what you expected. Read it again first."
        )
        raise refusal(Reason.STOCK_CHANGED, message, "levels", position, "expectedOnHand")
