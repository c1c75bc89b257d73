"""Stock on hand, by branch and item."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from decimal import Decimal
from typing import Any, NamedTuple

from sqlalchemy import Text, any_, select, true
from sqlalchemy.dialects.postgresql import ARRAY

from db.core import scope
from db.core.paging import Listing
from db.core.plans import only_filtering, unindexed, unindexed_code
from db.core.rows import columns
from db.core.statement import Compiled, Proviso, Rows, Statement, sql
from db.documents.conditions import mentions
from db.model.access import Reach
from db.model.documents import ZERO
from db.tables import stock


class Store(NamedTuple):
    tenant_id: int
    company: str
    branch: str


@dataclass(slots=True)
class Level:
    item: str
    on_hand: Decimal


@dataclass(slots=True)
class PlacedLevel(Level):
    company: str
    branch: str


class Amount(NamedTuple):
    item: str
    quantity: Decimal


_VISIBLE = Compiled(
    select(*columns(PlacedLevel, stock)).where(
        scope.in_reach(stock),
        stock.c.tenant_id == scope.tenant_id,
        stock.c.company == scope.parameter("company", Text),
        stock.c.branch == scope.parameter("branch", Text),
        stock.c.item == any_(scope.parameter("items", ARRAY(Text))),
    )
)


def levels(reach: Reach, company: str, branch: str, items: Sequence[str]) -> Statement[PlacedLevel]:
    return _VISIBLE(**reach.values, company=company, branch=branch, items=items).returning(PlacedLevel)


def of_branch(reach: Reach, company: str, branch: str, search: str | None) -> Listing[PlacedLevel]:
    query = select(*columns(PlacedLevel, stock)).where(
        unindexed(stock.c.tenant_id) == scope.tenant_id,
        unindexed_code(stock.c.company) == company,
        unindexed_code(stock.c.branch) == branch,
        only_filtering(scope.in_reach(stock), mentions(search, stock.c.item) if search else true()),
    )
    return Listing(query, PlacedLevel, [unindexed_code(stock.c.item)], reach.values)


def of_documents(document_ids: Sequence[int]) -> Statement[tuple[int, str, Decimal]]:
    """The document and item of each stocked line, with what its branch has on hand."""
    return sql(
        """select d.id, l.item, coalesce((select on_hand from stock s where s.item = l.item
            and (s.tenant_id, s.company, s.branch) = (d.tenant_id, d.company, d.branch)), 0)
        from documents d join document_lines l on l.document_id = any(array[d.id])
        where d.id = any($ids) and l.stocked""",
        ids=document_ids,
    )


def lock(store: Store, items: Sequence[str]) -> Statement[Level]:
    return sql(
        """select item, on_hand from stock
        where item = any($items) and (tenant_id, company, branch) = ($tenant_id, $company, $branch)
        order by item for update""",
        **store._asdict(),
        items=items,
    ).returning(Level)


def _adding(store: Store, amounts: Mapping[str, Decimal], returning: str) -> Statement[Any]:
    return sql(
        f"""insert into stock (item, tenant_id, company, branch, on_hand)
        select item, $tenant_id, $company, $branch, quantity from $amounts a
        on conflict (item, tenant_id, company, branch) do update
            set on_hand = stock.on_hand + excluded.on_hand
        returning {returning}""",
        **store._asdict(),
        amounts=Rows(Amount, sorted(amounts.items())),
    )


def lock_creating(store: Store, items: Sequence[str]) -> Statement[Level]:
    """As `lock`, but an item without a record gets one at zero."""
    return _adding(store, dict.fromkeys(items, ZERO), "item, on_hand").returning(Level)


def add(store: Store, amounts: Mapping[str, Decimal]) -> Proviso:
    """Always holds. It is a proviso for the sake of the lock order."""
    return Proviso(_adding(store, amounts, "true as holds"), len(amounts))


_MOVE = """update stock s set on_hand = s.on_hand + m.quantity
    from (select *, $tenant_id::int as tenant_id, $company::text as company, $branch::text as branch
        from $moves m offset 0) m
    where s.item = any(array[m.item])
        and (s.tenant_id, s.company, s.branch) = (m.tenant_id, m.company, m.branch)"""


def move(store: Store, moves: Sequence[Amount]) -> Statement[Any]:
    """Add to locked records, at most once an item."""
    return sql(_MOVE, **store._asdict(), moves=Rows(Amount, moves))


class _Taking(NamedTuple):
    item: str
    quantity: Decimal
    needed: Decimal
    covered: Decimal


_TAKE = f"""{_MOVE} and s.on_hand + m.quantity >= 0
    returning least(s.on_hand - m.quantity, m.needed) = m.covered as holds"""


def take(
    store: Store, needed: Mapping[str, Decimal], supposed: Mapping[str, Decimal], moves: Mapping[str, Decimal]
) -> Proviso:
    """Moves the stock, provided that it covers as much of each need as the `supposed` levels do."""
    takings = [
        (item, moves.get(item, ZERO), needed[item], min(level, needed[item]))
        for item, level in sorted(supposed.items())  # the lock order
    ]
    return Proviso(sql(_TAKE, **store._asdict(), moves=Rows(_Taking, takings)), len(takings))


def has_no_record(store: Store, items: Sequence[str]) -> Proviso:
    recorded = sql(
        """select true as holds from stock
        where item = any($items) and (tenant_id, company, branch) = ($tenant_id, $company, $branch)""",
        **store._asdict(),
        items=items,
    )
    return Proviso(recorded, 0)
