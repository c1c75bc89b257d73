"""Asking for a print, and finding it again."""

import secrets
from collections.abc import Sequence
from dataclasses import dataclass, replace

from db.batches import batch_lists
from db.core.database import Database
from db.documents import prints
from db.documents.prints import PrintRow
from db.model.codes import ConversionType, DocumentStatus, Reason
from db.model.conditions import Match
from db.model.conversions import ConversionRow
from db.model.documents import Document
from db.search import finding
from db.setup import conversions
from domain.basics import checks, limits
from domain.basics.errors import Fault, Refusal, invalid, not_found
from domain.basics.file_names import file_name
from domain.basics.slicing import slices
from domain.basics.wording import criteria_message
from domain.conversions.usable import usable
from domain.documents.loading import check_line_count, named_documents
from domain.foundation.access.caller import Caller

_EXAMPLES = 10


@dataclass(frozen=True, slots=True)
class Print:
    token: str
    file_name: str
    documents: int
    total_parts: int = 1
    left_out: int = 0
    left_out_examples: Sequence[str] = ()


async def print_documents(db: Database, caller: Caller, key: str, ids: Sequence[int]) -> Print:
    definition = await _printing(db, caller, key)
    if not ids:
        raise invalid("Give at least one document to print.", "documentIds")
    rows = await named_documents(db, caller.reach, ids)
    check_line_count(rows)
    await _check_printable(db, caller, definition, rows, ids)
    name = rows[0].number + (f"-and-{len(rows) - 1}-more" if len(rows) > 1 else "")
    return await _remember(db, caller, key, [row.id for row in rows], name)


async def print_batch_documents(db: Database, caller: Caller, key: str, batch_id: int, part: int) -> Print:
    """More documents than one print may have come in several parts."""
    definition = await _printing(db, caller, key)
    batch = await db.first(batch_lists.by_ids(caller.reach, [batch_id]))
    if batch is None:
        raise not_found("This batch", "batchId")
    found = finding.sources_of(caller.reach, definition, Match())
    made = await db.all(finding.sizes_in_batch(found, batch_id))
    if not made:
        raise invalid(f"{batch.number} has no document to print. Void ones are left out.", "batchId")
    bounds = limits.RECORDS_IN_PRINT_OR_VOID, limits.LINES_IN_PRINT_OR_VOID
    parts = list(
        slices([document.id for document in made], [document.line_count for document in made], *bounds)
    )
    checks.between(part, 1, len(parts), "part")
    name = batch.number + (f"-part-{part}" if len(parts) > 1 else "")
    others = await db.all(prints.others_in_batch(batch_id, [document.id for document in made]))
    return replace(
        await _remember(db, caller, key, parts[part - 1], name),
        total_parts=len(parts),
        left_out=len(others),
        left_out_examples=[_why_left_out(*each) for each in others[:_EXAMPLES]],
    )


def _why_left_out(number: str, status: str) -> str:
    return f"{number} is void." if status == DocumentStatus.VOID else criteria_message(number, status)


async def find_print(db: Database, caller: Caller, token: str) -> tuple[str, str, list[Document]]:
    """Its file name, its report and its documents."""
    asked = await visible_print(db, caller, token)
    if asked is None:
        raise not_found("This print")
    definition = await _printing(db, caller, asked.conversion_key)
    rows = await named_documents(db, caller.reach, asked.document_ids)
    return file_name(asked.name, "pdf"), definition.report or "", rows


async def visible_print(db: Database, caller: Caller, token: str) -> PrintRow | None:
    asked = await db.first(prints.by_token(caller.tenant_id, token)) if token.isprintable() else None
    if asked is None:
        return None
    visible = await db.one(prints.count_visible(caller.reach, asked.document_ids))
    definition = await db.first(conversions.by_key(caller.reach, asked.conversion_key))
    return asked if definition and visible == len(asked.document_ids) else None


async def _printing(db: Database, caller: Caller, key: str) -> ConversionRow:
    definition = await usable(db, caller.reach, key, "conversion")
    if definition.type is not ConversionType.PRINT:
        raise invalid(f"{key} does not print. That needs a conversion of type PRINT.", "conversion")
    return definition


async def _check_printable(
    db: Database, caller: Caller, definition: ConversionRow, rows: Sequence[Document], ids: Sequence[int]
) -> None:
    printable = set(await db.all(finding.among(finding.sources_of(caller.reach, definition, Match()), ids)))
    faults = []
    for row in rows:
        path = ("documentIds", ids.index(row.id))
        if row.kind != definition.source_kind:
            message = (
                f"{row.number} is of kind {row.kind}, and {definition.key} prints {definition.source_kind}."
            )
            faults.append(Fault(Reason.NOT_FOUND, message, path, row.id))
        elif row.id not in printable:
            faults.append(
                Fault(Reason.CRITERIA_NOT_MET, criteria_message(row.number, row.status), path, row.id)
            )
    if faults:
        raise Refusal(*faults)


async def _remember(db: Database, caller: Caller, key: str, ids: Sequence[int], name: str) -> Print:
    token = secrets.token_urlsafe(16)
    await db.run(prints.add(PrintRow(token, caller.tenant_id, key, list(ids), name)))
    return Print(token, file_name(name, "pdf"), len(ids))
