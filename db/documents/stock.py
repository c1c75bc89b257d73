"""Stock on hand, by branch and item."""

from collections.abc import Sequence
from dataclasses import dataclass
from decimal import Decimal
from typing import Any, NamedTuple

from sqlalchemy import Text, any_, select
from sqlalchemy.dialects.postgresql import ARRAY

from db.core import scope
from db.core.statement import Compiled, Rows, Statement, sql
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


class Amount(NamedTuple):
    item: str
    quantity: Decimal


_VISIBLE = Compiled(
    select(stock.c.item, stock.c.on_hand).where(
        scope.in_reach(stock),
        stock.c.tenant_id == scope.tenant_id,
        stock.c.company == scope.parameter("company", Text),
        stock.c.branch == scope.parameter("branch", Text),
        stock.c.item == any_(scope.parameter("items", ARRAY(Text))),
    )
)


def levels(reach: Reach, company: str, branch: str, items: Sequence[str]) -> Statement[Level]:
    return _VISIBLE(**reach.values, company=company, branch=branch, items=items).returning(Level)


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
