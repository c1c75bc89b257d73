"""Loading sources with all that composing their targets needs, for a chunk or for a preview."""

import datetime as dt
from collections import defaultdict
from collections.abc import Collection, Iterable, Mapping, Sequence
from decimal import Decimal
from operator import attrgetter

from db.batches import confirmations
from db.core import locks
from db.core.session import Session
from db.documents import lineage, signed_days, sources, taken_stock
from db.model.access import Place, Reach
from db.model.batches import BatchRow
from db.model.confirmations import ConfirmationRow, Rest
from db.model.documents import ZERO
from db.model.kinds import BOOKED, DELIVERY_NOTE
from db.model.sources import Source, SourceLine
from db.setup import exchange_rates
from domain.batches import named_returns
from domain.conversions import crediting, restocking
from domain.conversions.usable import Converting
from domain.documents import parts
from domain.documents.composing import compose, payments, sharing, terms
from domain.documents.corrections.allowances import allow_for_refunds
from domain.documents.credits.loading import load_credits
from domain.documents.dropping import rests
from domain.documents.rates.settling import has_open_rates


async def load_sources(
    session: Session,
    reach: Reach,
    conversion: Converting,
    ids: Sequence[int],
    target_date: dt.date,
    batch: BatchRow | None = None,
    confirmed: Iterable[ConfirmationRow] = (),
) -> dict[int, Source]:
    """In the order of `ids`. For a batch they are locked, and their lines tell its share and room.

    A batch has its confirmations stored, and a preview gives its own as `confirmed`.
    """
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
    if batch and batch.is_confirmed:
        confirmed = await session.all(confirmations.of_batch(batch.id, list(found)))
    for confirmation in confirmed:
        if confirmation.source_id in found:
            found[confirmation.source_id].confirmation = confirmation

    if definition.source_kind == DELIVERY_NOTE:
        await _load_signed_days(session, conversion.field, lines)
    await _load_late_payments(session, reach.tenant_id, found)
    own_terms: Collection[Source] = found.values()
    if crediting.credits_invoices(definition):
        await load_credits(session, reach.tenant_id, own_terms)
    elif crediting.credits_returns(definition):
        own_terms = [source for source in found.values() if not source.original_number]
        if named := [source for source in found.values() if source.original_number]:
            await named_returns.load_invoices(session, named, _reach_of(batch) if batch else reach)

    if batch and crediting.restocks(definition, batch.options):
        await _load_taken_stock(session, found.values())

    in_parts = (
        source
        for source in own_terms
        if source.corrections or any(x.has_parts or x.dropped for x in source.lines)
    )
    if begun := [each for each in in_parts if _depends_on_parts(each)]:
        await parts.load_history(session, reach.tenant_id, conversion.field, begun)
    rates = await parts.load_item_rates(session, reach.tenant_id, own_terms)
    foreign = [each for each in own_terms if terms.takes_company_rate(each, conversion.target_kind)]
    exchange = await _load_exchange_rates(session, reach.tenant_id, foreign, target_date)
    for source in own_terms:
        source.company_rates = exchange.get(source.id)
        terms.fill_in(source, conversion.target_kind, rates[source.company], target_date)
        source.keeps_charges = conversion.withholds_charges
        if source.corrections:
            allow_for_refunds(source)
    if batch and conversion.rival_fields:
        await session.run(locks.rival_routes(reach.tenant_id, conversion.target_kind))
        await load_room(session, conversion, found.values(), {})
    if wanted := [rest for rest in rests_of(found.values()) if rest.how.gives_back]:
        own = {rest.source_id: found[rest.source_id] for rest in wanted}
        faults = await rests.obstacles(
            session, reach.tenant_id, conversion.field, own, wanted, lock=bool(batch)
        )
        for source_id, fault in faults.items():
            found[source_id].rest_obstacle = fault.code, fault.message
    return found


def rests_of(found: Iterable[Source]) -> list[Rest]:
    """Those that their confirmations want dropped."""
    return [rest for source in found if source.confirmation and (rest := source.confirmation.to_drop)]


async def _load_signed_days(session: Session, field: str, lines: Sequence[SourceLine]) -> None:
    if begun := {line.id: line for line in lines if line.has_parts}:
        for line_id, day in await session.all(signed_days.of_rebilled(field, list(begun))):
            begun[line_id].signed_day = day


async def _load_taken_stock(session: Session, found: Collection[Source]) -> None:
    """For the invoices among the sources, and for those that they name."""
    credited = [*found, *(invoice for source in found for invoice, _ in source.invoices)]
    if invoices := list(filter(restocking.may_follow_a_taker, credited)):
        line_ids = list({line.id for invoice in invoices for line in invoice.lines})
        taken = set(await session.all(taken_stock.taken_earlier(line_ids)))
        for invoice in invoices:
            invoice.taken_earlier = taken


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
        await parts.load_history(session, tenant_id, field, list(origins.values()))
        rates = await parts.load_item_rates(session, tenant_id, origins.values())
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
) -> Mapping[int, dict[dt.date, Decimal]]:
    """By the id of the source, and by month."""
    if not foreign:
        return {}
    wanted = {exchange_rates.Wanted(source.company, source.currency) for source in foreign}
    rates: defaultdict[tuple[str, str], dict[dt.date, Decimal]] = defaultdict(dict)
    for each in await session.all(exchange_rates.up_to(tenant_id, list(wanted), day)):
        rates[each.company, each.currency][each.month] = each.rate
    return {source.id: rates[source.company, source.currency] for source in foreign}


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
