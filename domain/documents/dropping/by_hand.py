"""Dropping lines, and restoring them."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import replace
from decimal import Decimal

from db.core.database import Transaction, transactional
from db.documents import document_lines, documents, drops
from db.model.access import Reach
from db.model.codes import DocumentStatus, Reason, Role
from db.model.confirmations import Drop
from db.model.conversions import ConversionRow
from db.model.documents import Document
from db.model.drops import NO_POOL
from db.model.sources import Source, SourceLine
from db.setup import conversions
from domain.basics import checks, limits
from domain.basics.digests import digest
from domain.basics.errors import NO_ACCESS, Fault, Path, Refusal, invalid, refusal
from domain.basics.wording import listed, plain
from domain.documents.dropping import rules
from domain.documents.dropping.ledger import Ledger, lock_with_sources
from domain.documents.dropping.sending_back import by_document
from domain.documents.saving.save import Saved
from domain.foundation.access import request_keys
from domain.foundation.access.caller import Caller
from domain.foundation.activity.bulk import logged
from domain.foundation.setup.kinds import Kinds


@transactional
async def drop_lines(
    tx: Transaction,
    caller: Caller,
    conversion: str | None,
    picks: Sequence[tuple[int, Decimal | None]],
    how: Drop,
    request_key: str | None = None,
) -> Saved:
    """A pick is a line's id and a quantity, or None for all that is available. It is never cut."""
    caller.require(Role.OPERATOR)
    how = replace(how, reason=checks.text(how.reason and how.reason.strip(), "how", "reason"))
    with logged(tx, caller, reason=how.reason) as log:
        content = digest(conversion, {str(i): x or "all" for i, x in _checked(picks)}, how).hex()
        earlier = await request_keys.outcome_if_done(tx, caller, request_key, "drop")
        if earlier and earlier["content"] != content:
            raise request_keys.did_arrive("dropped other lines or quantities.")
        if earlier:
            return Saved(earlier["ids"])
        ledger, _ = await _load(tx, caller, conversion, [line_id for line_id, _ in picks], "lines")
        lines = {line.id: line for source in ledger.sources.values() for line in source.lines}
        asked: defaultdict[int, dict[int, Decimal]] = defaultdict(dict)
        faults = []
        for position, (line_id, quantity) in enumerate(picks):
            line = lines[line_id]
            source = ledger.sources[line.document_id]
            asked[source.id][line_id] = quantity or line.available
            if fault := obstacle(source, how) or _unavailable(source, line, quantity):
                faults.append(
                    replace(fault, path=("lines", position), document_id=source.id, line_id=line_id)
                )
        if faults:
            raise Refusal(*faults)
        if how.undo_stock:
            await ledger.prepare_undoing(tx)
        for source_id, quantities in asked.items():
            ledger.tell(log, ledger.drop(source_id, quantities, how))
        await _write(tx, ledger, "lines")
        outcome = {"content": content, "ids": list(asked)}
        await request_keys.keep_outcome(tx, caller, request_key, "drop", outcome)
    return Saved(list(asked))


@transactional
async def restore_lines(
    tx: Transaction, caller: Caller, conversion: str | None, line_ids: Sequence[int]
) -> Saved:
    """All that is dropped of each, which may be nothing."""
    caller.require(Role.OPERATOR)
    ledger, field = await _load(tx, caller, conversion, line_ids, "lineIds")
    ids, named = list(ledger.sources), set(line_ids)
    rows = by_document(row for row in await tx.all(drops.of_documents(ids)) if row.field == field)
    with logged(tx, caller) as log:
        for i in ids:
            ledger.tell(log, ledger.note(i, rules.restoring(ledger.sources[i], rows[i], named)))
    await _write(tx, ledger, "lineIds")
    return Saved(ids)


def obstacle(document: Document, how: Drop) -> Fault | None:
    if document.status is DocumentStatus.VOID:
        return Fault(Reason.DOCUMENT_LOCKED, f"{document.number} is void, so nothing of it can be dropped.")
    return rules.obstacle(document, document.kind, how)


def pool_of(
    definitions: Iterable[ConversionRow], reach: Reach, kind: str, key: str | None, *, is_made: bool
) -> str:
    """That of the conversion, also if it is switched off. Without a key, the kind must leave no choice."""
    definitions = list(definitions)
    fields = {x.key: x.pending_quantity_field for x in definitions if x.source_kind == kind}
    pools = {own: field for own, field in fields.items() if field}
    if key is not None:
        if key not in pools or not reach.allows(key):
            message = f"You have no conversion {checks.quoted(key)} that converts the kind {kind}."
            raise refusal(Reason.CONVERSION_NOT_AVAILABLE, message, "conversion")
        return pools[key]
    if len(set(pools.values())) > 1:
        usable = listed(sorted(filter(reach.allows, pools)))
        raise invalid(f"The kind {kind} has several pools. Name a conversion: {usable}.", "conversion")
    if pools:
        Kinds(definitions).check_writable(reach, kind, "conversion")
    elif not is_made:
        raise invalid(f"No conversion takes the kind {kind}, so nothing of it is pending.", "conversion")
    return next(iter(pools.values()), NO_POOL)


def _checked(picks: Sequence[tuple[int, Decimal | None]]) -> Sequence[tuple[int, Decimal | None]]:
    so_far = set()
    for position, (line_id, quantity) in enumerate(picks):
        path: Path = ("lines", position)
        if line_id in so_far:
            raise invalid(f"Line {line_id} is given twice. Give it once, with its total.", *path, "lineId")
        so_far.add(line_id)
        if quantity is not None and checks.amount(quantity, *path, "quantity") <= 0:
            raise refusal(
                Reason.INVALID_QUANTITY, "A dropped quantity must be above zero.", *path, "quantity"
            )
    return picks


def _unavailable(source: Source, line: SourceLine, quantity: Decimal | None) -> Fault | None:
    name = f"{source.number} line {line.number} ({line.item})"
    if line.pending <= 0:
        return Fault(Reason.NOTHING_PENDING, f"{name} has nothing pending: it is converted or dropped.")
    held = line.pending - line.available
    also = f" Another {plain(held)} is held by a batch. Wait for it, or cancel it." if held else ""
    if (quantity or line.pending) > line.available and (quantity or not line.available):
        code = Reason.EXCEEDS_AVAILABLE if line.available else Reason.HELD_BY_ANOTHER_BATCH
        asked = f"{plain(quantity)} is to be dropped, and " if quantity else ""
        return Fault(code, f"{name}: {asked}{plain(line.available)} is available.{also}")
    return None


async def _load(
    tx: Transaction, caller: Caller, conversion: str | None, line_ids: Sequence[int], name: str
) -> tuple[Ledger, str]:
    """Locks the lines' documents. Returns their pool too."""
    checks.text(conversion, "conversion")
    if not line_ids:
        raise invalid("Name at least one line.", name)
    limits.at_most(limits.LINES_IN_PRINT_OR_VOID, line_ids, "lines in one call", name)
    ids = await _owners(tx, caller, line_ids, name)  # so that nothing out of reach is locked
    limits.at_most(limits.RECORDS_IN_PRINT_OR_VOID, ids, "documents in one call", name)
    await lock_with_sources(tx, caller.tenant_id, ids)
    await _owners(tx, caller, line_ids, name)
    rows = await tx.all(documents.by_ids(caller.reach, ids))
    limits.at_most(
        limits.LINES_IN_PRINT_OR_VOID, sum(x.line_count for x in rows), "lines in their documents", name
    )
    if len(kinds := {row.kind for row in rows}) > 1:
        raise invalid(
            f"The lines of one call must be of one kind, and these are of {listed(sorted(kinds))}.", name
        )
    definitions, kind = await tx.all(conversions.visible(Reach(caller.tenant_id))), rows[0].kind
    field = pool_of(definitions, caller.reach, kind, conversion, is_made=all(row.batch_id for row in rows))
    if field == NO_POOL and (barred := [fault for row in rows if (fault := caller.barred_from(row, name))]):
        raise Refusal(*barred)
    return await Ledger.load(tx, caller.tenant_id, kind, field, ids), field


async def _owners(tx: Transaction, caller: Caller, line_ids: Sequence[int], name: str) -> list[int]:
    owners = {x.id: x.document_id for x in await tx.all(document_lines.by_ids(caller.reach, line_ids))}
    missing = [
        Fault(Reason.NOT_FOUND, f"This line {NO_ACCESS}", (name, position), line_id=line_id)
        for position, line_id in enumerate(line_ids)
        if line_id not in owners
    ]
    if missing:
        raise Refusal(*missing)
    return list(dict.fromkeys(owners[line_id] for line_id in line_ids))


async def _write(tx: Transaction, ledger: Ledger, name: str) -> None:
    if faults := await ledger.obstacles(tx, lock=True):
        raise Refusal(*(replace(fault, path=(name,)) for fault in faults.values()))
    await ledger.move_stock(tx)
    await ledger.write(tx)
