"""Stock on hand, by branch and item."""

from collections.abc import Sequence
from dataclasses import dataclass
from decimal import Decimal
from typing import Any, NamedTuple

from sqlalchemy import Text, any_, select, true
from sqlalchemy.dialects.postgresql import ARRAY

from db.core import scope
from db.core.paging import Listing
from db.core.plans import only_filtering, unindexed, unindexed_code
from db.core.rows import columns
from db.core.statement import Compiled, Rows, Statement, sql
from db.documents.conditions import mentions
from db.model.access import Reach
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


def lock(store: Store, items: Sequence[str]) -> Statement[Level]:
    return sql(
        """select item, on_hand from stock
        where item = any($items) and (tenant_id, company, branch) = ($tenant_id, $company, $branch)
        order by item for update""",
        **store._asdict(),
        items=items,
    ).returning(Level)


def lock_creating(store: Store, items: Sequence[str]) -> Statement[Level]:
    """As `lock`, but an item without a record gets one at zero."""
    return sql(
        """insert into stock (item, tenant_id, company, branch, on_hand)
        select item, $tenant_id, $company, $branch, 0 from unnest($items::text[]) item
        order by item collate "C"
        on conflict (item, tenant_id, company, branch) do update set on_hand = stock.on_hand
        returning item, on_hand""",
        **store._asdict(),
        items=items,
    ).returning(Level)


def move(store: Store, moves: Sequence[Amount]) -> Statement[Any]:
    """Add to locked records, at most once an item."""
    return sql(
        """update stock s set on_hand = s.on_hand + m.quantity
        from (select *, $tenant_id::int as tenant_id, $company::text as company, $branch::text as branch
            from $moves m offset 0) m
        where s.item = any(array[m.item])
            and (s.tenant_id, s.company, s.branch) = (m.tenant_id, m.company, m.branch)""",
        **store._asdict(),
        moves=Rows(Amount, moves),
    )
