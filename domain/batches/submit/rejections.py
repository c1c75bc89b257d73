"""A rejected confirmation may have said that less was signed for, so its delivery note counts as unsigned."""

from collections.abc import Iterable, Sequence
from contextlib import suppress

from db.batches import confirmations
from db.batches.confirmations import Named
from db.core.database import Transaction, transactional
from db.documents import open_documents
from db.model.kinds import DELIVERY_NOTE
from domain.basics import checks
from domain.basics.errors import Refusal
from domain.batches.submit import picking
from domain.conversions.usable import Converting, converting
from domain.foundation.access.caller import Caller
from domain.foundation.activity.recording import record_no_change


class AllRejected(Refusal):
    """Unlike other refusals, it keeps what `protect` has written."""


async def protect(tx: Transaction, caller: Caller, conversion: Converting, given: Iterable[Named]) -> None:
    """Every note in the caller's scope that one of them may mean."""
    definition = conversion.definition
    if definition.source_kind != DELIVERY_NOTE:
        return
    named = set()
    for number, company in given:
        with suppress(Refusal):  # no note has such a name
            named.add(Named(checks.code(number, "number"), checks.optional_code(company, "company")))
    if named:
        found = await tx.all(confirmations.source_ids(caller.tenant_id, DELIVERY_NOTE, list(named)))
        ids = list(await picking.load_heads(tx, caller.reach, definition, found, lock=True))
        await tx.run(confirmations.note_rejected(conversion.field, ids))
        await tx.run(open_documents.refresh(ids))


@transactional
async def protect_unread(
    tx: Transaction, caller: Caller, conversion_key: str, given: Sequence[Named]
) -> None:
    """For those of a file that are too faulty to be submitted."""
    await protect(tx, caller, await converting(tx, caller.reach, conversion_key, "conversion"), given)
    record_no_change(tx)


async def lift(tx: Transaction, conversion: Converting, source_ids: Sequence[int]) -> None:
    """Of locked sources that are now confirmed or picked."""
    if conversion.definition.source_kind == DELIVERY_NOTE and (
        lifted := await tx.all(confirmations.forget_rejected(conversion.field, source_ids))
    ):
        await tx.run(open_documents.refresh(lifted))
