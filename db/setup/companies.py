"""Companies and their branches."""

from collections.abc import Collection
from typing import Any, NamedTuple

from sqlalchemy import Text, column, func, null, or_, select
from sqlalchemy.dialects.postgresql import ARRAY

from db.core import scope
from db.core.rows import columns
from db.core.statement import Compiled, Rows, Statement, sql
from db.core.whole_rows import upsert
from db.model.access import Reach
from db.model.setup import CompanyRow
from db.tables import branches, companies


class Branch(NamedTuple):
    company: str
    branch: str


_own_branches = select(branches.c.branch).where(
    branches.c.tenant_id == scope.tenant_id, branches.c.company == companies.c.code, scope.in_reach(branches)
)
_VISIBLE = Compiled(
    select(
        *columns(
            CompanyRow,
            companies,
            branches=func.array(_own_branches.order_by(branches.c.branch).scalar_subquery()),
        )
    )
    .where(companies.c.tenant_id == scope.tenant_id)
    .where(or_(scope.covers(companies.c.code, null()), _own_branches.exists()))
    .order_by(companies.c.code)
)


def visible(reach: Reach) -> Statement[CompanyRow]:
    return _VISIBLE(**reach.values).returning(CompanyRow)


def save(tenant_id: int, company: CompanyRow) -> Statement[Any]:
    return upsert(companies, company, tenant_id=tenant_id)


def name_companies(tenant_id: int, codes: Collection[str]) -> Statement[Any]:
    """Companies and branches come to exist when first named."""
    return sql(
        """insert into companies (tenant_id, code) select $tenant, unnest($codes::text[])
        on conflict do nothing""",
        tenant=tenant_id,
        codes=sorted(codes),
    )


def name_branches(tenant_id: int, named: Collection[Branch]) -> list[Statement[Any]]:
    adding = "insert into branches select $tenant, company, branch from $named n on conflict do nothing"
    return [
        name_companies(tenant_id, {each.company for each in named}),
        sql(adding, tenant=tenant_id, named=Rows(Branch, sorted(named))),
    ]


_named = (
    func.unnest(
        scope.parameter("named_companies", ARRAY(Text)), scope.parameter("named_branches", ARRAY(Text))
    )
    .table_valued(column("company", Text), column("branch", Text))
    .render_derived("named")
)
_COVERED = Compiled(select(_named).where(scope.covers(_named.c.company, _named.c.branch)))


def covered(reach: Reach, places: Collection[tuple[str | None, str | None]]) -> Statement[tuple[str, str]]:
    """Those of the (company, branch) pairs that lie in reach, whether they exist or not."""
    return _COVERED(
        **reach.values,
        named_companies=[company for company, _ in places],
        named_branches=[branch for _, branch in places],
    )
