"""Loading sources with all that composing their targets needs, for a chunk or for a preview."""

import datetime as dt
from collections import defaultdict
from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from decimal import Decimal
from operator import attrgetter

from db.core import locks
from db.core.session import Session
from db.documents import document_lines, documents, lineage, sources
from db.model.access import Place, Reach
from db.model.batches import BatchRow
from db.model.codes import DocumentStatus
from db.model.documents import ZERO, Document, Line
from db.model.kinds import BOOKED, DELIVERY_NOTE
from db.model.sources import Source, SourceLine
from db.setup import exchange_rates, item_rates
from domain.batches import named_returns
from domain.conversions import crediting
from domain.conversions.usable import Converting
from domain.documents.composing import compose, history, payments, sharing, terms
from domain.documents.credits.loading import load_credits
from domain.documents.rates.sale import ItemRates
from domain.documents.rates.settling import has_open_rates


async def load_sources(
    session: Session,
    reach: Reach,
    conversion: Converting,
    ids: Sequence[int],
    target_date: dt.date,
    batch: BatchRow | None = None,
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

    await _load_late_payments(session, reach.tenant_id, found)
    own_terms: Collection[Source] = found.values()
    if crediting.credits_invoices(definition):
        await load_credits(session, reach.tenant_id, own_terms)
    elif crediting.credits_returns(definition):
        own_terms = [source for source in found.values() if not source.original_number]
        if named := [source for source in found.values() if source.original_number]:
            await named_returns.load_invoices(session, named, _reach_of(batch) if batch else reach)

    in_parts = (source for source in own_terms if any(line.has_parts for line in source.lines))
    if begun := [each for each in in_parts if _depends_on_parts(each)]:
        await _load_history(session, reach.tenant_id, conversion.field, begun)
    rates = await _load_item_rates(session, reach.tenant_id, own_terms)
    foreign = [each for each in own_terms if terms.takes_company_rate(each, conversion.target_kind)]
    exchange = await _load_exchange_rates(session, reach.tenant_id, foreign, target_date)
    for source in own_terms:
        exchange_rate = exchange.get((source.company, source.currency))
        terms.fill_in(source, conversion.target_kind, rates[source.company], exchange_rate)
    if batch and conversion.rival_fields:
        await session.run(locks.rival_routes(reach.tenant_id, conversion.target_kind))
        await load_room(session, conversion, found.values(), {})
    return found


def _reach_of(batch: BatchRow) -> Reach:
    """That of whoever submitted it, within its company."""
    if batch.reached_branches is None:
        return Reach(batch.tenant_id)
    return Reach(batch.tenant_id, places=tuple(Place(batch.company or "", x) for x in batch.reached_branches))


async def _load_late_payments(session: Session, tenant_id: int, found: Mapping[int, Source]) -> None:
    """A made document cannot change, so what its orders were paid since is added whenever it is converted."""
    made = [i for i, each in found.items() if each.batch_id and not (each.prepaid or each.kind in BOOKED)]
    links = await session.all(lineage.paid_since(made)) if made else []
    paid: defaultdict[int, list[tuple[Source, Decimal]]] = defaultdict(list)
    for field, kind in {(link.field, link.kind) for link in links}:
        own = [link for link in links if (link.field, link.kind) == (field, kind)]
        reading = sources.heads(Source, Reach(tenant_id), kind, (), [link.id for link in own], lock=False)
        origins = {origin.id: origin for origin in await session.all(reading)}
        lines = await session.all(sources.lines(SourceLine, field, list(origins)))
        for line in sorted(lines, key=attrgetter("number")):
            origins[line.document_id].lines.append(line)
        await _load_late_payments(session, tenant_id, origins)
        await _load_history(session, tenant_id, field, list(origins.values()))
        rates = await _load_item_rates(session, tenant_id, origins.values())
        for origin in origins.values():  # what another system has billed of it is taxed as its parts are
            terms.fill_in(origin, DELIVERY_NOTE, rates[origin.company])
        for link in own:
            paid[link.target_id].append((origins[link.id], compose.billed_elsewhere(origins[link.id])))
    for target_id, each in paid.items():
        payments.catch_up(found[target_id], each)


def _depends_on_parts(source: Source) -> bool:
    is_foreign = source.issuer.currency not in (None, source.currency)
    return sharing.has_shared_amounts(source) or has_open_rates(source) or is_foreign


async def _load_exchange_rates(
    session: Session, tenant_id: int, foreign: Sequence[Source], day: dt.date
) -> Mapping[tuple[str, str], Decimal]:
    """By company and currency."""
    if not foreign:
        return {}
    wanted = {exchange_rates.Wanted(source.company, source.currency) for source in foreign}
    rates = await session.all(exchange_rates.on_day(tenant_id, list(wanted), day))
    return {(each.company, each.currency): each.rate for each in rates}


async def _load_item_rates(
    session: Session, tenant_id: int, found: Iterable[Source]
) -> Mapping[str, ItemRates]:
    """By company."""
    rates: defaultdict[str, dict[tuple[str, str | None], Decimal]] = defaultdict(dict)
    asking = (source for source in found if source.has_item_rates and has_open_rates(source))
    if items := {item_rates.Item(source.company, line.item) for source in asking for line in source.lines}:
        for rate in await session.all(item_rates.of_items(tenant_id, list(items))):
            rates[rate.company][rate.item, rate.country] = rate.tax_percent
    return rates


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
