"""Loading sources with all that composing their targets needs, for a chunk or for a preview."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from decimal import Decimal
from operator import attrgetter

from db.core import locks
from db.core.session import Session
from db.documents import document_lines, documents, lineage, sources
from db.model.access import Reach
from db.model.batches import BatchRow
from db.model.codes import DocumentStatus
from db.model.documents import ZERO, Document, Line
from db.model.sources import Source, SourceLine
from domain.conversions.usable import Converting
from domain.documents.composing import history, sharing, terms


async def load_sources(
    session: Session, reach: Reach, conversion: Converting, ids: Sequence[int], batch: BatchRow | None = None
) -> dict[int, Source]:
    """In the order of `ids`. For a batch they are locked, and their lines tell its share and room."""
    definition = conversion.definition
    previewed, batch_id = (batch.previewed, batch.id) if batch else (None, 0)
    reading = sources.heads(
        Source,
        reach,
        definition.source_kind,
        definition.criteria,
        ids,
        lock=bool(batch),
        previewed=previewed,
        target_kind=conversion.target_kind,
    )
    unordered = {source.id: source for source in await session.all(reading)}
    found = {i: unordered[i] for i in ids if i in unordered}
    if batch and len(found) < len(ids):
        await session.run(locks.deleted_sources(batch.id))
    lines = await session.all(sources.lines(SourceLine, conversion.field, list(found), batch_id=batch_id))
    for line in sorted(lines, key=attrgetter("number")):
        found[line.document_id].lines.append(line)
    for source in found.values():
        terms.fill_in(source, conversion.target_kind)

    shared = (source for source in found.values() if sharing.has_shared_amounts(source))
    if begun := [source for source in shared if any(line.has_parts for line in source.lines)]:
        await _load_history(session, reach.tenant_id, conversion.field, begun)
    if batch and conversion.rival_fields:
        await session.run(locks.rival_routes(reach.tenant_id, conversion.target_kind))
        await load_room(session, conversion, found.values(), {})
    return found


async def _load_history(session: Session, tenant_id: int, field: str, begun: Sequence[Source]) -> None:
    async def made_from(lines: Sequence[Line], counts: Callable[[Document], bool]) -> history.StandingTargets:
        made = await session.all(document_lines.by_sources(Reach(tenant_id), [line.id for line in lines]))
        owners = await session.all(
            documents.by_ids(Reach(tenant_id), list({line.document_id for line in made}))
        )
        return history.StandingTargets(
            {d.id: d for d in owners if d.status is not DocumentStatus.VOID and counts(d)}, made
        )

    own_lines = [line for source in begun for line in source.lines]
    targets = await made_from(own_lines, lambda target: target.source_field == field)
    credits = await made_from(targets.lines, lambda credit: credit.rebills)
    for source in begun:
        history.note_parts(source, targets, credits)


async def load_room(
    session: Session, conversion: Converting, found: Iterable[Source], unwritten: Mapping[int, Decimal]
) -> dict[int, int]:
    """Lines with one origin share its room, in running order. Returns the origin of each line.

    `unwritten` is what a preview's earlier chunks have taken of each origin.
    """
    lines = [line for source in found for line in source.lines]
    reading = lineage.room([line.id for line in lines], conversion.target_kind, conversion.rival_fields)
    rooms = await session.all(reading)
    origins = {room.line_id: room.origin_id for room in rooms}
    left = {room.origin_id: room.quantity - unwritten.get(room.origin_id, 0) for room in rooms}
    for line in lines:
        if (origin := origins.get(line.id)) is not None:
            line.room = max(left[origin], ZERO)
            left[origin] -= min(line.room, line.reserved or line.available)
    return origins
