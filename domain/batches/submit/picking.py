"""Loading what a selection names."""

import datetime as dt
from collections import defaultdict
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from decimal import Decimal
from functools import cache
from operator import attrgetter
from typing import NamedTuple

from db.batches import batch_lines
from db.core.session import Session
from db.documents import document_lines, open_documents, sources
from db.model.access import Reach
from db.model.codes import Reason
from db.model.conditions import Match
from db.model.conversions import ConversionRow
from db.model.sources import OpenLine, SourceHead
from domain.basics.errors import NO_ACCESS, Fault, Path
from domain.basics.wording import criteria_message
from domain.batches.obstacles import dated_before
from domain.batches.submit.selection import ChangedLine, Choice, Line, Picked, Selection, choose
from domain.conversions import filters, spelling


async def match_of(
    session: Session, reach: Reach, definition: ConversionRow, selection: Selection, *path: str
) -> Match | None:
    """What a select-all looks for. Refuses a selection that a slip in spelling would widen or empty."""
    kind, wanted = definition.source_kind, selection.all_matching
    await spelling.check_attributes(session, reach, kind, definition.criteria, *path, "conversion")
    if wanted is None:
        return None
    match = await filters.resolve(session, reach, kind, wanted, *path, "allMatching")
    await spelling.check_place(session, reach, wanted, *path, "allMatching")
    await spelling.check_numbers(session, reach, kind, wanted, *path, "allMatching", "numbers")
    match = replace(match, excluded_ids=tuple(selection.excluded_ids))
    await spelling.check_exclusions(session, reach, definition, match, *path, "allMatching")
    return match


async def load_heads(
    session: Session, reach: Reach, definition: ConversionRow, ids: Sequence[int], *, lock: bool
) -> dict[int, SourceHead]:
    reading = sources.heads(SourceHead, reach, definition.source_kind, definition.criteria, ids, lock=lock)
    return {head.id: head for head in await session.all(reading)}


async def screen(
    session: Session,
    reach: Reach,
    definition: ConversionRow,
    selection: Selection,
    latest: Callable[[str], dt.date],
    *path: str,
    lock: bool,
) -> tuple[list[Picked], list[Fault]]:
    """The hand-picked records that may be converted, oldest first, and a fault for each of the others."""
    line_ids = [pick.line_id for pick in selection.lines]
    owners = await session.all(document_lines.owners(line_ids)) if line_ids else []
    item_of = {owner.line_id: owner.item for owner in owners}
    owner_of = {owner.line_id: owner.document_id for owner in owners}
    ids = {*selection.document_ids, *owner_of.values()}
    heads = await load_heads(session, reach, definition, list(ids), lock=lock)

    picked: dict[int, Picked] = {}
    rejected: dict[object, Fault] = {}
    latest_of = cache(latest)

    def accepts(head: SourceHead, *place: str | int) -> bool:
        fault = dated_before(head.number, head.date, latest_of(head.company))
        if not head.meets_criteria:
            fault = Fault(Reason.CRITERIA_NOT_MET, criteria_message(head.number, head.status))
        if fault:
            rejected.setdefault(head.id, replace(fault, path=(*path, *place), document_id=head.id))
        return fault is None

    for position, document_id in enumerate(selection.document_ids):
        if (head := heads.get(document_id)) is None:
            message = f"This {definition.source_kind} {NO_ACCESS}"
            rejected[document_id] = Fault(
                Reason.NOT_FOUND, message, (*path, "documentIds", position), document_id
            )
        elif accepts(head, "documentIds", position):
            picked[document_id] = Picked(head)

    quantities: defaultdict[int, dict[int, Decimal | None]] = defaultdict(dict)
    for position, (line_id, quantity) in enumerate(selection.lines):
        if (head := heads.get(owner_of.get(line_id, 0))) is None:
            message = f"This line {NO_ACCESS}"
            rejected["line", line_id] = Fault(
                Reason.NOT_FOUND, message, (*path, "lines", position), line_id=line_id
            )
        elif accepts(head, "lines", position):
            record = picked.setdefault(head.id, Picked(head, whole=definition.whole_document))
            record.lines, record.items[line_id] = quantities[head.id], item_of[line_id]
            quantities[head.id][line_id] = None if definition.whole_document else quantity
    return sorted(picked.values(), key=attrgetter("head.date", "head.id")), list(rejected.values())


async def are_taken_whole(session: Session, pool_field: str, records: Sequence[Picked]) -> bool:
    """Whether `choose` would take all that each has available, and find nothing to report."""
    if any(record.lines for record in records):
        return False
    ids = [record.head.id for record in records]
    return not await session.one(open_documents.is_any_exhausted(pool_field, ids))


class Lowered(NamedTuple):
    """A line that joined with an earlier part and is now picked for less. The smaller wins, in any order."""

    line: batch_lines.Joined
    document_id: int
    quantity: Decimal


@dataclass(slots=True)
class Chosen:
    choices: list[Choice[OpenLine]] = field(default_factory=list)
    changed: list[ChangedLine] = field(default_factory=list)
    lowered: list[Lowered] = field(default_factory=list)


async def choose_lines(
    session: Session,
    pool_field: str,
    records: Sequence[Picked],
    *,
    seen: Mapping[int, Decimal | None] = {},
    joining: Sequence[int] = (),
) -> Chosen:
    """The records' lines, in running order. Those already in one of the `joining` batches are left out."""
    whole_ids = [record.head.id for record in records if record.whole]
    single_ids = [line_id for record in records if not record.whole for line_id in record.lines]
    lines = await session.all(sources.lines(OpenLine, pool_field, whole_ids, single_ids))
    earlier = (
        await session.all(batch_lines.already_in(joining, [line.id for line in lines])) if joining else []
    )
    joined = {line.line_id: line for line in earlier}
    by_record: defaultdict[int, list[OpenLine]] = defaultdict(list)
    begun = set()
    for line in sorted(lines, key=attrgetter("number")):
        if line.id in joined:
            begun.add(line.document_id)
        else:
            by_record[line.document_id].append(line)

    chosen = Chosen()
    for record in records:
        for line_id in record.lines.keys() & joined.keys():
            if 0 < (asked := record.lines[line_id] or 0) < joined[line_id].requested_quantity:
                chosen.lowered.append(Lowered(joined[line_id], record.head.id, Decimal(asked)))
        choices = choose(record, by_record[record.head.id], seen, chosen.changed)
        if record.head.id in begun:  # an earlier part took what it had, so it is not a record with nothing
            choices = [each for each in choices if not each.fault or each.line.id in record.lines]
        chosen.choices += choices
    return chosen


def unavailable(choices: Sequence[Choice[Line]], selection: Selection, *path: str) -> list[Fault]:
    """The faults among the choices, each with the path of the pick that led to it."""
    faults = [choice.fault for choice in choices if choice.fault]
    if not faults:
        return []
    by_line: dict[int | None, Path] = {pick.line_id: ("lines", n) for n, pick in enumerate(selection.lines)}
    by_record: dict[int | None, Path] = {
        document_id: ("documentIds", n) for n, document_id in enumerate(selection.document_ids)
    }
    return [
        replace(
            fault,
            path=(*path, *(by_line.get(fault.line_id) or by_record[fault.document_id])),
        )
        for fault in faults
    ]
