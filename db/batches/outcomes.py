"""What a batch's documents come to, and what stock it lacks. Each reads only that batch's own rows."""

from collections.abc import Sequence
from dataclasses import dataclass
from decimal import Decimal

from sqlalchemy import and_, any_, func, select

from db import tables
from db.core import scope
from db.core.paging import Listing
from db.core.plans import looked_up, only_filtering
from db.core.statement import Compiled, Statement
from db.documents import pools
from db.documents.document_lines import is_negative
from db.model.access import Reach
from db.model.codes import DocumentStatus, LineStatus, Reason

_batch, _ended, _source = tables.batches.c, tables.batch_lines.c, tables.document_lines.c
_document, _stock, _definition = tables.documents.c, tables.stock.c, tables.conversions.c


@dataclass(slots=True)
class Total:
    batch_id: int
    currency: str
    documents: int
    void_documents: int
    net_amount: Decimal
    tax_amount: Decimal


_stands = _document.status != DocumentStatus.VOID
_TOTALS = Compiled(
    select(
        _document.batch_id,
        _document.currency,
        func.count().filter(_stands),
        func.count().filter(~_stands),
        *(pools.or_zero(func.sum(amount).filter(_stands)) for amount in (_document.net, _document.tax)),
    )
    .where(_document.batch_id == any_(scope.ids), scope.sees_document)
    .group_by(_document.batch_id, _document.currency)
    .order_by(_document.currency)
)


def totals(reach: Reach, batch_ids: Sequence[int]) -> Statement[Total]:
    return _TOTALS(**reach.values, ids=batch_ids).returning(Total)


@dataclass(slots=True)
class Shortage:
    item: str
    lines: int
    needed: Decimal
    on_hand: Decimal | None


_checks_stock = select(_definition.checks_stock).where(
    _definition.tenant_id == _batch.tenant_id, _definition.key == _batch.conversion_key
)
_on_hand = select(_stock.on_hand).where(
    looked_up(_stock.item, _ended.item),
    *(_stock[name] == _batch[name] for name in ("tenant_id", "company", "branch")),
)
_with_sources = tables.batches.join(tables.batch_lines, looked_up(_ended.batch_id, _batch.id)).join(
    tables.document_lines, looked_up(_source.id, _ended.line_id)
)
_takes_stock = and_(_source.stocked, ~is_negative)
# What was converted or reserved since is no longer needed.
_needed = func.least(_ended.requested_quantity - _ended.processed_quantity, pools.available)
_SHORT = (
    select(
        _batch.id,
        _ended.item,
        func.count().label("lines"),
        func.sum(_needed).label("needed"),
        _on_hand.scalar_subquery().label("on_hand"),
    )
    .select_from(pools.with_pool(_with_sources, _batch.pending_quantity_field))
    .where(
        only_filtering(_batch.failed_lines + _batch.short_lines > 0, _checks_stock.scalar_subquery()),
        (_ended.reason == Reason.NO_STOCK) | (_ended.reason == Reason.PARTLY_CONVERTED),
        _ended.status != LineStatus.PENDING,
        only_filtering(_takes_stock, _source.item == _ended.item),
        _needed > 0,
    )
    .group_by(_batch.id, _ended.item)
    .subquery()
)


def shortages() -> Listing[Shortage]:
    short = _SHORT.c
    query = select(short.item, short.lines, short.needed, short.on_hand)
    return Listing(query, Shortage, [short.item], parent=short.id)
