"""Loading what has a say in a source's next part: its standing parts, and its items' rates."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Mapping, Sequence
from decimal import Decimal
from operator import attrgetter

from db.core.session import Session
from db.documents import document_lines, documents, drops, sources
from db.model.access import Reach
from db.model.codes import DocumentStatus
from db.model.documents import Document
from db.model.kinds import INVOICE
from db.model.sources import Source, SourceLine
from db.setup import item_rates
from domain.documents.composing import history
from domain.documents.rates.sale import ItemRates
from domain.documents.rates.settling import has_open_rates


async def load_with_lines(
    session: Session, tenant_id: int, kind: str, field: str, ids: Sequence[int]
) -> dict[int, Source]:
    """Those of the documents that are of the kind, in the order of `ids` and whatever the criteria say."""
    reading = sources.heads(Source, Reach(tenant_id), kind, (), ids, lock=False, target_kind=INVOICE)
    found = {source.id: source for source in await session.all(reading)}
    lines = await session.all(sources.lines(SourceLine, field, list(found))) if found else []
    for line in sorted(lines, key=attrgetter("number")):
        found[line.document_id].lines.append(line)
    return {i: found[i] for i in ids if i in found}


async def load_item_rates(
    session: Session, tenant_id: int, found: Iterable[Source]
) -> Mapping[str, ItemRates]:
    """By company."""
    rates: defaultdict[str, dict[tuple[str, str | None], Decimal]] = defaultdict(dict)
    asking = (source for source in found if source.has_item_rates and has_open_rates(source))
    if items := {item_rates.Item(source.company, line.item) for source in asking for line in source.lines}:
        for rate in await session.all(item_rates.of_items(tenant_id, list(items))):
            rates[rate.company][rate.item, rate.country] = rate.tax_percent
    return rates


async def load_history(session: Session, tenant_id: int, field: str, begun: Sequence[Source]) -> None:
    async def made_from(
        line_ids: Sequence[int], counts: Callable[[Document], bool]
    ) -> history.StandingTargets:
        made = await session.all(document_lines.by_sources(Reach(tenant_id), line_ids))
        owners = await session.all(
            documents.by_ids(Reach(tenant_id), list({line.document_id for line in made}))
        )
        return history.StandingTargets(
            {d.id: d for d in owners if d.status is not DocumentStatus.VOID and counts(d)}, made
        )

    own_lines = [line_id for source in begun for line_id in history.line_ids(source)]
    targets = await made_from(own_lines, lambda target: target.source_field == field)
    credits = await made_from([line.id for line in targets.lines], lambda credit: credit.rebills)
    sending = [each.id for each in begun if each.batch_id and any(line.dropped for line in each.lines)]
    if any(line.taken_back for source in begun for line in source.lines):
        sending += targets.documents
    sent = {each.document_id: each for each in await session.all(drops.sent_by(sending))} if sending else {}
    if sent:
        credits = history.with_sent_back(credits, targets, sent.values())
    for source in begun:
        if source.id in sent and sent[source.id].field == field:
            source.sent_back = sent[source.id]
        history.note_parts(source, targets, credits)
