"""Deciding that an order's invoices may stay as they are."""

from collections.abc import Sequence

from db.core.database import Transaction, transactional
from db.documents import billed_differences
from db.model.activity import Action
from db.model.codes import Role
from domain.documents.guard import load_guard
from domain.documents.loading import lock_named
from domain.foundation.access.caller import Caller
from domain.foundation.activity.bulk import logged


@transactional
async def dismiss_billed_differences(tx: Transaction, caller: Caller, ids: Sequence[int]) -> None:
    caller.require(Role.OPERATOR)
    guard, rows = await load_guard(tx, caller.reach), await lock_named(tx, caller.reach, ids)
    for row in rows:
        guard.check_hold(row, "documentIds", ids.index(row.id))
    amounts = dict(await tx.all(billed_differences.shown(ids)))
    with logged(tx, caller) as log:
        for row in (row for row in rows if row.id in amounts):
            phrase, amount = "Dismissed the billed difference of {}", f"{amounts[row.id]:,f} {row.currency}"
            log.document(Action.DIFFERENCE_DISMISSED, phrase, row, amount)
    await tx.run(billed_differences.dismiss(list(amounts)))
