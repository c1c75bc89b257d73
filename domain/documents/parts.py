"""Loading what has a say in a source's next part: its standing parts, and its items' rates."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Mapping, Sequence
from decimal import Decimal

from db.core.session import Session
from db.documents import document_lines, documents
from db.model.access import Reach
from db.model.codes import DocumentStatus
from db.model.documents import Document
from db.model.sources import Source
from db.setup import item_rates
from domain.documents.composing import history
from domain.documents.rates.sale import ItemRates
from domain.documents.rates.settling import has_open_rates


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
    for source in begun:
        history.note_parts(source, targets, credits)
